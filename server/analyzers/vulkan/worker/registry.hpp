#pragma once

// What Vulkan's registry says a device must have for each SPIR-V capability and extension. It is a table of numbers, so
// it does not depend on the age of the system's Vulkan headers.

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

namespace shadergauge {

enum class EnablerKind : uint8_t { presence, feature, property };

/// One way to have something. Of those with one name, any will do.
struct Enabler {
  /// A SPIR-V capability or extension, or in lower case something that our own pipelines need.
  std::string_view name;
  std::string_view needs_any_of;  ///< Vulkan versions ("1.2") and extensions.
  std::string_view extensions;    ///< To turn on: those above, and all that they depend on.
  EnablerKind kind = EnablerKind::presence;
  int structure = 0;   ///< The VkStructureType that holds the feature or the property.
  uint32_t place = 0;  ///< A feature's index among its structure's flags, or a property's offset in bytes.
  uint32_t bits = 0;   ///< Of a property, of which one must be set.
};

std::span<const Enabler> enablers();

/// The layout that every structure of features has.
struct FeatureBlock {
  int type = 0;
  void* next = nullptr;
  std::array<uint32_t, 64> flags{};
};

}  // namespace shadergauge
