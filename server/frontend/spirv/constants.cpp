#include "frontend/spirv/constants.hpp"

#include <fmt/core.h>

#include <bit>
#include <cmath>
#include <cstring>

#include "system/error.hpp"
#include "system/text.hpp"

namespace shadergauge {
namespace {

/// The bits of a number in a scalar type.
uint64_t constant_bits(const Instruction& type, double number) {
  const uint32_t width = type[2];
  if (type.operation == spv::OpTypeFloat) {
    if (width < 32) {
      throw Error(fmt::format("is a {}-bit float, which cannot be set", width));
    }
    return width == 64 ? std::bit_cast<uint64_t>(number) : std::bit_cast<uint32_t>(static_cast<float>(number));
  }
  const bool is_signed = type[3] != 0;
  const double end = std::ldexp(1.0, static_cast<int>(is_signed ? width - 1 : width));
  if (number != std::floor(number) || number >= end || number < (is_signed ? -end : 0)) {
    throw Error(
        fmt::format("is {} {}-bit integer, which cannot be {}", is_signed ? "a" : "an unsigned", width, number));
  }
  return is_signed ? static_cast<uint64_t>(static_cast<int64_t>(number)) : static_cast<uint64_t>(number);
}

}  // namespace

std::string SpecializationConstant::value() const {
  if (definition.operation != spv::OpSpecConstant) {
    return definition.operation == spv::OpSpecConstantTrue ? "true" : "false";
  }
  const uint64_t bits = definition[3] | uint64_t{definition[4]} << 32;
  if (type.operation == spv::OpTypeFloat) {
    return type[2] == 64   ? fmt::format("{}", std::bit_cast<double>(bits))
           : type[2] == 32 ? fmt::format("{}", std::bit_cast<float>(definition[3]))
                           : fmt::format("{:#x}", bits);
  }
  return type[3] == 0 ? std::to_string(bits)
                      : std::to_string(type[2] == 64 ? static_cast<int64_t>(bits) : static_cast<int32_t>(bits));
}

std::vector<SpecializationConstant> specialization_constants_of(const ModuleIndex& index) {
  std::vector<SpecializationConstant> constants;
  for (const Instruction& declaration : index.declarations()) {
    const bool is_scalar =
        declaration.operation >= spv::OpSpecConstantTrue && declaration.operation <= spv::OpSpecConstant;
    if (const auto id = is_scalar ? index.decoration(declaration[2], spv::DecorationSpecId) : std::nullopt) {
      constants.push_back({*id, index.names_of(declaration[2]), declaration, index.definition(declaration[1])});
    }
  }
  return constants;
}

void set_constant(SpirV& module, const SpecializationConstant& constant, const std::string& value) {
  const auto number = value == "true" ? 1.0 : value == "false" ? 0.0 : parse_number(value);
  if (!number) {
    throw Error(fmt::format("cannot be '{}', which is not a number", value));
  }
  const std::span<uint32_t> words = writable(module, constant.definition);
  if (constant.definition.operation != spv::OpSpecConstant) {
    words[0] = (words[0] & ~spv::OpCodeMask) | (*number != 0 ? spv::OpSpecConstantTrue : spv::OpSpecConstantFalse);
  } else if (words.size() > 3) {
    const uint64_t bits = constant_bits(constant.type, *number);
    std::memcpy(&words[3], &bits, std::min(sizeof bits, words.subspan(3).size_bytes()));
  }
}

Workgroup workgroup_of(const ModuleIndex& index) {
  // The built-in wins over the execution mode. Both list their sides from the fourth word on.
  auto sides = index.find_mode(spv::ExecutionModeLocalSizeId);
  for (const Instruction& declaration : index.declarations()) {
    if (declaration.operation == spv::OpDecorate && declaration[2] == spv::DecorationBuiltIn &&
        declaration[3] == spv::BuiltInWorkgroupSize) {
      sides = index.definition(declaration[1]);
    }
  }
  const Instruction literals = index.find_mode(spv::ExecutionModeLocalSize).value_or(Instruction{});
  Workgroup workgroup;
  for (size_t axis = 0; axis < 3; ++axis) {
    workgroup.size[axis] = sides ? static_cast<uint32_t>(index.value_of((*sides)[3 + axis])) : literals[3 + axis];
    if (const auto id = sides ? index.decoration((*sides)[3 + axis], spv::DecorationSpecId) : std::nullopt) {
      workgroup.constant_ids.push_back(*id);
    }
  }
  return workgroup;
}

}  // namespace shadergauge
