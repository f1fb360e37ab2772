#include "frontend/tokens.hpp"

#include <algorithm>
#include <unordered_set>

#include "system/text.hpp"

namespace shadergauge {
namespace {

size_t end_of_line_comment(std::string_view text, size_t at) {
  size_t end = text.find('\n', at);
  while (end != std::string_view::npos && text[end - 1] == '\\') {
    end = text.find('\n', end + 1);
  }
  return std::min(end, text.size());
}

/// The end of a comment or a spliced line at `at`, or `at` if there is none.
size_t skip_ignored(std::string_view text, size_t at) {
  const std::string_view start = text.substr(at, 2);
  if (start == "//") {
    return end_of_line_comment(text, at);
  }
  if (start == "/*") {
    return std::min(text.find("*/", at + 2), text.size() - 2) + 2;
  }
  return start == "\\\n" ? at + 2 : at;
}

size_t end_of_token(std::string_view text, size_t at) {
  size_t end = at + 1;
  if (text[at] == '"') {
    end = std::min(text.find_first_of("\"\n", end), text.size());
    return end < text.size() && text[end] == '"' ? end + 1 : end;
  }
  const bool is_word = is_identifier_character(text[at]);
  while (end < text.size() && (is_word ? is_identifier_character(text[end]) : (text[end] & 0xC0) == 0x80)) {
    ++end;
  }
  return end;
}

}  // namespace

bool Token::is_identifier() const {
  return is_identifier_character(text.front()) && (text.front() < '0' || text.front() > '9');
}

std::vector<Token> tokenize(std::string_view text) {
  std::vector<Token> tokens;
  int line = 1;
  bool line_is_fresh = true;
  bool in_directive = false;
  for (size_t at = 0; at < text.size();) {
    const char character = text[at];
    if (character == '\n') {
      ++line;
      line_is_fresh = true;
      in_directive = false;
    }
    if (static_cast<unsigned char>(character) <= ' ') {
      ++at;
    } else if (const size_t after = skip_ignored(text, at); after != at) {
      line += static_cast<int>(std::count(text.begin() + at, text.begin() + after, '\n'));
      at = after;
    } else {
      const bool starts_directive = line_is_fresh && character == '#';
      in_directive = in_directive || starts_directive;
      line_is_fresh = false;
      const size_t end = end_of_token(text, at);
      tokens.push_back({text.substr(at, end - at), line, in_directive, starts_directive});
      at = end;
    }
  }
  return tokens;
}

bool has_any(Tokens tokens, std::string_view words) {
  const auto list = split(words, ' ');
  const std::unordered_set<std::string_view> wanted(list.begin(), list.end());
  return std::any_of(tokens.begin(), tokens.end(), [&](const Token& token) { return wanted.contains(token.text); });
}

std::vector<Tokens> directives_of(Tokens tokens) {
  std::vector<Tokens> directives;
  for (size_t start = 0; start < tokens.size(); ++start) {
    if (tokens[start].starts_directive) {
      size_t end = start + 1;
      while (end < tokens.size() && tokens[end].in_directive && !tokens[end].starts_directive) {
        ++end;
      }
      directives.push_back(tokens.subspan(start, end - start));
    }
  }
  return directives;
}

std::string_view included_name(Tokens directive) {
  if (directive.size() < 3 || directive[1].text != "include") {
    return {};
  }
  const std::string_view first = directive[2].text;
  if (first.size() > 2 && first.starts_with('"') && first.ends_with('"')) {
    return first.substr(1, first.size() - 2);
  }
  if (first == "<" && directive.back().text == ">") {
    return {first.data() + 1, directive.back().text.data()};
  }
  return {};
}

size_t skip_brackets(Tokens tokens, size_t open) {
  const std::string_view opening = text_at(tokens, open);
  const std::string_view closing = opening == "(" ? ")" : opening == "[" ? "]" : opening == "<" ? ">" : "}";
  int depth = 0;
  for (size_t index = open; index < tokens.size(); ++index) {
    depth += tokens[index] == opening ? 1 : tokens[index] == closing ? -1 : 0;
    if (depth == 0) {
      return index + 1;
    }
  }
  return tokens.size();
}

}  // namespace shadergauge
