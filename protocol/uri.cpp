#include "protocol/uri.hpp"

#include <fmt/core.h>

#include <charconv>

namespace protocol {

std::string percent_decode(std::string_view text) {
  std::string decoded;
  for (size_t at = 0; at < text.size(); ++at) {
    unsigned byte = 0;
    const bool is_escape =
        text[at] == '%' && at + 2 < text.size() &&
        std::from_chars(text.data() + at + 1, text.data() + at + 3, byte, 16).ptr == text.data() + at + 3 && byte != 0;
    decoded += is_escape ? static_cast<char>(byte) : text[at];
    at += is_escape ? 2 : 0;
  }
  return decoded;
}

std::string percent_encode(std::string_view text) {
  std::string encoded;
  for (const char character : text) {
    const auto byte = static_cast<unsigned char>(character);
    if ((byte < 0x80 && std::isalnum(byte) != 0) ||
        std::string_view("-._~/").find(character) != std::string_view::npos) {
      encoded += character;
    } else {
      encoded += fmt::format("%{:02X}", byte);
    }
  }
  return encoded;
}

std::optional<std::string> path_of_uri(std::string_view uri) {
  if (!uri.starts_with("file:")) {
    return std::nullopt;
  }
  uri.remove_prefix(5);
  if (uri.starts_with("//")) {
    uri.remove_prefix(std::min(uri.find('/', 2), uri.size()));
  }
  return uri.starts_with('/') ? std::optional(percent_decode(uri)) : std::nullopt;
}

std::string uri_of_path(std::string_view path) {
  return "file://" + percent_encode(path);
}

}  // namespace protocol
