#pragma once

#include <optional>

#include "analyzers/target.hpp"
#include "cost/budget.hpp"
#include "cost/comparison.hpp"
#include "frontend/compilation.hpp"

namespace shadergauge {

struct Variant {
  std::string name = "default";
  std::map<std::string, std::string> defines;
  std::map<std::string, Setting> constants;
  std::optional<Stage> stage;
  std::vector<std::string> entries;
};

/// What one source of settings says of a shader: the top of shadergauge.toml, a `[[shader]]` block, a comment or the
/// flags. Laid over each other in that order, they give the shader's settings. Whatever is empty says nothing.
struct ShaderSettings {
  std::vector<Target> targets;
  std::optional<Language> language;
  std::optional<Stage> stage;
  std::vector<std::string> entries;
  std::optional<bool> strict_vulkan;
  std::optional<GlslVersion> glsl_version;
  HlslOptions hlsl;
  std::optional<int> wave_size;
  std::optional<bool> robust_access;
  std::vector<std::string> include_dirs;
  std::map<std::string, std::string> include_map;
  std::map<std::string, std::string> defines;
  std::map<std::string, Setting> constants;
  std::optional<std::vector<Variant>> variants;
  std::vector<BudgetRule> budget;
  std::optional<fs::path> baseline;
  Tolerances tolerances;
};

/// Tables merge key by key, later include folders are searched first, and anything else is replaced.
void overlay(ShaderSettings& settings, const ShaderSettings& later);

/// A variant is laid over the project's settings, and the flags over that.
CompileOptions compile_options(ShaderSettings settings, const Variant& variant, const ShaderSettings& flags);

/// Throws Error unless `#define NAME VALUE` would be one line that defines one macro.
void require_valid_define(std::string_view name, std::string_view value);

}  // namespace shadergauge
