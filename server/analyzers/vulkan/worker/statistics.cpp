#include "analyzers/vulkan/worker/statistics.hpp"

#include <cmath>

#include "analyzers/amd.hpp"
#include "analyzers/vulkan/amd_gpus.hpp"
#include "system/text.hpp"

// The units of Mesa's statistics are those of its src/util/shader_stats.xml and nvk_shader.c.

namespace shadergauge {
namespace {

/// One metric is one statistic times a factor, rounded up.
struct Mapping {
  Metric metric;
  std::string_view statistic;
  double factor = 1;
};

Metrics map_statistics(const Executable& executable, std::initializer_list<Mapping> table) {
  Metrics metrics;
  for (const Mapping& mapping : table) {
    if (const auto value = find_statistic(executable.statistics, mapping.statistic)) {
      metrics[mapping.metric] = std::ceil(*value * mapping.factor);
    }
  }
  if (executable.wave_size > 0) {
    metrics[Metric::wave_size] = executable.wave_size;
  }
  return metrics;
}

/// An installed GPU is known by Mesa's name for its chip, as in "AMD Radeon RX 7900 XT (RADV NAVI31)".
std::optional<AmdHardware> hardware_of(const Device& device, std::string_view gpu) {
  const std::string name = lower_case(device.properties.properties.deviceName);
  for (const AmdGpu& known : amd_gpus) {
    if (known.name == gpu || contains(name, std::string(known.chip) + ")")) {
      return amd_hardware(known.name);
    }
  }
  return std::nullopt;
}

// "Subgroups per SIMD" is not used: it counts a wave64 twice on RDNA, ignores whole workgroups, and in some releases
// has the wrong register file.
Metrics radv_metrics(const std::optional<AmdHardware>& hardware, const Module& module, const Executable& executable) {
  // On RDNA "SGPRs" is a constant, since every wave gets them all. On GCN it is an allocation, and limits occupancy.
  const bool is_gcn = hardware && !hardware->is_rdna;
  Metrics metrics = map_statistics(executable, {{Metric::registers, "VGPRs"},
                                                {Metric::peak_registers, "Pre-Sched VGPRs"},
                                                {Metric::scalar_registers, is_gcn ? "SGPRs" : "Pre-Sched SGPRs"},
                                                {Metric::isa_bytes, "Code size"},
                                                {Metric::instructions, "Instructions"},
                                                {Metric::spills, "Spilled VGPRs"},
                                                {Metric::shared_bytes, "LDS size"},
                                                // The statistic is for a whole wave.
                                                {Metric::scratch_bytes, "Scratch size", 1.0 / executable.wave_size}});
  if (hardware) {
    add_amd_occupancy(metrics, *hardware, module, find_statistic(executable.statistics, "Combined inputs"));
  }
  return metrics;
}

Metrics nvk_metrics(std::string_view gpu, const Executable& executable) {
  Metrics metrics = map_statistics(executable, {{Metric::registers, "Number of GPRs"},
                                                {Metric::isa_bytes, "Code size"},
                                                {Metric::instructions, "Instruction count"},
                                                {Metric::spills, "Spills to memory"},
                                                {Metric::scratch_bytes, "SLM size"}});
  // An SM is four SIMDs, and holds 32 warps on Turing and 48 on consumer Ampere.
  constexpr double simds = 4;
  const double slots = gpu == "sm75" ? 32 : gpu == "sm86" ? 48 : 0;
  if (const auto warps = find_statistic(executable.statistics, "Max warps/SM"); warps && slots > 0) {
    metrics.set_waves(std::ceil(std::min(*warps, slots) / simds), slots / simds);
  }
  return metrics;
}

Metrics turnip_metrics(const Executable& executable) {
  constexpr double wave_slots = 16;  // Of one core, from the Adreno 630 on.
  Metrics metrics =
      map_statistics(executable, {{Metric::isa_bytes, "Code size", 4}, {Metric::instructions, "Instruction Count"}});
  // Both count four-component registers, and two half registers take the room of a full one. This is the sum from
  // which the compiler itself works out occupancy (ir3_collect_info).
  if (const auto full = find_statistic(executable.statistics, "Registers used")) {
    metrics[Metric::registers] =
        4 * (*full + std::ceil(find_statistic(executable.statistics, "Half-registers used").value_or(0) / 2));
  }
  // Stores to private memory are spills or indexed arrays. The driver does not say which, unless there are none.
  if (find_statistic(executable.statistics, "STP Count") == 0) {
    metrics[Metric::spills] = 0;
  }
  if (const auto waves = find_statistic(executable.statistics, "Max Waves Per Core"); waves && *waves <= wave_slots) {
    metrics.set_waves(*waves, wave_slots);
  }
  return metrics;
}

Metrics honeykrisp_metrics(const Executable& executable) {
  constexpr double wave_size = 32;
  constexpr double most_threads = 1024;
  Metrics metrics = map_statistics(executable, {{Metric::registers, "GPRs", 0.5},  // It counts 16-bit halves.
                                                {Metric::isa_bytes, "Code size"},
                                                {Metric::instructions, "Instructions"},
                                                {Metric::spills, "Spills"},
                                                {Metric::scratch_bytes, "Scratch"}});
  if (const auto threads = find_statistic(executable.statistics, "Threads")) {
    metrics.set_waves(*threads / wave_size, most_threads / wave_size);
  }
  return metrics;
}

// "Local Memory Size" is not used: it reads as 2^36 for shaders that have none.
Metrics nvidia_metrics(const Executable& executable) {
  return map_statistics(executable, {{Metric::registers, "Register Count"},
                                     {Metric::isa_bytes, "Binary Size"},
                                     {Metric::shared_bytes, "Shared Memory Size"}});
}

}  // namespace

Metrics metrics_of(const Device& device, std::string_view gpu, const Module& module, const Executable& executable) {
  // Debian 12's headers are older than these two drivers.
  constexpr int nvk = 24;
  constexpr int honeykrisp = 26;
  switch (static_cast<int>(device.properties12.driverID)) {
    case VK_DRIVER_ID_MESA_RADV:
      return radv_metrics(hardware_of(device, gpu), module, executable);
    case nvk:
      return nvk_metrics(gpu, executable);
    case VK_DRIVER_ID_MESA_TURNIP:
      return turnip_metrics(executable);
    case honeykrisp:
      return honeykrisp_metrics(executable);
    case VK_DRIVER_ID_NVIDIA_PROPRIETARY:
      return nvidia_metrics(executable);
    default:
      // A name does not give its unit away. The rest stays under the driver's own names.
      return map_statistics(executable,
                            {{Metric::instructions, "Instructions"}, {Metric::instructions, "Instruction Count"}});
  }
}

}  // namespace shadergauge
