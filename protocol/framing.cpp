#include "protocol/framing.hpp"

#include <algorithm>
#include <charconv>
#include <utility>

namespace protocol {
namespace {

constexpr size_t header_size_limit = 4096;

/// The name is looked for anywhere, since the tail of an earlier, broken frame may stand before it.
std::optional<size_t> content_length(std::string_view header) {
  constexpr std::string_view name = "content-length:";
  const auto found =
      std::find_end(header.begin(), header.end(), name.begin(), name.end(), [](char written, char wanted) {
        return (written >= 'A' && written <= 'Z' ? written - 'A' + 'a' : written) == wanted;
      });
  if (found == header.end()) {
    return std::nullopt;
  }
  header.remove_prefix(static_cast<size_t>(found - header.begin()) + name.size());
  header.remove_prefix(std::min(header.find_first_not_of(" \t"), header.size()));
  size_t length = 0;
  const auto result = std::from_chars(header.data(), header.data() + header.size(), length);
  return result.ec == std::errc() ? std::optional(length) : std::nullopt;
}

}  // namespace

void FrameReader::feed(std::string_view bytes) {
  buffer_.erase(0, std::exchange(start_, 0));
  if (buffer_.empty()) {
    buffer_.shrink_to_fit();
  }
  buffer_ += bytes;
}

std::optional<Frame> FrameReader::next() {
  const size_t skipped = std::min(to_skip_, buffer_.size() - start_);
  to_skip_ -= skipped;
  start_ += skipped;
  if (!body_size_) {
    const size_t end = buffer_.find("\r\n\r\n", start_);
    const size_t header_end = std::min(end, buffer_.size());
    // Only the last bytes can be a header. A whole blank line's worth more is kept, as that may be half here.
    const size_t kept = header_size_limit + (end == std::string::npos ? 4 : 0);
    start_ = std::max(start_, header_end - std::min(header_end, kept));
    if (end == std::string::npos) {
      return std::nullopt;
    }
    const auto length = content_length(std::string_view(buffer_).substr(start_, end - start_));
    start_ = end + 4;
    if (!length) {
      return Frame{.error = "a message has no valid Content-Length header"};
    }
    if (*length > message_size_limit) {
      to_skip_ = *length;
      return Frame{.error =
                       "a message is larger than the limit of " + std::to_string(message_size_limit >> 20) + " MiB"};
    }
    body_size_ = length;
  }
  if (buffer_.size() - start_ < *body_size_) {
    return std::nullopt;
  }
  Frame whole{.body = buffer_.substr(start_, *body_size_)};
  start_ += *std::exchange(body_size_, std::nullopt);
  return whole;
}

std::string frame(std::string_view body) {
  return std::string("Content-Length: ").append(std::to_string(body.size())).append("\r\n\r\n").append(body);
}

}  // namespace protocol
