#pragma once

#include "analyzers/analyzer.hpp"

namespace shadergauge {

/// Arm's Mali Offline Compiler.
Analyzer malioc_analyzer();

}  // namespace shadergauge
