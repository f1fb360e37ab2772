#pragma once

// The only place that calls SPIRV-Cross.

#include "model/module.hpp"

namespace shadergauge {

/// Reads what a pipeline needs from a valid module with one entry point, and first moves each resource that shares a
/// binding with one of another kind to a free binding. From HLSL, where `t0` and `u0` are different things of perhaps
/// one kind, no two resources share one. Throws Error if SPIRV-Cross cannot read the module.
Reflection reflect(SpirV& module, Stage stage, Language language);

/// Gives every input and output a location of its own. glslang numbers those that have none from 0, whatever the
/// others have. Throws Error.
void separate_locations(SpirV& module, Stage stage);

}  // namespace shadergauge
