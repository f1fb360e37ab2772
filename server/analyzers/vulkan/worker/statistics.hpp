#pragma once

#include "analyzers/vulkan/worker/pipeline.hpp"

namespace shadergauge {

/// Fills in the metrics from a driver's statistics, in our units, with notes on what they leave out. `gpu` is the
/// target's name for the GPU.
void add_metrics(Analysis& analysis, const Device& device, std::string_view gpu, const Module& module,
                 const Executable& executable);

}  // namespace shadergauge
