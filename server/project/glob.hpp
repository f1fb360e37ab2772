#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace shadergauge {

/// Whether a pattern matches a relative path, or a folder that the path is in. `*` and `?` stay within one name, `**`
/// stands for any number of folders, and `{a,b}` for either.
bool matches_glob(std::string_view pattern, std::string_view path);
bool matches_any_glob(const std::vector<std::string>& patterns, std::string_view path);

}  // namespace shadergauge
