#pragma once

#include "frontend/worker/sources.hpp"

namespace shadergauge {

/// The `#version` line to compile with. Vulkan takes nothing older than 140, or 310 es.
std::string version_directive(const Sources& sources);

/// Macros and declarations that stand in for what the files read so far use of older OpenGL: `varying`,
/// `gl_FragColor`, `texture2D()`, the fixed-function built-ins, and names that later became keywords.
std::string legacy_stand_ins(const Sources& sources, Stage stage);

/// Renames what the shader declares under the name of a built-in function: variables, and functions if the compiler has
/// found one that clashes. Returns whether that changed anything.
bool rename_hidden_built_ins(Sources& sources, bool a_function_clashes);

}  // namespace shadergauge
