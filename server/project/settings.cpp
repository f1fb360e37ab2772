#include "project/settings.hpp"

#include <fmt/core.h>

#include "system/error.hpp"
#include "system/text.hpp"

namespace shadergauge {

void overlay(ShaderSettings& settings, const ShaderSettings& later) {
  const auto replace = [&](auto member) {
    if (later.*member) {
      settings.*member = later.*member;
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
  replace(&ShaderSettings::language);
  replace(&ShaderSettings::stage);
  replace(&ShaderSettings::strict_vulkan);
  replace(&ShaderSettings::hlsl_compiler);
  replace(&ShaderSettings::wave_size);
  replace(&ShaderSettings::robust_access);
  replace(&ShaderSettings::variants);
  replace(&ShaderSettings::baseline);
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
          .include_dirs = std::move(settings.include_dirs),
          .include_map = std::move(settings.include_map),
          .defines = std::move(settings.defines),
          .constants = std::move(settings.constants),
          .strict_vulkan = settings.strict_vulkan.value_or(false),
          .hlsl_compiler = settings.hlsl_compiler.value_or(HlslCompiler::automatic)};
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
