#pragma once

// tree-sitter's grammars are C's and C++'s with a few additions, and lose their way in ordinary shaders: a second
// attribute, `layout(...) in;`, a variable named `sample`. They also cannot know which names are types. So they are
// given each token in a plain spelling, with qualifiers, attributes and semantics left out. Those stay among the
// tokens, beside the nodes that they belong to.

#include "model/stage.hpp"
#include "syntax/lexer.hpp"

namespace shadergauge {

/// One for each token. Empty for a token that the grammar does not see.
std::vector<std::string_view> plain_spellings(Tokens tokens, Language language);

/// The index after the `>` that closes the `<` at `open`, or `open` if that is no list of template arguments.
size_t skip_template_arguments(Tokens tokens, size_t open);

}  // namespace shadergauge
