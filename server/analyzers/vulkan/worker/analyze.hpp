#pragma once

#include "analyzers/analysis.hpp"
#include "analyzers/vulkan/worker/device.hpp"

namespace shadergauge {

/// Compiles the request's module and fills in what it asks for. Throws Unsupported or Error.
void analyze_on_device(const Device& device, std::string_view gpu, const AnalysisRequest& request, Analysis& analysis);

}  // namespace shadergauge
