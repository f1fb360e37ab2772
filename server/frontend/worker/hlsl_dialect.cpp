#include "frontend/worker/hlsl_dialect.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "frontend/detection.hpp"
#include "frontend/worker/sources.hpp"
#include "system/text.hpp"

namespace shadergauge {
namespace {

struct Feature {
  std::string_view description;
  std::string_view words;
};

constexpr std::array<Feature, 13> missing_features{{
    {"templates", "template"},
    {"enums", "enum"},
    {"operator overloading", "operator"},
    {"`using`", "using"},
    {"`sizeof`", "sizeof"},
    {"interfaces", "interface"},
    {"the effects framework", "technique technique10 technique11 sampler_state"},
    {"ray tracing", "RayQuery RayDesc RaytracingAccelerationStructure TraceRay"},
    {"descriptor heaps", "ResourceDescriptorHeap SamplerDescriptorHeap"},
    {"rasterizer ordered views",
     "RasterizerOrderedBuffer RasterizerOrderedByteAddressBuffer RasterizerOrderedStructuredBuffer "
     "RasterizerOrderedTexture1D RasterizerOrderedTexture2D RasterizerOrderedTexture2DArray "
     "RasterizerOrderedTexture3D"},
    {"sampler feedback and work graphs",
     "FeedbackTexture2D FeedbackTexture2DArray NodeLaunch NodeOutput ThreadNodeInputRecord DispatchNodeInputRecord"},
    {"64-bit and packed integers", "int64_t int64_t2 int64_t3 int64_t4 uint8_t4_packed int8_t4_packed"},
    {"newer system values", "SV_Barycentrics SV_ShadingRate SV_CullPrimitive SV_StartVertexLocation SV_InnerCoverage"},
}};

constexpr std::string_view missing_intrinsics =
    "WaveMatch WaveMultiPrefixSum WaveMultiPrefixProduct WaveMultiPrefixCountBits WaveMultiPrefixBitAnd "
    "WaveMultiPrefixBitOr WaveMultiPrefixBitXor QuadAny QuadAll IsHelperLane GetAttributeAtVertex dot2add "
    "dot4add_u8packed dot4add_i8packed unpack_u8u32 unpack_s8s32 unpack_u8u16 unpack_s8s16 pack_u8 pack_s8 "
    "pack_clamp_u8 pack_clamp_s8 asfloat16 asuint16 asint16 SampleCmpLevel SampleCmpGrad SampleCmpBias GatherRaw "
    "InterlockedAdd64 InterlockedMax64 InterlockedMin64 InterlockedCompareExchange64 InterlockedExchangeFloat "
    "InterlockedCompareStoreFloatBitwise InterlockedCompareExchangeFloatBitwise CheckAccessFullyMapped AddUint64 "
    "Barrier isnormal RawBufferLoad RawBufferStore";

bool calls_undefined(Tokens tokens, std::string_view name) {
  const auto call = std::adjacent_find(
      tokens.begin(), tokens.end(), [&](const Token& word, const Token& next) { return word == name && next == "("; });
  return call != tokens.end() && find_function(tokens, name) == nullptr;
}

size_t count_arguments(Tokens tokens, size_t open) {
  size_t count = 1;
  for (size_t index = open + 1; index < tokens.size() && tokens[index] != ")";) {
    count += tokens[index] == "," ? 1 : 0;
    index = is_one_of(tokens[index].text, "( [ {") ? skip_brackets(tokens, index) : index + 1;
  }
  return count;
}

/// The most arguments that a texture method has before those of tiled resources: a clamp and a status.
std::optional<size_t> plain_arguments_of(std::string_view method) {
  if (is_one_of(method, "Sample Load Gather")) {
    return 3;
  }
  if (is_one_of(method, "SampleBias SampleLevel SampleCmp SampleCmpLevelZero GatherCmp")) {
    return 4;
  }
  return method == "SampleGrad" ? std::optional(5) : std::nullopt;
}

/// `Texture2D texture;`, but not `texture Albedo;`.
bool names_a_variable(Tokens tokens, std::string_view word) {
  for (size_t index = 1; index < tokens.size(); ++index) {
    if (tokens[index] == word && is_one_of(text_at(tokens, index + 1), "; : , ) = [")) {
      return true;
    }
  }
  return false;
}

/// `float`, `uint4`, `half3x3`.
bool is_number_type(std::string_view word) {
  return is_one_of(word.substr(0, word.find_last_not_of("1234x") + 1), "float half double int uint bool");
}

/// Whether a `for` before the line declares the name, in the same function.
bool an_earlier_loop_declares(Tokens tokens, std::string_view name, int line) {
  bool is_declared = false;
  int depth = 0;
  for (size_t index = 0; index < tokens.size() && tokens[index].line < line; ++index) {
    depth += tokens[index] == "{" ? 1 : tokens[index] == "}" ? -1 : 0;
    is_declared = depth > 0 && (is_declared || (tokens[index] == "for" && is_number_type(text_at(tokens, index + 2)) &&
                                                text_at(tokens, index + 3) == name));
  }
  return is_declared;
}

/// Features that no single word gives away.
std::optional<std::string> missing_syntax_at(Tokens tokens, size_t index) {
  const auto at = [&](size_t offset) { return text_at(tokens, index + offset); };
  if (at(0) == "." && is_one_of(at(1), "Load Store") && at(2) == "<") {
    return fmt::format("`{}<T>`", at(1));
  }
  if (const auto most = at(0) == "." && at(2) == "(" ? plain_arguments_of(at(1)) : std::nullopt;
      most && count_arguments(tokens, index + 2) > *most) {
    return fmt::format("`{}` with a clamp or a status", at(1));
  }
  if (at(0) == "." && at(1) == "." && at(2) == ".") {
    return "variadic macros";
  }
  if (at(0) == "vk" && at(1) == ":" && text_at(tokens, index - 1) != "[" && text_at(tokens, index - 1) != ",") {
    return fmt::format("`vk::{}`", at(3));
  }
  if (is_one_of(at(0), "int uint") && at(2) == ":" && parse_number(at(3)) && at(4) == ";") {
    return "bit fields";
  }
  if (at(0) == "(" && at(2) == "[" && is_number_type(at(1))) {
    return "casts to arrays";
  }
  if (is_one_of(at(0), "SamplerState SamplerComparisonState") && at(3) == "register" && at(7) == "{") {
    return "a sampler's state";
  }
  if (at(0) == "struct" && at(2) == ":" && at(4) == "{") {
    return "structures that inherit";
  }
  if (at(1) == "(" && is_one_of(at(0), missing_intrinsics) && calls_undefined(tokens, at(0))) {
    return fmt::format("`{}`", at(0));
  }
  return std::nullopt;
}

}  // namespace

std::string hlsl_stand_ins(Tokens tokens) {
  std::string text;
  // glslang keeps the old meaning of these operators, which is what the new intrinsics were made for: they work on
  // each component and evaluate every operand. As macros they also keep the caller's line.
  if (calls_undefined(tokens, "select")) {
    text += "#define select(c, a, b) ((c) ? (a) : (b))\n";
  }
  if (calls_undefined(tokens, "and")) {
    text += "#define and(a, b) ((a) && (b))\n";
  }
  if (calls_undefined(tokens, "or")) {
    text += "#define or(a, b) ((a) || (b))\n";
  }
  // A keyword of Direct3D 9.
  if (names_a_variable(tokens, "texture")) {
    text += fmt::format("#define texture {}texture\n", renamed_prefix);
  }
  if (calls_undefined(tokens, non_uniform_function)) {
    text += fmt::format("uint {}(uint index) {{ return index; }}\n", non_uniform_function);
  }
  return text;
}

bool uses_sixteen_bit_types(Tokens tokens) {
  return std::any_of(tokens.begin(), tokens.end(), [](const Token& token) {
    return token.text.starts_with("float16_t") || token.text.starts_with("int16_t") ||
           token.text.starts_with("uint16_t");
  });
}

std::optional<std::string> find_missing_feature(Tokens tokens) {
  for (const Feature& feature : missing_features) {
    if (has_any(tokens, feature.words)) {
      return std::string(feature.description);
    }
  }
  for (size_t index = 0; index < tokens.size(); ++index) {
    if (auto feature = missing_syntax_at(tokens, index)) {
      return feature;
    }
  }
  return std::nullopt;
}

std::optional<std::string> find_fxc_leniency(const CompilerMessage& message, Tokens file) {
  if (message.token == "Length" && contains(message.text, "texture type")) {
    return "a texture's `Length`. Use `GetDimensions`";
  }
  if (contains(message.text, "unknown variable") && an_earlier_loop_declares(file, message.token, message.line)) {
    return fmt::format("`{}` outside the loop that declares it. Declare it again", message.token);
  }
  return std::nullopt;
}

bool is_glslang_limitation(const CompilerMessage& message) {
  const std::string text = lower_case(message.token + " " + message.text);
  return std::ranges::any_of(
      std::initializer_list<std::string_view>{"unimplemented", "not implemented", "not supported", "unsupported",
                                              "unhandled", "not yet", "internal error", "ambiguous best function",
                                              "reserved word", "could not create assignment",
                                              "block instance name redefinition"},
      [&](std::string_view phrase) { return contains(text, phrase); });
}

}  // namespace shadergauge
