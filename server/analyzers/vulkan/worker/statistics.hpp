#pragma once

#include "analyzers/vulkan/worker/pipeline.hpp"

namespace shadergauge {

/// A driver's statistics as our metrics, in our units. `gpu` is the target's; it tells RADV's occupancy model which
/// hardware it is. Throws Error if the driver reports no register count under any name known here.
Metrics metrics_of(const Device& device, std::string_view gpu, const Module& module, const Executable& executable);

}  // namespace shadergauge
