#include <fmt/core.h>

#include "frontend/detection.hpp"
#include "frontend/hlsl_entries.hpp"
#include "frontend/spirv/tools.hpp"
#include "frontend/spirv/words.hpp"
#include "frontend/worker/dxc.hpp"
#include "frontend/worker/hlsl_dialect.hpp"
#include "frontend/worker/languages.hpp"
#include "system/error.hpp"
#include "system/limits.hpp"
#include "system/text.hpp"

namespace shadergauge {
namespace {

constexpr std::string_view use_dxc = "It needs DXC: put dxc on PATH, or set its path with --dxc or in the editor.";

CompiledUnit blank_unit(const SourceInput& input, std::string entry) {
  const auto at = find_entry_location(input.sources, entry);
  return {.language = Language::hlsl,
          .entry = std::move(entry),
          .at = at.value_or(Location{input.request.path}),
          .frontend = glslang_version()};
}

CompiledUnit plan_unit(const SourceInput& input, const HlslFunction& function) {
  CompiledUnit unit = blank_unit(input, std::string(function.name->text));
  // A file's name cannot speak for each of several entry points, so what an entry point proves comes before it.
  for (const auto& stage :
       {input.stated_stage, function.stage, input.hints.stage, stage_in_word(unit.entry), input.hints.likely_stage}) {
    unit.stage = unit.stage ? unit.stage : stage;
  }
  if (!unit.stage) {
    refuse_unknown_stage(unit);
  }
  return unit;
}

std::vector<CompiledUnit> plan_named_units(const SourceInput& input, const std::vector<HlslFunction>& functions) {
  std::vector<std::string> existing;
  for (const HlslFunction& function : functions) {
    if (function.is_entry_point) {
      existing.emplace_back(function.name->text);
    }
  }
  std::vector<CompiledUnit> units;
  for (const std::string& name : input.request.options.entries) {
    const auto found =
        std::ranges::find_if(functions, [&](const HlslFunction& function) { return *function.name == name; });
    units.push_back(found == functions.end() ? blank_unit(input, name) : plan_unit(input, *found));
    if (found == functions.end()) {
      units.back().stage = input.stated_stage;
      refuse_missing_entry(units.back(), existing);
    }
  }
  return units;
}

/// Keeps the functions that `wanted` accepts, unless that would leave none.
void prefer(std::vector<HlslFunction>& functions, const auto& wanted) {
  if (std::ranges::any_of(functions, wanted)) {
    std::erase_if(functions, std::not_fn(wanted));
  }
}

std::vector<CompiledUnit> plan_found_units(const SourceInput& input, std::vector<HlslFunction> functions) {
  std::erase_if(functions, [](const HlslFunction& function) { return !function.is_entry_point; });
  // A shared header's entry points belong to the files that add nothing of their own.
  prefer(functions, [&](const HlslFunction& function) {
    return *function.name == "main" || find_function(input.sources.shader().tokens, function.name->text) != nullptr;
  });
  // A function with semantics and no stage, beside real entry points, is a helper that happens to be unused.
  prefer(functions, [](const HlslFunction& function) {
    return function.stage || *function.name == "main" || stage_in_word(function.name->text);
  });
  if (input.stated_stage) {
    prefer(functions, [&](const HlslFunction& function) {
      return (function.stage ? function.stage : stage_in_word(function.name->text)) == input.stated_stage;
    });
  }
  std::vector<CompiledUnit> units;
  for (const HlslFunction& function : functions) {
    if (std::ranges::count(units, function.name->text, &CompiledUnit::entry) == 0) {
      units.push_back(plan_unit(input, function));
    }
  }
  return units;
}

void refuse_as_beyond_glslang(CompiledUnit& unit, std::string_view what) {
  refuse(unit, Status::unsupported, fmt::format("glslang cannot compile {} in HLSL. {}", what, use_dxc));
}

void compile_with_glslang(const SourceInput& input, GlslangJob job, Tokens tokens, CompiledUnit& unit) {
  // It would accept a simple miss or hit shader, and emit an empty one.
  if (is_ray_tracing(*unit.stage) || unit.stage == Stage::mesh || unit.stage == Stage::task) {
    refuse_as_beyond_glslang(unit, fmt::format("{} shaders", long_name_of(*unit.stage)));
    return;
  }
  job.stage = *unit.stage;
  job.entry = unit.entry;
  const CompilerOutput output = glslang_compile(input.sources, job);
  if (!output.succeeded) {
    const CompilerMessage first =
        output.messages.empty() ? CompilerMessage{.text = "internal error"} : output.messages[0];
    const SourceFile* file = input.sources.find(first.file);
    if (input.sources.an_include_failed()) {
      add_messages(unit, input.sources, glslang_preprocess(input.sources, job).messages);
    } else if (const auto feature = find_missing_feature(tokens)) {
      refuse_as_beyond_glslang(unit, *feature);
    } else if (const auto leniency = find_fxc_leniency(first, file != nullptr ? Tokens(file->tokens) : Tokens())) {
      refuse_at(unit, input.sources, first, fmt::format("FXC accepts this, but glslang does not: {}.", *leniency));
    } else if (is_glslang_limitation(first)) {
      refuse_at(unit, input.sources, first,
                fmt::format("glslang cannot compile this HLSL ({}). {}", first.text, use_dxc));
    } else {
      add_messages(unit, input.sources, output.messages);
    }
    return;
  }
  try {
    const SpirV legal =
        legalize(with_calls_marked_non_uniform(with_atomic_operands_cast(output.spirv), non_uniform_function));
    finish_unit(unit, with_non_uniform_propagated(legal), input.request);
  } catch (const Error& error) {
    refuse(unit, Status::unsupported, fmt::format("glslang's SPIR-V for this shader is not legal: {}", error.what()));
  }
  if (unit.status == Status::unsupported) {
    std::string& message = unit.diagnostics.back().message;
    message += fmt::format("{} {}", message.ends_with('.') ? "" : ".", use_dxc);
  }
}

/// Where glslang gives no figures, for whatever reason, DXC has the last word.
void compile_unit(const SourceInput& input, const GlslangJob& job, Tokens tokens, CompiledUnit& unit) {
  const HlslCompiler choice = input.request.options.hlsl_compiler;
  const CompiledUnit planned = unit;
  if (choice != HlslCompiler::dxc) {
    compile_with_glslang(input, job, tokens, unit);
  }
  const bool is_beyond_glslang = unit.status == Status::error || unit.status == Status::unsupported;
  if (choice == HlslCompiler::dxc || (choice == HlslCompiler::automatic && is_beyond_glslang && !input.dxc.empty())) {
    unit = planned;
    compile_with_dxc(input, job.sixteen_bit_types, unit);
  }
}

/// What glslang's preprocessor read before it failed, directives and all.
std::vector<Token> tokens_of_every_file(const Sources& sources) {
  std::vector<Token> tokens;
  for (const SourceFile& file : sources.files()) {
    tokens.insert(tokens.end(), file.tokens.begin(), file.tokens.end());
  }
  return tokens;
}

/// A file with no entry point is a header, unless it has the look of a shader that is being typed.
CompiledUnit unit_without_entry(const SourceInput& input, GlslangJob job, const CompilerOutput& preprocessed,
                                Tokens tokens) {
  CompiledUnit unit = blank_unit(input, "main");
  const Tokens own = input.sources.shader().tokens;
  const bool names_stage = input.stated_stage || input.hints.stage;
  const bool has_entry_signs = find_function(own, "main") != nullptr || has_any(own, "numthreads SV_Target SV_TARGET");
  if (!preprocessed.succeeded && (names_stage || has_entry_signs)) {
    add_messages(unit, input.sources, preprocessed.messages);
  } else if (has_entry_signs && !find_missing_feature(tokens)) {
    job.stage = Stage::frag;
    add_messages(unit, input.sources, glslang_compile(input.sources, job).messages);
  }
  if (unit.status == Status::ok) {
    skip_as_header(unit);
  }
  return unit;
}

}  // namespace

std::vector<CompiledUnit> compile_hlsl(const SourceInput& input) {
  const CompileOptions& options = input.request.options;
  GlslangJob job{.language = Language::hlsl, .prologue = "\n" + define_directives(options.defines)};
  const CompilerOutput preprocessed = glslang_preprocess(input.sources, job);
  // If preprocessing fails, the entry points of the text as it stands give the error somewhere to belong.
  std::vector<Token> tokens =
      preprocessed.succeeded ? tokenize(preprocessed.preprocessed) : input.sources.shader().tokens;
  std::erase_if(tokens, [](const Token& token) { return token.in_directive; });
  job.prologue += hlsl_stand_ins(tokens);
  job.sixteen_bit_types = uses_sixteen_bit_types(tokens);

  const std::vector<HlslFunction> functions = find_hlsl_functions(tokens);
  std::vector<CompiledUnit> units =
      options.entries.empty() ? plan_found_units(input, functions) : plan_named_units(input, functions);
  if (units.empty()) {
    return {unit_without_entry(input, job, preprocessed, tokens)};
  }
  if (units.size() > limits::entry_points) {
    CompiledUnit unit = blank_unit(input, "");
    refuse(unit, Status::failed, fmt::format("the file has more than {} entry points", limits::entry_points));
    return {unit};
  }
  for (CompiledUnit& unit : units) {
    if (unit.needs_stage && has_any(tokens, "NodeLaunch")) {
      unit = blank_unit(input, unit.entry);
      refuse(unit, Status::unsupported, "a work graph's node is not a stage that the analyzers can compile");
    } else if (unit.status == Status::ok) {
      compile_unit(input, job, preprocessed.succeeded ? tokens : tokens_of_every_file(input.sources), unit);
    }
  }
  return units;
}

}  // namespace shadergauge
