#pragma once

#include "analyzers/vulkan/worker/pipeline.hpp"

namespace shadergauge {

/// A driver's statistics as our metrics, in our units. `gpu` is the target's name for the GPU.
Metrics metrics_of(const Device& device, std::string_view gpu, const Module& module, const Executable& executable);

}  // namespace shadergauge
