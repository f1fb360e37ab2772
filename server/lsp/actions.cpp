#include <fmt/core.h>

#include "frontend/include_search.hpp"
#include "frontend/tokens.hpp"
#include "lsp/views.hpp"
#include "system/text.hpp"

namespace shadergauge {

std::vector<protocol::CodeAction> code_actions_for(const Document& document) {
  std::vector<protocol::CodeAction> actions;
  if (!document.shader || std::ranges::none_of(document.shader->view.report().results, &Result::needs_stage)) {
    return actions;
  }
  // GLSL ES wants #version on the very first line.
  const bool follows_version = contains(document.text.line(0), "#version") && document.text.line_count() > 1;
  const std::string_view line_end = contains(document.text.text(), "\r\n") ? "\r\n" : "\n";
  for (const Stage stage : {Stage::frag, Stage::vert, Stage::comp, Stage::geom, Stage::tesc, Stage::tese, Stage::rchit,
                            Stage::rahit, Stage::rmiss}) {
    if (is_ray_tracing(stage) == contains(document.text.text(), "GL_EXT_ray_tracing")) {
      actions.push_back({fmt::format("Mark as {} shader (stage = \"{}\")", long_name_of(stage), name_of(stage)),
                         document.uri,
                         {follows_version ? 1 : 0, 0},
                         fmt::format("// shadergauge: stage = \"{}\"{}", name_of(stage), line_end)});
    }
  }
  return actions;
}

std::optional<protocol::Location> definition_for(const Workspace& workspace, const Document& document,
                                                 protocol::Position position) {
  const std::vector<Token> tokens = tokenize(document.text.line(position.line));
  const std::string_view name = !tokens.empty() && tokens.front().starts_directive ? included_name(tokens) : "";
  if (name.empty()) {
    return std::nullopt;
  }
  // A header's includes are found as the shader that includes it finds them.
  std::vector<fs::path> includers{document.path};
  if (const auto shaders = workspace.shaders_for(document.path); shaders.size() > 1) {
    includers.insert(includers.begin(), shaders.back()->path);
  }
  Project& project = workspace.engine().project();
  const ShaderSettings settings =
      project.settings_for(includers.front(), project.text_or_nothing(includers.front())).settings;
  const auto found = find_include(
      name, tokens[2] == "<" ? IncludeStyle::angle_brackets : IncludeStyle::quotes, includers,
      compile_options(settings, {}, workspace.request_for(nullptr).flags),
      [&](const fs::path& path) { return is_file(path) || project.buffers().contains(real_path(path).string()); });
  return found ? std::optional(protocol::Location{uri_for(workspace, real_path(*found).string()), {}}) : std::nullopt;
}

}  // namespace shadergauge
