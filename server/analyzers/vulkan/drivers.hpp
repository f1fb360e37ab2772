#pragma once

// The analyzers that are Vulkan drivers. They share one worker program.

#include "analyzers/analyzer.hpp"

namespace shadergauge {

Analyzer radv_analyzer();

}  // namespace shadergauge
