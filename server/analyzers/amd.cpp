#include "analyzers/amd.hpp"

#include <set>

namespace shadergauge {

void add_amd_occupancy(Metrics& metrics, const AmdHardware& hardware, const Module& module,
                       std::optional<double> fragment_inputs) {
  if (!metrics[Metric::registers] || !metrics[Metric::wave_size] ||
      (has_workgroups(module.stage) && !metrics[Metric::shared_bytes])) {
    return;
  }
  const auto amount = [&](Metric metric) { return static_cast<int>(metrics[metric].value_or(0)); };
  ResourceUse use{amount(Metric::wave_size), amount(Metric::registers), amount(Metric::scalar_registers)};
  if (has_workgroups(module.stage)) {
    use.lds_bytes = amount(Metric::shared_bytes);
    use.workgroup_threads = static_cast<int>(module.reflection.workgroup_threads());
  } else if (module.stage == Stage::frag) {
    std::set<uint32_t> locations;
    for (const Slot& slot : module.reflection.inputs.slots) {
      locations.insert(slot.location);
    }
    use.lds_bytes = amount(Metric::shared_bytes) +
                    lds_bytes_per_fragment_input * static_cast<int>(fragment_inputs.value_or(locations.size()));
  }
  add_occupancy(metrics, hardware, use);
}

}  // namespace shadergauge
