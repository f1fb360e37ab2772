#pragma once

#include "engine/result.hpp"

namespace shadergauge {

/// A table for each target, worst first.
std::string figures_text(const std::vector<Result>& results, const fs::path& base, bool colour);

/// `file:line:column: warning: message` lines, which editors and CI systems parse.
std::string diagnostics_text(const std::vector<Diagnostic>& diagnostics, const fs::path& base, bool colour);

}  // namespace shadergauge
