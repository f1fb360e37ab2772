#pragma once

#include <span>
#include <string_view>
#include <vector>

namespace shadergauge {

/// A word, a number, a string or one character of punctuation. It points into the text.
struct Token {
  std::string_view text;
  int line = 1;
  bool in_directive = false;
  bool starts_directive = false;  ///< The `#` itself.

  bool is_identifier() const;
  bool operator==(std::string_view other) const { return text == other; }
};

using Tokens = std::span<const Token>;

/// GLSL or HLSL without its comments. Lines must end in LF. It accepts any bytes.
std::vector<Token> tokenize(std::string_view text);

/// The token's text, or nothing if the index is out of range; `index - 1` is safe at the start.
inline std::string_view text_at(Tokens tokens, size_t index) {
  return index < tokens.size() ? tokens[index].text : std::string_view();
}

/// Whether any token is one of the space-separated words.
bool has_any(Tokens tokens, std::string_view words);

/// Each preprocessor directive's tokens, from its `#`.
std::vector<Tokens> directives_of(Tokens tokens);

/// The file that an `#include` directive names, or nothing for any other directive.
std::string_view included_name(Tokens directive);

/// The index after the bracket that closes the one at `open`, or the end.
size_t skip_brackets(Tokens tokens, size_t open);

}  // namespace shadergauge
