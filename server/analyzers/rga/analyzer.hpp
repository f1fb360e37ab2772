#pragma once

#include "analyzers/analyzer.hpp"

namespace shadergauge {

/// AMD's Radeon GPU Analyzer, in its `vk-spv-offline` mode.
Analyzer rga_analyzer();

}  // namespace shadergauge
