#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace protocol {

std::string percent_decode(std::string_view text);
/// Everything but unreserved characters and slashes.
std::string percent_encode(std::string_view text);

/// Nothing for any scheme but `file`.
std::optional<std::string> path_of_uri(std::string_view uri);
std::string uri_of_path(std::string_view path);

}  // namespace protocol
