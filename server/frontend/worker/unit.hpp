#pragma once

// The steps that a unit of any language ends with.

#include "frontend/worker/glslang.hpp"

namespace shadergauge {

/// Ends a unit with one message on its entry point.
void refuse(CompiledUnit& unit, Status status, std::string message, DiagnosticCode code = DiagnosticCode::compile);

/// Adds a compiler's messages. If there is an error among them, the unit's status becomes `error`.
void add_messages(CompiledUnit& unit, const Sources& sources, const std::vector<CompilerMessage>& messages);

/// Ends a unit as `unsupported`, at the place of the message that the compiler stopped on.
void refuse_at(CompiledUnit& unit, const Sources& sources, const CompilerMessage& place, const std::string& message);

/// Specializes, validates and reflects the SPIR-V, and puts it in the unit, or else the reason why not.
void finish_unit(CompiledUnit& unit, SpirV spirv, const CompileRequest& request);

}  // namespace shadergauge
