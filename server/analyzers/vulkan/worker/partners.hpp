#pragma once

#include <vector>

#include "model/module.hpp"

namespace shadergauge {

/// The stages that a pipeline needs around a graphics shader.
struct Partners {
  std::vector<Module> stages;
  Binding buffer;  ///< A storage buffer that they use, at a binding that the shader does not.
};

/// A driver drops outputs that nothing reads and inputs that nothing writes, and with them the code in between. So the
/// stage before the shader loads each of its inputs from a buffer, and the stage after stores each of its outputs
/// there. `whole_pipeline` is for a driver that cannot leave out the other side of the rasterizer.
Partners make_partners(const Module& shader, bool whole_pipeline);

}  // namespace shadergauge
