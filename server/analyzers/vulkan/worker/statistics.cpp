#include "analyzers/vulkan/worker/statistics.hpp"

#include <set>

#include "cost/occupancy.hpp"
#include "system/error.hpp"

namespace shadergauge {
namespace {

/// One metric is one statistic times a factor.
struct Mapping {
  Metric metric;
  std::string_view statistic;
  double factor = 1;
};

Metrics map_statistics(const Executable& executable, std::initializer_list<Mapping> table) {
  Metrics metrics;
  for (const Mapping& mapping : table) {
    if (const auto value = find_statistic(executable.statistics, mapping.statistic)) {
      metrics[mapping.metric] = *value * mapping.factor;
    }
  }
  if (executable.wave_size > 0) {
    metrics[Metric::wave_size] = executable.wave_size;
  }
  return metrics;
}

int count_locations(const std::vector<Slot>& slots) {
  std::set<uint32_t> locations;
  for (const Slot& slot : slots) {
    locations.insert(slot.location);
  }
  return static_cast<int>(locations.size());
}

Metrics radv_metrics(std::string_view gpu, const Module& module, const Executable& executable) {
  Metrics metrics = map_statistics(executable, {{Metric::registers, "VGPRs"},
                                                {Metric::peak_registers, "Pre-Sched VGPRs"},
                                                {Metric::scalar_registers, "Pre-Sched SGPRs"},
                                                {Metric::isa_bytes, "Code size"},
                                                {Metric::instructions, "Instructions"},
                                                {Metric::spills, "Spilled VGPRs"},
                                                {Metric::shared_bytes, "LDS size"},
                                                // The statistic is for a whole wave.
                                                {Metric::scratch_bytes, "Scratch size", 1.0 / executable.wave_size}});
  const auto hardware = amd_hardware(gpu);
  if (!hardware || !metrics[Metric::registers]) {
    return metrics;
  }
  // On RDNA "SGPRs" is a constant, since every wave gets them all. On GCN it is an allocation, and limits occupancy.
  if (!hardware->is_rdna) {
    metrics[Metric::scalar_registers] = find_statistic(executable.statistics, "SGPRs");
  }
  // The driver's "Subgroups per SIMD" is not used: it counts a wave64 twice on RDNA, ignores whole workgroups, and in
  // some releases has the wrong register file.
  ResourceUse use{.wave_size = executable.wave_size,
                  .vgprs = static_cast<int>(*metrics[Metric::registers]),
                  .sgprs = static_cast<int>(metrics[Metric::scalar_registers].value_or(0))};
  const auto lds_bytes = static_cast<int>(metrics[Metric::shared_bytes].value_or(0));
  if (has_workgroups(module.stage)) {
    use.lds_bytes = lds_bytes;
    use.workgroup_threads = static_cast<int>(module.reflection.workgroup_threads());
  } else if (module.stage == Stage::frag) {
    // Older releases do not say how many inputs are left after optimization.
    const double inputs = find_statistic(executable.statistics, "Combined inputs")
                              .value_or(count_locations(module.reflection.inputs.slots));
    use.lds_bytes = lds_bytes + lds_bytes_per_fragment_input * static_cast<int>(inputs);
  }
  add_occupancy(metrics, *hardware, use);
  return metrics;
}

}  // namespace

Metrics metrics_of(const Device& device, std::string_view gpu, const Module& module, const Executable& executable) {
  Metrics metrics = radv_metrics(gpu, module, executable);
  if (!metrics[Metric::registers]) {
    throw Error(device.compiler + " reports no register count under a name that shadergauge knows");
  }
  return metrics;
}

}  // namespace shadergauge
