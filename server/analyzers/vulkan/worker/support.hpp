#pragma once

#include "analyzers/vulkan/worker/device.hpp"
#include "model/module.hpp"

namespace shadergauge {

/// Throws Unsupported, naming what the device lacks. Drivers do not check: they crash, or compile something else.
void require_support(const Device& device, const Module& module);

}  // namespace shadergauge
