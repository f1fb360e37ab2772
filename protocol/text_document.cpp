#include "protocol/text_document.hpp"

#include <algorithm>
#include <limits>

namespace protocol {
namespace {

std::string_view first_character(std::string_view text) {
  size_t size = 1;
  while (size < text.size() && (text[size] & 0xC0) == 0x80) {
    ++size;
  }
  return text.substr(0, size);
}

}  // namespace

std::optional<int> LineShift::apply(int line) const {
  if (line >= first + removed) {
    return line - removed + added;
  }
  // A line that was changed in place is still that line.
  return line < first + added ? std::optional(line) : std::nullopt;
}

TextDocument::TextDocument(std::string text, Encoding encoding) : text_(std::move(text)), encoding_(encoding) {
  index_lines();
}

void TextDocument::index_lines() {
  line_starts_ = {0};
  for (size_t at = 0; at < text_.size(); ++at) {
    if (text_[at] == '\n' || (text_[at] == '\r' && text_[at + 1] != '\n')) {
      line_starts_.push_back(at + 1);
    }
  }
}

int TextDocument::width_of(std::string_view character) const {
  if (encoding_ == Encoding::utf8) {
    return static_cast<int>(character.size());
  }
  return character.size() == 4 ? 2 : 1;
}

std::string_view TextDocument::line(int number) const {
  if (number < 0 || number >= line_count()) {
    return {};
  }
  const auto index = static_cast<size_t>(number);
  const size_t end = number + 1 < line_count() ? line_starts_[index + 1] : text_.size();
  const std::string_view whole = std::string_view(text_).substr(line_starts_[index], end - line_starts_[index]);
  return whole.substr(0, whole.find_last_not_of("\r\n") + 1);
}

size_t TextDocument::offset_of(Position position) const {
  if (position.line < 0 || position.line >= line_count()) {
    return position.line < 0 ? 0 : text_.size();
  }
  std::string_view rest = line(position.line);
  for (int left = position.character; !rest.empty() && left >= width_of(first_character(rest));) {
    left -= width_of(first_character(rest));
    rest.remove_prefix(first_character(rest).size());
  }
  return static_cast<size_t>(rest.data() - text_.data());
}

Position TextDocument::position_at(int line_number, int characters) const {
  Position position{std::clamp(line_number, 0, line_count() - 1), 0};
  for (std::string_view rest = line(position.line); !rest.empty() && characters > 0; --characters) {
    position.character += width_of(first_character(rest));
    rest.remove_prefix(first_character(rest).size());
  }
  return position;
}

Position TextDocument::end_of_line(int line_number) const {
  return position_at(line_number, std::numeric_limits<int>::max());
}

LineShift TextDocument::replace(const std::optional<Range>& range, std::string_view replacement) {
  const TextDocument before = *this;
  const size_t from = range ? offset_of(std::min(range->start, range->end)) : 0;
  const size_t to = range ? offset_of(std::max(range->start, range->end)) : text_.size();
  text_.replace(from, to - from, replacement);
  index_lines();

  // Comparing lines serves clients that send the whole text, or more than what changed, as well as the others.
  const int common = std::min(before.line_count(), line_count());
  int head = 0;
  while (head < common && before.line(head) == line(head)) {
    ++head;
  }
  int tail = 0;
  while (head + tail < common && before.line(before.line_count() - 1 - tail) == line(line_count() - 1 - tail)) {
    ++tail;
  }
  return {head, before.line_count() - head - tail, line_count() - head - tail};
}

}  // namespace protocol
