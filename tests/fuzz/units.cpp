// Finding a file's language, stage and entry points. The input's first line is also taken as the file's name.

#include <algorithm>

#include "frontend/detection.hpp"
#include "frontend/file_names.hpp"
#include "frontend/hlsl_entries.hpp"
#include "fuzz.hpp"
#include "system/text.hpp"

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace shadergauge;
  const std::string text = decode_text(as_text(data, size));
  require(text.starts_with("\uFEFF") || decode_text(text) == text, "decoded text is UTF-8");
  hints_from_name(split_lines(text).front());

  std::vector<Token> tokens = tokenize(text);
  require(std::ranges::is_sorted(tokens, {}, &Token::line), "tokens are in the order of their lines");
  language_of_text(tokens);
  looks_like_shader(text, tokens);
  find_stage_pragma(tokens);
  stage_of_glsl(tokens);
  specialization_constants_of(tokens);
  require(contains(text, assigned_variable(tokens)), "an assigned variable is in the text");
  const Token* main = find_function(tokens, "main");
  require(main == nullptr || *main == "main", "the function that is found has the name");
  for (const Tokens directive : directives_of(tokens)) {
    require(contains(text, included_name(directive)), "an included name is in the text");
  }
  std::erase_if(tokens, [](const Token& token) { return token.in_directive; });
  for (const HlslFunction& function : find_hlsl_functions(tokens)) {
    require(function.name->is_identifier(), "a function's name is an identifier");
  }
  return 0;
}
