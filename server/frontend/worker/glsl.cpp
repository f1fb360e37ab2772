#include <fmt/core.h>

#include "frontend/detection.hpp"
#include "frontend/worker/glsl_dialect.hpp"
#include "frontend/worker/languages.hpp"
#include "system/text.hpp"

namespace shadergauge {
namespace {

bool says_any(const CompilerMessage& message, std::initializer_list<std::string_view> phrases) {
  return std::ranges::any_of(phrases, [&](std::string_view phrase) { return contains(message.text, phrase); });
}

/// The shader may well be right: it is this glslang, or Vulkan, that cannot take it.
bool is_limitation(const CompilerMessage& message, const CompileOptions& options) {
  return says_any(message, {"extension not supported", "unimplemented", "UNIMPLEMENTED"}) ||
         (!options.strict_vulkan &&
          says_any(message, {"when generating SPIR-V", "using GLSL for Vulkan", "Vulkan does not allow",
                             "non-uniform struct contains a sampler", "cannot be or contain a sampler"}));
}

/// glslang reports how it has adapted OpenGL's GLSL, which is nothing for the author to mend.
bool is_noise(const CompilerMessage& message) {
  return message.severity == Severity::warning &&
         (message.file == "prologue" || message.file.empty() ||
          says_any(message, {"ignoring", "Ignoring", "deprecated", "default precisions", "is being used for"}));
}

bool is_clash(const CompilerMessage& message) {
  return message.token == "redefinition of built-in function" || says_any(message, {"same parameter precision"});
}

GlslangJob job_for(const SourceInput& input, Stage stage, const std::string& stand_ins) {
  const CompileOptions& options = input.request.options;
  return {.stage = stage,
          .prologue = version_directive(input.sources) + define_directives(options.defines) + stand_ins,
          .strict_vulkan = options.strict_vulkan};
}

/// A failed attempt shows which files the shader includes, and so which version and stand-ins it needs.
CompilerOutput compile_with_stand_ins(const SourceInput& input, Stage stage) {
  constexpr int most_attempts = 4;
  GlslangJob job = job_for(input, stage, "");
  CompilerOutput output = glslang_compile(input.sources, job);
  for (int attempt = 1; !output.succeeded && !job.strict_vulkan && attempt < most_attempts; ++attempt) {
    GlslangJob next = job_for(input, stage, legacy_stand_ins(input.sources, stage));
    const bool has_renamed = rename_hidden_built_ins(input.sources, std::ranges::any_of(output.messages, is_clash));
    if (next.prologue == job.prologue && !has_renamed) {
      break;
    }
    job = std::move(next);
    output = glslang_compile(input.sources, job);
  }
  return output;
}

/// Settles the unit's stage, or ends it. Most files name their stage and hold `main`, and need no preprocessing.
bool find_stage(const SourceInput& input, CompiledUnit& unit) {
  const SourceFile& shader = input.sources.shader();
  unit.stage = input.stated_stage ? input.stated_stage : input.hints.stage;
  if (unit.stage && find_function(shader.tokens, "main") != nullptr) {
    return true;
  }
  const CompilerOutput output = glslang_preprocess(input.sources, job_for(input, unit.stage.value_or(Stage::frag), ""));
  const std::vector<Token> tokens = tokenize(output.preprocessed);
  const bool has_main = find_function(output.succeeded ? tokens : shader.tokens, "main") != nullptr ||
                        (unit.stage && !shader.version.empty());
  if (!has_main) {
    unit.stage.reset();
    skip_as_header(unit);
    if (find_function(shader.tokens, "main") != nullptr) {
      unit.diagnostics.back().message =
          "the preprocessor leaves main() out. Set the defines that it needs, or a "
          "variant for each stage, in shadergauge.toml.";
    }
    return false;
  }
  // A header may hold helpers for every stage, so the shader's own text comes first.
  for (const auto& stage : {stage_of_glsl(shader.tokens), stage_of_glsl(tokens), input.hints.likely_stage}) {
    unit.stage = unit.stage ? unit.stage : stage;
  }
  if (!unit.stage) {
    refuse_unknown_stage(unit);
  }
  return unit.stage.has_value();
}

}  // namespace

CompiledUnit compile_glsl(const SourceInput& input) {
  const CompileOptions& options = input.request.options;
  CompiledUnit unit{.language = Language::glsl, .entry = "main", .frontend = glslang_version()};
  const auto locate_main = [&] {
    unit.at = find_entry_location(input.sources, "main").value_or(Location{input.request.path});
  };
  locate_main();
  if (!find_stage(input, unit)) {
    return unit;
  }
  locate_main();
  if (!options.entries.empty() && std::ranges::count(options.entries, "main") == 0) {
    unit.entry = options.entries.front();
    refuse_missing_entry(unit, {"main"});
    return unit;
  }
  CompilerOutput output = compile_with_stand_ins(input, *unit.stage);
  std::erase_if(output.messages, is_noise);
  const auto first_error = std::ranges::find(output.messages, Severity::error, &CompilerMessage::severity);
  if (output.succeeded) {
    add_messages(unit, input.sources, output.messages);
    finish_unit(unit, std::move(output.spirv), input.request);
  } else if (first_error == output.messages.end()) {
    refuse(unit, Status::failed, unit.frontend + " failed and gave no reason");
  } else if (is_limitation(*first_error, options)) {
    refuse_at(unit, input.sources, *first_error,
              fmt::format("{} cannot compile this for Vulkan: '{}': {}", unit.frontend, first_error->token,
                          first_error->text));
  } else {
    add_messages(unit, input.sources, output.messages);
  }
  return unit;
}

}  // namespace shadergauge
