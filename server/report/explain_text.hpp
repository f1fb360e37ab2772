#pragma once

#include "engine/result.hpp"

namespace shadergauge {

/// For each result with figures: the source with a bar of pressure beside each line, then the peak and its holders.
std::string explain_text(const std::vector<Result>& results, const fs::path& base, bool colour);

}  // namespace shadergauge
