#include "frontend/hlsl_entries.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "system/text.hpp"

namespace shadergauge {
namespace {

/// In lower case, without their index: "sv_target".
using Semantics = std::set<std::string>;
using Structures = std::map<std::string_view, Semantics>;

struct Definition {
  Tokens head;  ///< Attributes and return type.
  const Token* name = nullptr;
  Tokens parameters;
  Tokens tail;  ///< The return value's semantic.
  Tokens body;
};

struct Signature {
  Semantics inputs;
  Semantics outputs;
  bool is_complete = true;  ///< Everything that goes in or out has a semantic.
};

/// Those written after a colon, and those of the structures that are named.
Semantics semantics_in(Tokens tokens, const Structures& structures) {
  constexpr size_t most_semantics = 256;  // Each structure copies those of its members.
  Semantics found;
  for (size_t index = 0; index < tokens.size() && found.size() < most_semantics; ++index) {
    const bool follows_colon = text_at(tokens, index - 1) == ":" && text_at(tokens, index - 2) != ":";
    if (const auto structure = structures.find(tokens[index].text); structure != structures.end()) {
      found.insert(structure->second.begin(), structure->second.end());
    } else if (follows_colon && tokens[index].is_identifier() && text_at(tokens, index + 1) != "(") {
      const std::string name = lower_case(tokens[index].text);
      found.insert(name.substr(0, name.find_last_not_of("0123456789") + 1));
    }
  }
  return found;
}

std::vector<Tokens> split_parameters(Tokens tokens) {
  std::vector<Tokens> parameters;
  size_t start = 0;
  for (size_t index = 0; index < tokens.size();) {
    if (tokens[index] == ",") {
      parameters.push_back(tokens.subspan(start, index - start));
      start = index + 1;
    }
    index = is_one_of(tokens[index].text, "( [ <") ? skip_brackets(tokens, index) : index + 1;
  }
  if (tokens.size() > start + 1) {  // A lone `void` is no parameter.
    parameters.push_back(tokens.subspan(start));
  }
  return parameters;
}

Signature signature_of(const Definition& function, const Structures& structures) {
  Signature signature;
  signature.outputs = semantics_in(function.tail, structures);
  signature.outputs.merge(semantics_in(function.head.last(1), structures));
  signature.is_complete = !signature.outputs.empty() || function.head.back() == "void";
  for (const Tokens parameter : split_parameters(function.parameters)) {
    Semantics semantics = semantics_in(parameter, structures);
    signature.is_complete = signature.is_complete && (!semantics.empty() || has_any(parameter, "uniform"));
    (has_any(parameter, "out inout") ? signature.outputs : signature.inputs).merge(semantics);
  }
  return signature;
}

std::optional<Stage> stage_of_attributes(const Definition& function) {
  std::set<std::string> attributes;
  for (size_t index = 0; index < function.head.size(); ++index) {
    const std::string word = lower_case(function.head[index].text);
    if (const std::string_view name = text_at(function.head, index + 2); word == "shader" && name.size() > 2) {
      return parse_stage(name.substr(1, name.size() - 2));
    }
    if (text_at(function.head, index + 1) == "(") {
      attributes.insert(word);
    }
  }
  if (attributes.contains("numthreads")) {
    return attributes.contains("outputtopology")    ? Stage::mesh
           : has_any(function.body, "DispatchMesh") ? Stage::task
                                                    : Stage::comp;
  }
  if (attributes.contains("maxvertexcount")) {
    return Stage::geom;
  }
  if (attributes.contains("patchconstantfunc") || attributes.contains("outputcontrolpoints")) {
    return Stage::tesc;
  }
  if (attributes.contains("domain")) {
    return Stage::tese;
  }
  return has_any(function.head, "earlydepthstencil") ? std::optional(Stage::frag) : std::nullopt;
}

std::optional<Stage> stage_of_signature(const Signature& signature) {
  const auto has = [](const Semantics& semantics, std::string_view names) {
    return std::ranges::any_of(semantics, [&](const std::string& name) { return is_one_of(name, names); });
  };
  if (has(signature.outputs, "sv_target sv_depth sv_depthgreaterequal sv_depthlessequal sv_coverage sv_stencilref")) {
    return Stage::frag;
  }
  if (has(signature.outputs, "sv_position") || has(signature.inputs, "sv_vertexid")) {
    return Stage::vert;
  }
  if (has(signature.inputs, "sv_isfrontface sv_sampleindex") ||
      (has(signature.inputs, "sv_position") && signature.outputs.empty())) {
    return Stage::frag;
  }
  return std::nullopt;
}

/// `declaration` is what stands before the body's brace.
std::optional<Definition> as_function(Tokens declaration, Tokens body) {
  for (size_t index = 0; index < declaration.size() && declaration[index] != "=";) {
    if (declaration[index] == "(" && index >= 2 && declaration[index - 1].is_identifier() &&
        declaration[index - 2] != ":") {
      const size_t after = skip_brackets(declaration, index);
      const size_t length = std::max(after, index + 2) - index - 2;
      return Definition{declaration.first(index - 1), &declaration[index - 1], declaration.subspan(index + 1, length),
                        declaration.subspan(after), body};
    }
    index = declaration[index] == "[" ? skip_brackets(declaration, index) : index + 1;
  }
  return std::nullopt;
}

std::vector<Definition> find_definitions(Tokens tokens, Structures& structures) {
  std::vector<Definition> functions;
  size_t start = 0;
  for (size_t index = 0; index < tokens.size();) {
    if (tokens[index] != "{") {
      if (text_at(tokens, start) == "typedef" && tokens[index] == ";" && index == start + 3) {
        structures[tokens[start + 2].text] = semantics_in(tokens.subspan(start + 1, 1), structures);
      }
      start = tokens[index] == ";" ? index + 1 : start;
      ++index;
      continue;
    }
    const size_t end = skip_brackets(tokens, index);
    const Tokens declaration = tokens.subspan(start, index - start);
    if (is_one_of(text_at(declaration, 0), "struct typedef") && declaration.size() > 1) {
      const std::string_view name = declaration[0] == "struct" ? declaration[1].text : text_at(tokens, end);
      structures[name] = semantics_in(tokens.subspan(start + 2, end - start - 2), structures);
    } else if (const auto function = as_function(declaration, tokens.subspan(index, end - index))) {
      functions.push_back(*function);
    }
    start = index = end;
  }
  return functions;
}

}  // namespace

std::vector<HlslFunction> find_hlsl_functions(Tokens tokens) {
  Structures structures;
  const std::vector<Definition> definitions = find_definitions(tokens, structures);
  std::set<std::string_view> called;
  for (const Definition& function : definitions) {
    for (size_t index = 0; index + 1 < function.body.size(); ++index) {
      if (function.body[index + 1] == "(") {
        called.insert(function.body[index].text);
      }
    }
  }
  std::vector<HlslFunction> functions;
  for (const Definition& function : definitions) {
    const Signature signature = signature_of(function, structures);
    const auto declared_stage = stage_of_attributes(function);
    const bool is_patch_function = signature.outputs.contains("sv_tessfactor");
    const bool has_entry_signature = signature.is_complete && !is_patch_function &&
                                     !called.contains(function.name->text) &&
                                     !(signature.inputs.empty() && signature.outputs.empty());
    functions.push_back({function.name, *function.name == "main" || declared_stage || has_entry_signature,
                         declared_stage ? declared_stage : stage_of_signature(signature)});
  }
  return functions;
}

}  // namespace shadergauge
