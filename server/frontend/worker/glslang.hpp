#pragma once

// The only place that calls glslang.

#include "frontend/worker/sources.hpp"

namespace shadergauge {

struct GlslangJob {
  Language language = Language::glsl;
  Stage stage = Stage::vert;
  std::string entry = "main";
  std::string prologue;  ///< Text that goes before the shader's own: the version, defines, stand-ins.
  bool strict_vulkan = false;
  bool sixteen_bit_types = false;
};

struct CompilerOutput {
  bool succeeded = false;
  std::vector<CompilerMessage> messages;
  SpirV spirv;  ///< With line information. From HLSL, glslang's is not legal until it has been optimized.
  std::string preprocessed;
};

CompilerOutput glslang_compile(Sources& sources, const GlslangJob& job);
CompilerOutput glslang_preprocess(Sources& sources, const GlslangJob& job);

/// "glslang 16.6.0".
std::string glslang_version();

/// `#define` lines.
std::string define_directives(const std::map<std::string, std::string>& defines);

}  // namespace shadergauge
