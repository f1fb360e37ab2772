#include "project/settings.hpp"

#include <fmt/core.h>

#include "system/error.hpp"
#include "system/text.hpp"

namespace shadergauge {

void overlay(ShaderSettings& settings, const ShaderSettings& later) {
  const auto replace = [](auto& value, const auto& later_value) {
    if (later_value) {
      value = later_value;
    }
  };
  const auto merge = [&](auto member) {
    for (const auto& [key, value] : later.*member) {
      (settings.*member)[key] = value;
    }
  };
  if (!later.targets.empty()) {
    settings.targets = later.targets;
  }
  if (!later.entries.empty()) {
    settings.entries = later.entries;
  }
  replace(settings.language, later.language);
  replace(settings.stage, later.stage);
  replace(settings.strict_vulkan, later.strict_vulkan);
  replace(settings.glsl_version, later.glsl_version);
  replace(settings.hlsl.compiler, later.hlsl.compiler);
  replace(settings.hlsl.version, later.hlsl.version);
  replace(settings.hlsl.shader_model, later.hlsl.shader_model);
  replace(settings.hlsl.has_16bit_types, later.hlsl.has_16bit_types);
  replace(settings.wave_size, later.wave_size);
  replace(settings.robust_access, later.robust_access);
  replace(settings.variants, later.variants);
  replace(settings.baseline, later.baseline);
  merge(&ShaderSettings::tolerances);
  merge(&ShaderSettings::include_map);
  merge(&ShaderSettings::defines);
  merge(&ShaderSettings::constants);
  settings.include_dirs.insert(settings.include_dirs.begin(), later.include_dirs.begin(), later.include_dirs.end());
  settings.budget.insert(settings.budget.end(), later.budget.begin(), later.budget.end());
}

CompileOptions compile_options(ShaderSettings settings, const Variant& variant, const ShaderSettings& flags) {
  overlay(
      settings,
      {.stage = variant.stage, .entries = variant.entries, .defines = variant.defines, .constants = variant.constants});
  overlay(settings, flags);
  return {.language = settings.language,
          .stage = settings.stage,
          .entries = std::move(settings.entries),
          .defines = std::move(settings.defines),
          .constants = std::move(settings.constants),
          .strict_vulkan = settings.strict_vulkan.value_or(false),
          .glsl_version = settings.glsl_version,
          .hlsl = settings.hlsl};
}

void require_valid_define(std::string_view name, std::string_view value) {
  const std::string_view macro = name.substr(0, name.ends_with(')') ? name.find('(') : name.size());
  if (macro.empty() || parse_number(macro.substr(0, 1)) || !std::ranges::all_of(macro, is_identifier_character) ||
      name.find_first_of("\r\n") != std::string_view::npos) {
    throw Error(fmt::format("'{}' is not a name that a macro can have", name));
  }
  if (value.find_first_of("\r\n") != std::string_view::npos || value.ends_with('\\')) {
    throw Error(fmt::format("the value of {} must stay on one line", name));
  }
}

}  // namespace shadergauge
