#include "frontend/worker/unit.hpp"

#include <fmt/core.h>

#include "frontend/spirv/interface.hpp"
#include "frontend/spirv/reflection.hpp"
#include "frontend/spirv/tools.hpp"
#include "frontend/spirv/words.hpp"
#include "frontend/worker/specialization.hpp"
#include "system/error.hpp"
#include "system/limits.hpp"
#include "system/text.hpp"

namespace shadergauge {
namespace {

void refuse_invalid(CompiledUnit& unit, const std::string& invalidity) {
  if (unit.language == Language::spirv) {
    // The validator cannot judge what is newer than itself.
    const bool is_newer = contains(invalidity, "Invalid capability operand");
    refuse(unit, is_newer ? Status::unsupported : Status::error,
           fmt::format("this SPIR-V is {}: {}", is_newer ? "newer than the validator" : "not valid for Vulkan",
                       invalidity));
    return;
  }
  refuse(unit, Status::unsupported,
         fmt::format("{} turns this shader into SPIR-V that is not valid for Vulkan: {}", unit.frontend, invalidity));
}

}  // namespace

void refuse(CompiledUnit& unit, Status status, std::string message, DiagnosticCode code) {
  const Severity severity = status == Status::skipped       ? Severity::information
                            : status == Status::unsupported ? Severity::warning
                                                            : Severity::error;
  unit.status = status;
  unit.diagnostics.push_back({unit.at, severity, code, std::move(message)});
}

void add_messages(CompiledUnit& unit, const Sources& sources, const std::vector<CompilerMessage>& messages) {
  const CompilerMessage* last_error = nullptr;
  for (const CompilerMessage& message : messages) {
    const bool is_error = message.severity == Severity::error;
    // After an undeclared name, glslang goes on as if it were a float, and complains of that on the same line.
    const bool follows_from_last = last_error != nullptr && last_error->file == message.file &&
                                   last_error->line == message.line && !contains(message.text, "undeclared");
    if (follows_from_last || unit.diagnostics.size() >= (is_error ? 2 : 1) * limits::diagnostics_per_unit / 2) {
      continue;
    }
    if (is_error) {
      unit.status = Status::error;
      last_error = &message;
    }
    for (Diagnostic& diagnostic : sources.locate(message, unit.at)) {
      unit.diagnostics.push_back(std::move(diagnostic));
    }
  }
}

void refuse_at(CompiledUnit& unit, const Sources& sources, const CompilerMessage& place, const std::string& message) {
  refuse(unit, Status::unsupported, message);
  Diagnostic located = sources.locate(place, unit.at).back();
  unit.diagnostics.back().location = std::move(located.location);
  unit.diagnostics.back().related = std::move(located.related);
}

void finish_unit(CompiledUnit& unit, SpirV spirv, const CompileRequest& request) try {
  // Only a valid module can be read by its ids, and a constant's new value can make it invalid.
  const bool is_readable = unit.language != Language::spirv || !find_invalidity(without_debug_information(spirv));
  if (is_readable && !specialize(unit, spirv, request.options)) {
    return;
  }
  auto invalidity = find_invalidity(without_debug_information(spirv));
  if (invalidity && unit.language != Language::spirv && contains(*invalidity, "conflicting")) {
    separate_locations(spirv, *unit.stage);
    invalidity = find_invalidity(spirv);
  }
  if (invalidity) {
    refuse_invalid(unit, *invalidity);
    return;
  }
  Reflection reflection = reflect(spirv, *unit.stage, unit.language);
  reflection.has_default_constants = !unit.default_constants.empty();
  unit.module = {*unit.stage, unit.entry, without_debug_information(spirv), std::move(reflection)};
  if (request.keep_lines && unit.language != Language::spirv) {
    unit.spirv_with_lines = std::move(spirv);
  }
} catch (const Error& error) {
  refuse(unit, Status::unsupported, fmt::format("no pipeline can be made for this shader: {}", error.what()));
}

}  // namespace shadergauge
