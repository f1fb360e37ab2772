#pragma once

#include "analyzers/vulkan/aco/ir.hpp"

namespace shadergauge {

/// The compiler uses one place in memory for many values in turn. This gives each such use a slot of its own: spills
/// share one only if some reload can read either.
void separate_spill_slots(IrProgram& program);

}  // namespace shadergauge
