#include "frontend/detection.hpp"

#include <algorithm>
#include <array>

#include "system/text.hpp"

namespace shadergauge {
namespace {

bool is_system_semantic(const Token& token) {
  return token.text.size() > 3 && lower_case(token.text.substr(0, 3)) == "sv_";
}

bool has_colour_output(Tokens tokens) {
  int depth = 0;
  for (size_t index = 0; index < tokens.size(); ++index) {
    depth += tokens[index] == "(" ? 1 : tokens[index] == ")" ? -1 : 0;
    if (depth == 0 && tokens[index] == "out") {
      const size_t type = index + (is_one_of(text_at(tokens, index + 1), "lowp mediump highp") ? 2 : 1);
      const std::string name = lower_case(text_at(tokens, type + 1));
      if (text_at(tokens, type).ends_with("vec4") && (contains(name, "colo") || contains(name, "frag"))) {
        return true;
      }
    }
  }
  return false;
}

std::optional<Stage> ray_tracing_stage_of(Tokens tokens) {
  if (has_any(tokens, "reportIntersectionEXT")) {
    return Stage::rint;
  }
  if (has_any(tokens, "ignoreIntersectionEXT terminateRayEXT")) {
    return Stage::rahit;
  }
  if (has_any(tokens, "callableDataInEXT")) {
    return Stage::rcall;
  }
  if (!has_any(tokens, "rayPayloadInEXT hitAttributeEXT")) {
    return Stage::rgen;
  }
  // A closest-hit shader that does not trace could as well be an any-hit shader, and one with no hit a miss shader.
  return has_any(tokens, "hitAttributeEXT") && has_any(tokens, "traceRayEXT") ? std::optional(Stage::rchit)
                                                                              : std::nullopt;
}

}  // namespace

std::optional<Language> language_of_text(Tokens tokens) {
  int for_glsl = 0;
  int for_hlsl = 0;
  for (size_t index = 0; index < tokens.size(); ++index) {
    const Token& token = tokens[index];
    if (token.starts_directive && text_at(tokens, index + 1) == "version") {
      return Language::glsl;
    }
    // Each language is often given the other's type names by macros, so directives do not count.
    if (token.in_directive || !token.is_identifier()) {
      continue;
    }
    if (token.text.starts_with("gl_") || is_one_of(token.text, "layout varying")) {
      for_glsl += 10;
    } else if (is_system_semantic(token) ||
               is_one_of(token.text, "cbuffer numthreads register SamplerState ConstantBuffer") ||
               (token == "vk" && text_at(tokens, index + 1) == ":")) {
      for_hlsl += 10;
    } else if (is_one_of(token.text, "vec2 vec3 vec4 mat4")) {
      ++for_glsl;
    } else if (is_one_of(token.text, "float2 float3 float4 float4x4")) {
      ++for_hlsl;
    }
  }
  if (for_glsl == for_hlsl) {
    return std::nullopt;
  }
  return for_glsl > for_hlsl ? Language::glsl : Language::hlsl;
}

bool looks_like_shader(std::string_view text, Tokens tokens) {
  if (text.find('\0') != std::string_view::npos) {
    // UTF-16 with no byte-order mark is to be told so, not passed over as another program's binary file.
    return contains(replace_all(std::string(text), std::string_view("\0", 1), ""), "void main(");
  }
  if (text_at(tokens, 0) == "#" && text_at(tokens, 1) == "version") {
    return true;
  }
  // Programs in these languages may hold shaders in strings.
  const auto first = std::find_if(tokens.begin(), tokens.end(),
                                  [](const Token& token) { return !token.in_directive && token.is_identifier(); });
  if (first != tokens.end() && is_one_of(first->text,
                                         "using namespace global public internal class partial sealed "
                                         "assembly module open import let function var")) {
    return false;
  }
  return find_function(tokens, "main") != nullptr || has_any(tokens, "numthreads") ||
         std::any_of(tokens.begin(), tokens.end(), is_system_semantic);
}

const Token* find_stage_pragma(Tokens tokens) {
  for (const Tokens directive : directives_of(tokens)) {
    if (directive.size() > 4 && directive[1] == "pragma" && directive[2] == "shader_stage") {
      return &directive[4];
    }
  }
  return nullptr;
}

std::optional<Stage> stage_of_glsl(Tokens tokens) {
  struct Sign {
    Stage stage;
    std::string_view words;
  };
  // Earlier stages in this list also use the words of later ones.
  constexpr std::array<Sign, 6> signs{{
      {Stage::task, "EmitMeshTasksEXT gl_TaskCountNV"},
      {Stage::mesh, "SetMeshOutputsEXT max_primitives"},
      {Stage::comp, "local_size_x local_size_y local_size_z local_size_x_id gl_GlobalInvocationID gl_WorkGroupID"},
      {Stage::geom, "EmitVertex EmitStreamVertex max_vertices"},
      {Stage::tese, "gl_TessCoord"},
      {Stage::tesc, "gl_TessLevelOuter gl_TessLevelInner gl_out"},
  }};
  for (const Sign& sign : signs) {
    if (has_any(tokens, sign.words)) {
      return sign.stage;
    }
  }
  if (has_any(tokens, "rayPayloadEXT rayPayloadInEXT callableDataInEXT hitAttributeEXT gl_LaunchIDEXT")) {
    return ray_tracing_stage_of(tokens);
  }
  const bool is_vertex = has_any(tokens, "gl_Position gl_VertexID gl_VertexIndex gl_InstanceIndex gl_PointSize");
  const bool is_fragment = has_any(tokens,
                                   "gl_FragCoord gl_FragColor gl_FragData gl_FragDepth gl_FrontFacing gl_PointCoord "
                                   "gl_SampleID discard dFdx dFdy fwidth subpassLoad early_fragment_tests");
  if (is_vertex != is_fragment) {
    return is_vertex ? Stage::vert : Stage::frag;
  }
  return !is_vertex && has_colour_output(tokens) ? std::optional(Stage::frag) : std::nullopt;
}

const Token* find_function(Tokens tokens, std::string_view name) {
  for (size_t index = 1; index < tokens.size(); ++index) {
    if (tokens[index] != name || text_at(tokens, index + 1) != "(") {
      continue;
    }
    const Token& before = tokens[index - 1];
    const size_t after = skip_brackets(tokens, index + 1);
    // A bracket that is never closed is a definition being typed, and the compiler will say so.
    const bool is_call_or_prototype = is_one_of(text_at(tokens, after), "; ) , . + - * /");
    if ((before.is_identifier() || before == ">") && before != "return" && !is_call_or_prototype) {
      return &tokens[index];
    }
    index = after - 1;
  }
  return nullptr;
}

std::vector<std::string> specialization_constants_of(Tokens tokens) {
  std::vector<std::string> names;
  for (size_t index = 0; index < tokens.size(); ++index) {
    if (tokens[index] != "constant_id") {
      continue;
    }
    // `layout(constant_id = 0) const int NAME = 4;` and `[[vk::constant_id(0)]] const int NAME = 4;`
    while (index < tokens.size() && tokens[index] != ")") {
      ++index;
    }
    while (index < tokens.size() && tokens[index] != "=" && tokens[index] != ";") {
      ++index;
    }
    names.emplace_back(text_at(tokens, index - 1));
  }
  return names;
}

std::string assigned_variable(Tokens line) {
  std::string name;
  std::string_view target;  // The last name outside brackets that is not a member's: `a` in `a[i].x +=`.
  for (size_t index = 0; index < line.size();) {
    const std::string_view before = text_at(line, index - 1);
    const bool is_comparison = text_at(line, index + 1) == "=" || is_one_of(before, "= ! < >");
    if (line[index] == "=" && !is_comparison) {
      if (!name.empty() && name != target) {
        return "";  // Of two on one line, either could be meant.
      }
      name = target;
    } else if (line[index].is_identifier() && before != ".") {
      target = line[index].text;
    }
    // Skipping brackets also skips a loop's counter.
    index = is_one_of(line[index].text, "( [") ? skip_brackets(line, index) : index + 1;
  }
  return name;
}

}  // namespace shadergauge
