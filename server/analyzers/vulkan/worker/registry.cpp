#include "analyzers/vulkan/worker/registry.hpp"

#include <vulkan/vulkan_core.h>

#include <cstddef>

namespace shadergauge {

std::span<const Enabler> enablers() {
  using enum EnablerKind;
  static constexpr Enabler table[] = {
#include "analyzers/vulkan/worker/registry.inc"
  };
  return table;
}

}  // namespace shadergauge
