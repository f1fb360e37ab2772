#include "frontend/worker/glsl_dialect.hpp"

#include <fmt/core.h>

#include <array>

#include "frontend/detection.hpp"
#include "system/text.hpp"

namespace shadergauge {
namespace {

enum class Role { attribute, varying, uniform, colour };

struct BuiltIns {
  Role role;
  std::string_view type;
  std::string_view names;
};

constexpr std::array<BuiltIns, 11> fixed_function{{
    {Role::attribute, "vec4",
     "gl_Vertex gl_Color gl_SecondaryColor gl_MultiTexCoord0 gl_MultiTexCoord1 gl_MultiTexCoord2 gl_MultiTexCoord3"},
    {Role::attribute, "vec3", "gl_Normal"},
    {Role::varying, "vec4", "gl_FrontColor gl_BackColor gl_ClipVertex"},
    {Role::varying, "vec4[8]", "gl_TexCoord"},
    {Role::varying, "float", "gl_FogFragCoord"},
    {Role::uniform, "mat4",
     "gl_ModelViewMatrix gl_ProjectionMatrix gl_ModelViewProjectionMatrix gl_ModelViewMatrixInverse "
     "gl_ProjectionMatrixInverse gl_ModelViewProjectionMatrixInverse"},
    {Role::uniform, "mat3", "gl_NormalMatrix"},
    {Role::uniform, "mat4[8]", "gl_TextureMatrix"},
    {Role::uniform, "struct { vec4 color; float density; float start; float end; float scale; }", "gl_Fog"},
    {Role::colour, "vec4", "gl_FragColor"},
    {Role::colour, "vec4[8]", "gl_FragData"},
}};

struct OldFunctions {
  std::string_view replacement;
  std::string_view names;
};

constexpr std::array<OldFunctions, 8> old_functions{{
    {" texture", "texture1D texture2D texture3D textureCube texture2DArray"},
    {" textureLod", "texture1DLod texture2DLod texture3DLod textureCubeLod texture2DLodEXT textureCubeLodEXT"},
    {" textureProj", "texture1DProj texture2DProj texture3DProj"},
    {" textureGrad", "texture2DGrad texture2DGradARB texture2DGradEXT"},
    {" texelFetch", "texelFetch2D"},
    {"(s, p) vec4(texture(s, p))", "shadow1D shadow2D"},
    {"(s, p) vec4(textureProj(s, p))", "shadow2DProj"},
    {"() (gl_ModelViewProjectionMatrix * gl_Vertex)", "ftransform"},
}};

// Ordinary names in OpenGL, keywords in Vulkan.
constexpr std::string_view vulkan_keywords =
    "sampler samplerShadow texture1D texture2D texture3D textureCube textureBuffer texture2DArray subpassInput";
// Ordinary names in the versions that are compiled as newer ones.
constexpr std::string_view later_keywords =
    "sample buffer shared patch precise filter smooth flat layout active common resource coherent restrict";
// Functions that old shaders write for themselves, since their version lacks them.
constexpr std::string_view later_functions =
    "inverse transpose determinant outerProduct round roundEven trunc modf frexp ldexp fma isnan isinf sinh cosh tanh "
    "asinh acosh atanh bitCount findLSB findMSB texture textureLod textureGrad textureSize texelFetch";
constexpr std::string_view first_functions =
    "min max mix step clamp length distance dot cross reflect refract sign floor ceil fract mod abs pow exp log sqrt "
    "degrees radians";

struct Version {
  int number = 0;  ///< 0: none is declared.
  bool is_es = false;

  bool is_raised() const { return number < (is_es ? 310 : 140); }
};

Version version_of(const Sources& sources) {
  for (const SourceFile& file : sources.files()) {
    if (std::string_view text = file.version; !text.empty()) {
      const int number = take_integer(text).value_or(0);
      return {number, number == 100 || trim(text) == "es"};
    }
  }
  return {};
}

struct Usage {
  std::set<std::string_view> words;
  std::set<std::string_view> called;
  std::set<std::string_view> declared;  ///< As a variable or a parameter.
  std::set<std::string_view> defined;   ///< As a macro.
};

Usage usage_of(const Sources& sources) {
  Usage usage;
  for (const SourceFile& file : sources.files()) {
    for (size_t index = 0; index < file.tokens.size(); ++index) {
      const std::string_view word = file.tokens[index].text;
      const std::string_view next = text_at(file.tokens, index + 1);
      const bool follows_word = index > 0 && file.tokens[index - 1].is_identifier();
      usage.words.insert(word);
      if (text_at(file.tokens, index - 1) == "define") {
        usage.defined.insert(word);
      } else if (next == "(") {
        usage.called.insert(word);
      } else if (follows_word && is_one_of(next, "; , ) = [")) {
        usage.declared.insert(word);
      }
    }
  }
  if (usage.called.contains("ftransform")) {
    usage.words.insert({"gl_ModelViewProjectionMatrix", "gl_Vertex"});
  }
  return usage;
}

std::string declare(const BuiltIns& group, std::string_view name, Stage stage) {
  std::string_view storage = "uniform";
  if (group.role == Role::attribute) {
    storage = "in";
  } else if (group.role == Role::varying) {
    storage = stage == Stage::frag ? "in" : "out";
  } else if (group.role == Role::colour) {
    storage = stage == Stage::frag ? "out" : "";
  }
  const std::string_view precision = group.type.starts_with("struct") ? "" : "highp";
  return storage.empty() ? ""
                         : fmt::format("#define {0} {4}{0}\n{1} {2} {3} {0};\n", name, storage, precision, group.type,
                                       renamed_prefix);
}

}  // namespace

std::string version_directive(const Sources& sources) {
  const Version version = version_of(sources);
  const int number = !version.is_raised() ? version.number : version.is_es ? 310 : 460;
  return fmt::format("#version {}{}\n#extension GL_GOOGLE_include_directive : enable\n", number,
                     version.is_es ? " es" : "");
}

// A macro would not do: it would also rename the `texture` that stands in for `texture2D`.
bool rename_hidden_built_ins(Sources& sources, bool a_function_clashes) {
  const Usage usage = usage_of(sources);
  bool has_renamed = false;
  for (const std::string_view name : usage.words) {
    const bool is_later = is_one_of(name, later_functions);
    if (usage.defined.contains(name) || (!is_later && !is_one_of(name, first_functions))) {
      continue;
    }
    const bool is_variable = usage.declared.contains(name) && !usage.called.contains(name);
    const auto defines_it = [&](const SourceFile& file) { return find_function(file.tokens, name) != nullptr; };
    if (is_variable || (a_function_clashes && is_later && std::ranges::any_of(sources.files(), defines_it))) {
      has_renamed = sources.rename(name) || has_renamed;
    }
  }
  return has_renamed;
}

std::string legacy_stand_ins(const Sources& sources, Stage stage) {
  const Usage usage = usage_of(sources);
  std::string text;
  const auto define = [&](std::string_view name, std::string_view replacement) {
    text += usage.defined.contains(name) ? "" : fmt::format("#define {}{}\n", name, replacement);
  };
  if (usage.words.contains("varying")) {
    define("varying", stage == Stage::frag ? " in" : " out");
  }
  if (usage.words.contains("attribute") && stage == Stage::vert) {
    define("attribute", " in");
  }
  if (usage.words.contains("gl_FragDepthEXT")) {
    define("gl_FragDepthEXT", " gl_FragDepth");
  }
  for (const OldFunctions& group : old_functions) {
    for (const std::string_view name : split(group.names, ' ')) {
      if (usage.called.contains(name)) {
        define(name, group.replacement);
      }
    }
  }
  for (const std::string_view name : usage.declared) {
    if (!usage.called.contains(name) &&
        (is_one_of(name, vulkan_keywords) || (version_of(sources).is_raised() && is_one_of(name, later_keywords)))) {
      define(name, fmt::format(" {}{}", renamed_prefix, name));
    }
  }
  for (const BuiltIns& group : fixed_function) {
    for (const std::string_view name : split(group.names, ' ')) {
      text += usage.words.contains(name) && !usage.defined.contains(name) ? declare(group, name, stage) : "";
    }
  }
  return text;
}

}  // namespace shadergauge
