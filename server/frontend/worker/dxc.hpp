#pragma once

#include "frontend/worker/languages.hpp"

namespace shadergauge {

/// Runs DXC on a unit whose stage and entry point are settled. DXC reads copies of the sources in a private folder, so
/// it sees unsaved text, and each `#include` leads to the file that glslang would have read.
void compile_with_dxc(const SourceInput& input, bool sixteen_bit_types, CompiledUnit& unit);

}  // namespace shadergauge
