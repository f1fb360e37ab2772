#pragma once

// The distance between today's HLSL and what glslang reads.

#include <optional>
#include <string>

#include "frontend/messages.hpp"
#include "frontend/tokens.hpp"

namespace shadergauge {

constexpr std::string_view non_uniform_function = "NonUniformResourceIndex";

/// Definitions of the intrinsics that the preprocessed text calls and glslang lacks.
std::string hlsl_stand_ins(Tokens tokens);

bool uses_sixteen_bit_types(Tokens tokens);

/// A feature in the preprocessed text that glslang is known to lack, in words for a message.
std::optional<std::string> find_missing_feature(Tokens tokens);

/// If the error is about something that Direct3D's old compiler accepts: what that is, and what to write in its place.
/// `file` is the one that the message names.
std::optional<std::string> find_fxc_leniency(const CompilerMessage& message, Tokens file);

/// Whether the message is about a limit of glslang's rather than a mistake in the shader.
bool is_glslang_limitation(const CompilerMessage& message);

}  // namespace shadergauge
