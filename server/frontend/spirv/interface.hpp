#pragma once

// The inputs and outputs of a graphics stage.

#include "frontend/spirv/index.hpp"

namespace shadergauge {

ScalarKind scalar_kind_of(const Instruction& type);

/// Fills in the inputs, the outputs, the sizes of primitives and patches, and whether samples are used.
void reflect_interface(const ModuleIndex& index, Stage stage, Reflection& reflection);

/// Gives every input and output a location of its own. glslang numbers those that have none from 0, whatever the
/// others have.
void separate_locations(SpirV& module, Stage stage);

}  // namespace shadergauge
