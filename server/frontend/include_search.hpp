#pragma once

#include <functional>
#include <optional>

#include "frontend/compilation.hpp"

namespace shadergauge {

enum class IncludeStyle { quotes, angle_brackets };

/// Finds the file that an `#include` names. `includers` are the files that led to it, outermost first.
///
/// It looks through `include_map`, beside each includer and in `include_dirs` (for angle brackets, those first), and
/// then in the folders above the shader, up to the project's root. If nothing has that exact name it looks again
/// ignoring letter case, as Windows would. `exists` is asked of each candidate in turn.
std::optional<fs::path> find_include(std::string_view name, IncludeStyle style, const std::vector<fs::path>& includers,
                                     const CompileOptions& options, const std::function<bool(const fs::path&)>& exists);

/// The folders above a file, nearest first, up to the one that holds `.git` or `shadergauge.toml`.
std::vector<fs::path> project_folders_above(const fs::path& file);

}  // namespace shadergauge
