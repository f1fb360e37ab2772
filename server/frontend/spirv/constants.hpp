#pragma once

// Specialization constants. They are set by rewriting their defaults, which every analyzer then sees.

#include "frontend/spirv/index.hpp"

namespace shadergauge {

/// Several can share an id, as `local_size_x_id = 0` and `constant_id = 0` do. An application sets them together.
struct SpecializationConstant {
  uint32_t id = 0;
  std::vector<std::string> names;
  Instruction definition;
  Instruction type;

  bool has_name(const std::string& name) const { return std::ranges::count(names, name) > 0; }
  /// As a configuration would write it.
  std::string value() const;
};

std::vector<SpecializationConstant> specialization_constants_of(const ModuleIndex& index);

/// Throws Error, with the rest of a sentence about the constant, if the value does not fit its type.
void set_constant(SpirV& module, const SpecializationConstant& constant, const std::string& value);

struct Workgroup {
  std::array<uint32_t, 3> size{};
  std::vector<uint32_t> constant_ids;  ///< Of the specialization constants that are its sides.
};

Workgroup workgroup_of(const ModuleIndex& index);

}  // namespace shadergauge
