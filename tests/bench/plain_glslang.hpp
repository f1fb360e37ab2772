#pragma once

#include "project/snapshot.hpp"

namespace shadergauge::bench {

/// glslang's three calls, from text to SPIR-V, with none of the product's detection, validation or reflection.
/// Returns whether the unit compiled.
bool compile_plainly(const Snapshot& snapshot, const CompiledUnit& unit);

/// The same as a command line for glslang's own program.
std::vector<std::string> glslang_command(const Snapshot& snapshot, const CompiledUnit& unit, const fs::path& output);

}  // namespace shadergauge::bench
