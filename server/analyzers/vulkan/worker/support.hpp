#pragma once

#include "analyzers/analysis.hpp"
#include "analyzers/vulkan/worker/device.hpp"

namespace shadergauge {

/// Throws Unsupported, naming what the device lacks. Drivers do not check: they crash, or compile something else.
void require_support(const Device& device, const AnalysisRequest& request);

}  // namespace shadergauge
