#pragma once

#include <cstdint>

namespace shadergauge {

/// The way of measuring. A baseline's entry is compared with figures that were found in the way that its own were.
enum class Method : uint8_t {
  /// A vertex shader that writes its point size draws points, any stage takes a wave size, a specialization constant
  /// that is set by name leaves others of its id alone, and occupancy follows `first_method_waves`.
  first = 1,
  current = 2,
};

/// What the application decides, and the shader's text does not say.
struct PipelineOptions {
  int wave_size = 0;  ///< 0: the compiler chooses.
  bool robust_access = false;
  Method method = Method::current;

  void serialize(auto& archive) { archive(wave_size, robust_access, method); }
};

}  // namespace shadergauge
