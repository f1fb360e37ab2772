#include "frontend/worker/languages.hpp"

#include <fmt/core.h>

#include "frontend/detection.hpp"
#include "frontend/worker/includer_search.hpp"
#include "system/error.hpp"
#include "system/text.hpp"

namespace shadergauge {
namespace {

/// Stage extensions say nothing of the language, and editors take them all for GLSL, so the text comes before the
/// editor's word.
Language choose_language(const CompileRequest& request, const NameHints& hints, Sources& sources) {
  if (request.options.language || hints.language) {
    return request.options.language ? *request.options.language : *hints.language;
  }
  if (const auto language = language_of_text(sources.shader().tokens)) {
    return *language;
  }
  // The file may be no more than defines and an #include.
  for (const Tokens directive : directives_of(sources.shader().tokens)) {
    try {
      const std::string_view name = included_name(directive);
      const auto language =
          name.empty() ? std::nullopt
                       : language_of_text(sources.resolve(name, IncludeStyle::quotes, {&sources.shader()}).tokens);
      if (language) {
        return *language;
      }
    } catch (const Error&) {
      break;  // The compiler will report it in its place.
    }
  }
  return contains(request.language_id, "hlsl") ? Language::hlsl : Language::glsl;
}

std::vector<CompiledUnit> compile_source(SourceInput input) {
  const SourceFile& shader = input.sources.shader();
  const Language language = choose_language(input.request, input.hints, input.sources);
  CompiledUnit unit{.language = language, .at = {input.request.path}};
  if (shader.text.find('\0') != std::string::npos) {
    refuse(unit, Status::error,
           "the file holds NUL bytes. If it is UTF-16, save it with a byte-order mark or as UTF-8.");
    return {unit};
  }
  if (input.hints.is_header) {
    skip_as_header(unit);
    return {unit};
  }
  if (const Token* pragma = find_stage_pragma(shader.tokens); pragma != nullptr && !input.stated_stage) {
    input.stated_stage = parse_stage(pragma->text);
    if (!input.stated_stage) {
      unit.at = shader.location_of(*pragma);
      refuse(unit, Status::error,
             fmt::format("unknown stage '{}'.{}", pragma->text, suggestion(pragma->text, stage_names())));
      return {unit};
    }
  }
  return language == Language::hlsl ? compile_hlsl(input) : std::vector{compile_glsl(input)};
}

/// A define that has the name of a specialization constant could only break its declaration, so it sets the constant.
bool move_defines_to_constants(CompileOptions& options, const Sources& sources) {
  const size_t before = options.defines.size();
  for (const SourceFile& file : sources.files()) {
    for (const std::string& name :
         before == 0 ? std::vector<std::string>() : specialization_constants_of(file.tokens)) {
      if (auto define = options.defines.extract(name)) {
        options.constants.emplace(name, Setting{define.mapped(), {}});
      }
    }
  }
  return options.defines.size() != before;
}

}  // namespace

std::optional<Location> find_entry_location(const Sources& sources, std::string_view name) {
  for (const SourceFile& file : sources.files()) {
    if (const Token* token = find_function(file.tokens, name)) {
      return &file == &sources.shader() ? file.location_of(*token) : file.included_at;
    }
  }
  return std::nullopt;
}

void skip_as_header(CompiledUnit& unit) {
  unit.entry.clear();
  refuse(unit, Status::skipped,
         "a header, or a file with no entry point: it is checked through the shaders that include it");
}

void refuse_unknown_stage(CompiledUnit& unit) {
  unit.needs_stage = true;
  refuse(unit, Status::failed,
         "neither the file's name nor its text says which stage this is. Add a comment such as "
         "`// shadergauge: stage = \"frag\"`, or pass --stage.",
         DiagnosticCode::config);
}

void refuse_missing_entry(CompiledUnit& unit, const std::vector<std::string>& existing) {
  refuse(unit, Status::error,
         fmt::format("there is no entry point '{}'.{}", unit.entry, suggestion(unit.entry, existing)));
}

Compilation compile(CompileRequest request, const fs::path& dxc) {
  const NameHints hints = hints_from_name(request.path);
  if (hints.language == Language::spirv) {
    for (const auto& [name, value] : request.options.defines) {
      request.options.constants.emplace(name, Setting{value, {}});
    }
    return {.units = read_spirv_file(request)};
  }
  Sources sources(request);
  Compilation compilation;
  const bool is_vouched_for = request.options.language || request.options.stage;
  if (hints.is_shared_extension && !is_vouched_for && !looks_like_shader(request.contents, sources.shader().tokens) &&
      (!contains(request.contents, "#include") || request.contents.find('\0') != std::string::npos)) {
    compilation.is_foreign = true;
    compilation.units.push_back({.at = {request.path}});
    refuse(compilation.units.back(), Status::skipped, "this is not a shader: it has no #version and no entry point");
    return compilation;
  }
  move_defines_to_constants(request.options, sources);
  do {
    compilation.units = compile_source({request, sources, hints, request.options.stage, dxc});
  } while (move_defines_to_constants(request.options, sources));

  for (CompiledUnit& unit : compilation.units) {
    for (const SourceFile& file : sources.files()) {
      unit.files.push_back(file.path.string());
    }
    compilation.is_repeatable = compilation.is_repeatable && unit.status != Status::failed;
  }
  compilation.is_repeatable = compilation.is_repeatable && !sources.an_include_failed();
  compilation.dependencies = sources.dependencies();
  if (request.find_includer && compilation.units.front().status == Status::skipped) {
    compilation.includer = find_includer(request.path).string();
  }
  return compilation;
}

}  // namespace shadergauge
