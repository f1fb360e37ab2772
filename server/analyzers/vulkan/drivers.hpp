#pragma once

// The analyzers that are Vulkan drivers. They share one worker program.

#include "analyzers/analyzer.hpp"

namespace shadergauge {

Analyzer radv_analyzer();
Analyzer nvk_analyzer();
Analyzer turnip_analyzer();
Analyzer honeykrisp_analyzer();
/// The installed GPU's own driver, through the Vulkan loader.
Analyzer device_analyzer();

}  // namespace shadergauge
