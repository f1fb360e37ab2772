#pragma once

// The distance between HLSL as DXC compiles it, and as glslang does. None of this is applied for DXC.

#include "frontend/adaptations/adaptation.hpp"

namespace shadergauge {

struct HlslSetting {
  int version = 2021;
  bool has_16bit_types = false;
};

/// The function that stands in for the intrinsic, and whose results are marked in the SPIR-V.
constexpr std::string_view non_uniform_function = "NonUniformResourceIndex";

/// Spellings that glslang does not know, for things that it can compile.
std::span<const Adaptation<HlslSetting>> hlsl_spellings();
/// What glslang compiles as something else.
std::span<const Adaptation<HlslSetting>> hlsl_corrections();
/// What glslang cannot read. These rows only refuse.
std::span<const Adaptation<HlslSetting>> hlsl_refusals();

/// A construct that glslang knows only in part, in the statement where it has failed. `error` may be null.
std::optional<Refusal> find_doubt(const Program& program, const HlslSetting& setting, const Symbol& entry,
                                  const Token* error);

/// A texel is no variable to glslang: it can be assigned to, and that is all.
bool is_texel(const Program& program, const Node& expression);

void short_circuit(const Program& program, const HlslSetting& setting, Changes& changes);

/// Whether it names a type such as `float16_t3`, which exists only with 16-bit types on.
bool uses_16bit_types(const Program& program);
/// Whether it gives a vector to `?:`, `&&` or `||`, which HLSL 2021 forbids.
bool uses_vector_logic(const Program& program);

/// "float3", for a type of 32 bits.
std::string hlsl_name_of(const NumericType& type);

}  // namespace shadergauge
