#pragma once

// Occupancy for the figures of any AMD compiler.

#include <optional>

#include "analyzers/analysis.hpp"
#include "cost/hardware.hpp"

namespace shadergauge {

/// What RADV's statistics say beyond the metrics.
struct RadvFacts {
  std::optional<double> fragment_inputs;  ///< Those that it kept.
  std::optional<double> waves;            ///< Its own count, which knows nothing of whole workgroups.
};

/// It needs the registers and the wave size, and for a stage with workgroups the shared memory.
void add_amd_occupancy(Analysis& analysis, const AmdHardware& hardware, const Module& module,
                       const std::optional<RadvFacts>& radv = std::nullopt);

}  // namespace shadergauge
