#include "frontend/worker/unit.hpp"

#include <fmt/core.h>

#include "frontend/worker/reflection.hpp"
#include "frontend/worker/spirv.hpp"
#include "frontend/worker/spirv_tools.hpp"
#include "system/error.hpp"
#include "system/limits.hpp"
#include "system/text.hpp"

namespace shadergauge {
namespace {

/// A constant that the module lacks is no mistake: one block of configuration covers many shaders.
bool apply_constants(CompiledUnit& unit, SpirV& spirv, const CompileOptions& options) {
  for (const auto& [name, setting] : options.constants) {
    try {
      specialize(spirv, name, setting.value);
    } catch (const Error& error) {
      refuse(unit, Status::failed, fmt::format("the specialization constant {} {}", name, error.what()),
             DiagnosticCode::config);
      if (!setting.written_at.file.empty()) {
        unit.diagnostics.back().location = setting.written_at;
      }
      return false;
    }
  }
  return true;
}

std::string declared_extensions(const SpirV& spirv) {
  std::vector<std::string> names;
  for (const Instruction& instruction : instructions_of(spirv)) {
    if (instruction.operation == spv::OpExtension) {
      names.push_back(instruction.string_at(1));
    }
  }
  return names.empty() ? "" : ", which uses " + join(names, ", ");
}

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
  if (!apply_constants(unit, spirv, request.options)) {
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
  unit.module = {*unit.stage, unit.entry, without_debug_information(spirv), std::move(reflection)};
  if (request.keep_lines && unit.language != Language::spirv) {
    unit.spirv_with_lines = std::move(spirv);
  }
} catch (const Error& error) {
  refuse(unit, Status::unsupported,
         fmt::format("SPIRV-Cross cannot read this shader{}: {}", declared_extensions(spirv), error.what()));
}

}  // namespace shadergauge
