#pragma once

// What a shader's text says of its language and stage.

#include <optional>

#include "frontend/tokens.hpp"
#include "model/stage.hpp"

namespace shadergauge {

std::optional<Language> language_of_text(Tokens tokens);

/// For a file whose extension other languages share.
bool looks_like_shader(std::string_view text, Tokens tokens);

/// The name in `#pragma shader_stage(name)`.
const Token* find_stage_pragma(Tokens tokens);

/// The stage whose built-ins the GLSL uses. Nothing if it uses none, or those of two.
std::optional<Stage> stage_of_glsl(Tokens tokens);

/// The name in the definition of a function.
const Token* find_function(Tokens tokens, std::string_view name);

/// The names of the specialization constants that the text declares.
std::vector<std::string> specialization_constants_of(Tokens tokens);

/// The variable that one line of source assigns to, or empty.
std::string assigned_variable(Tokens line);

}  // namespace shadergauge
