#pragma once

#include <optional>

#include "cost/occupancy.hpp"
#include "model/module.hpp"

namespace shadergauge {

/// Adds occupancy, by our own model, to the figures of any AMD compiler. It needs the registers and the wave size, and
/// for a stage with workgroups the shared memory. `fragment_inputs` is for a compiler that says how many it kept.
void add_amd_occupancy(Metrics& metrics, const AmdHardware& hardware, const Module& module,
                       std::optional<double> fragment_inputs = std::nullopt);

}  // namespace shadergauge
