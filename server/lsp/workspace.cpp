#include "lsp/workspace.hpp"

#include "engine/explain.hpp"
#include "protocol/uri.hpp"
#include "system/error.hpp"
#include "system/text.hpp"

namespace shadergauge {
namespace {

using namespace std::chrono_literals;

/// An editor saves, and git checks out, in several steps.
constexpr Duration disk_settling_time = 40ms;

bool is_header(const TrackedShader& shader) {
  const std::vector<Result>& results = shader.view.report().results;
  return !results.empty() && results.front().status == Status::skipped;
}

/// Some editors leave a byte-order mark in the text. A space keeps the columns after it.
std::string text_to_compile(const Document& document) {
  const std::string& text = document.text.text();
  return text.starts_with("\uFEFF") ? " " + text.substr(3) : text;
}

}  // namespace

Workspace::Workspace(Engine& engine, ShaderSettings flags, Listener listener)
    : engine_(engine),
      flags_(std::move(flags)),
      listener_(std::move(listener)),
      watcher_(engine.loop(), [this](const fs::path& path) { notice_change_on_disk(path); }) {}

void Workspace::set_client(fs::path root, protocol::Encoding encoding) {
  root_ = std::move(root);
  encoding_ = encoding;
}

void Workspace::set_settings(const ServerSettings& settings) {
  if (settings == settings_) {
    return;
  }
  settings_ = settings;
  engine_.configure(settings.engine);
  for (TrackedShader* shader : all_shaders()) {
    refresh(*shader);
  }
}

const Document* Workspace::find(const std::string& uri) const {
  const auto found = documents_.find(uri);
  return found == documents_.end() ? nullptr : &found->second;
}

std::vector<TrackedShader*> Workspace::all_shaders() const {
  std::vector<TrackedShader*> shaders;
  for (const auto& [uri, document] : documents_) {
    for (TrackedShader* shader : {document.shader.get(), document.includer.get()}) {
      if (shader != nullptr) {
        shaders.push_back(shader);
      }
    }
  }
  return shaders;
}

std::vector<const TrackedShader*> Workspace::shaders_for(const std::string& path) const {
  std::vector<const TrackedShader*> shaders;
  for (const auto& [uri, document] : documents_) {
    const TrackedShader* shader = document.shader.get();
    if (shader != nullptr &&
        (document.path == path || shader->dependencies.contains(path) || shader->reported_files.contains(path))) {
      shaders.insert(document.path == path ? shaders.begin() : shaders.end(), shader);
    }
    if (document.includer && document.path == path) {
      shaders.push_back(document.includer.get());
    }
  }
  return shaders;
}

EvaluationRequest Workspace::request_for(const Document* document) const {
  EvaluationRequest request{{.flags = flags_, .variant = settings_.variant}};
  overlay(request.file.flags, {.targets = settings_.targets});
  if (document != nullptr) {
    request.file.path = document->path;
    request.file.overlays = {{document->path, text_to_compile(*document)}};  // It may be open under two URIs.
    request.language_id = document->language_id;
    request.urgency = document->path == edited_path_ ? Urgency::editing : Urgency::open;
    request.explaining = settings_.pressure ? Explaining::on_request : Explaining::never;
  }
  return request;
}

std::unique_ptr<TrackedShader> Workspace::track(Document& document, const std::string& path) {
  auto tracked = std::make_unique<TrackedShader>(TrackedShader{path});
  TrackedShader& shader = *tracked;
  const auto start = [this, &document, &shader](Trigger trigger, LiveShader::OnReport on_report) {
    EvaluationRequest request = request_for(&document);
    request.pace = trigger == Trigger::edited && !settings_.debounce_ms ? Pace::while_typing : Pace::at_once;
    request.headers = trigger == Trigger::saved && shader.path == document.path ? HeaderHandling::find_includer
                                                                                : HeaderHandling::skip;
    if (shader.path != document.path) {
      request.file.path = shader.path;
      request.language_id.clear();
    }
    shader.changed_meanwhile.clear();
    return evaluate(engine_, std::move(request), std::move(on_report));
  };
  shader.live = std::make_unique<LiveShader>(
      engine_.loop(),
      LiveShader::Callbacks{
          start, [this, &document, &shader](FileReport report) { accept(document, shader, std::move(report)); },
          [&shader](const FileReport& report) { shader.view.accept_saved(report); }});
  trigger(shader, Trigger::saved);
  return tracked;
}

void Workspace::open(protocol::DidOpenParams params) {
  close(params.uri);
  const auto file = protocol::path_of_uri(params.uri);
  const fs::path path = file ? real_path(*file) : root_ / replace_all(protocol::percent_decode(params.uri), "/", "_");
  Document& document =
      documents_
          .emplace(
              params.uri,
              Document{
                  params.uri, path.string(), params.language_id, params.version, {std::move(params.text), encoding_}})
          .first->second;
  const bool differs_from_disk = engine_.project().text_or_nothing(path) != document.text.text();
  engine_.project().set_buffer(document.path, text_to_compile(document));
  if (differs_from_disk) {
    trigger_dependents(document.path, Trigger::saved);
  }
  if (lower_case(path.extension().string()) == ".toml") {
    listener_.on_diagnostics_changed(document.path);
  } else {
    document.shader = track(document, document.path);
  }
}

void Workspace::change(const protocol::DidChangeParams& params) {
  const auto found = documents_.find(params.uri);
  if (found == documents_.end()) {
    throw Error(params.uri + " is not open");
  }
  Document& document = found->second;
  for (const protocol::ContentChange& change : params.changes) {
    const protocol::LineShift shift = document.text.replace(change.range, change.text);
    for (TrackedShader* shader : all_shaders()) {
      shader->view.shift_lines(document.path, shift);
    }
  }
  document.version = params.version;
  document.is_dirty = true;
  edited_path_ = document.path;
  engine_.project().set_buffer(document.path, text_to_compile(document));
  if (document.shader) {
    trigger(*document.shader, Trigger::edited);
  }
  trigger_dependents(document.path, Trigger::edited);
  if (!document.shader) {
    listener_.on_diagnostics_changed(document.path);
  }
}

void Workspace::save(const std::string& uri) {
  const auto found = documents_.find(uri);
  if (found == documents_.end()) {
    return;
  }
  Document& document = found->second;
  document.is_dirty = false;
  if (document.shader) {
    trigger(*document.shader, Trigger::saved);
  }
  trigger_dependents(document.path, Trigger::saved);
}

void Workspace::close(const std::string& uri) {
  const auto closed = documents_.extract(uri);
  if (!closed) {
    return;
  }
  const Document& document = closed.mapped();
  touched_on_disk_.erase(document.shader.get());
  touched_on_disk_.erase(document.includer.get());
  engine_.project().drop_buffer(document.path);
  if (engine_.project().text_or_nothing(document.path) != document.text.text()) {
    trigger_dependents(document.path, Trigger::saved);
  }
  for (auto& [other_uri, other] : documents_) {
    if (other.path == document.path) {  // The same file under another URI.
      engine_.project().set_buffer(other.path, text_to_compile(other));
    } else if (document.shader && document.shader->dependencies.contains(other.path) && other.shader &&
               is_header(*other.shader)) {
      trigger(*other.shader, Trigger::saved);  // It needs another includer.
    }
  }
  for (const std::string& file : document.shader ? document.shader->reported_files : std::set<std::string>()) {
    if (file != document.path) {
      listener_.on_diagnostics_changed(file);
    }
  }
  watch_folders();
}

void Workspace::trigger(TrackedShader& shader, Trigger trigger) {
  std::optional<Duration> wait;
  if (settings_.debounce_ms) {
    wait = std::chrono::duration_cast<Duration>(std::chrono::duration<double, std::milli>(*settings_.debounce_ms));
  }
  shader.explaining.clear();
  shader.live->trigger(trigger, wait);
}

// What changes around a shader counts as a save only if the shader's own text is saved.
void Workspace::refresh(TrackedShader& shader) {
  const bool is_dirty = std::ranges::any_of(documents_, [&](const auto& entry) {
    return entry.second.is_dirty &&
           (entry.second.path == shader.path || shader.dependencies.contains(entry.second.path));
  });
  trigger(shader, is_dirty ? Trigger::refreshed : Trigger::saved);
}

void Workspace::trigger_dependents(const std::string& path, Trigger trigger) {
  for (TrackedShader* shader : all_shaders()) {
    if (shader->path == path) {
      continue;
    }
    if (!shader->dependencies.contains(path)) {
      if (!shader->live->is_current()) {
        shader->changed_meanwhile.insert(path);
      }
    } else if (trigger == Trigger::edited) {
      this->trigger(*shader, trigger);
    } else {
      refresh(*shader);
    }
  }
}

void Workspace::notice_change_on_disk(const fs::path& path) {
  const std::string name = path.string();
  if (engine_.project().buffers().contains(name)) {
    return;
  }
  const std::string as_folder = (path / "").string();
  for (TrackedShader* shader : all_shaders()) {
    const auto inside = shader->dependencies.lower_bound(as_folder);
    if (shader->path == name || shader->dependencies.contains(name) ||
        (inside != shader->dependencies.end() && inside->starts_with(as_folder))) {
      touched_on_disk_.insert(shader);
    }
  }
  if (!touched_on_disk_.empty() && !disk_timer_) {
    disk_timer_ = engine_.loop().after(disk_settling_time, [this] {
      disk_timer_ = {};
      watch_folders();
      for (TrackedShader* shader : std::exchange(touched_on_disk_, {})) {
        refresh(*shader);
      }
    });
  }
}

/// Returns whether the report is stale after all, because one of them changed while it was being made.
bool Workspace::update_dependencies(TrackedShader& shader, const FileReport& report) {
  if (shader.dependencies.empty() || report.dependencies != shader.view.report().dependencies) {
    shader.dependencies.clear();
    for (const std::string& dependency : report.dependencies) {
      shader.dependencies.insert(real_path(dependency).string());
    }
    watch_folders();
  }
  return std::ranges::any_of(std::exchange(shader.changed_meanwhile, {}),
                             [&](const std::string& path) { return shader.dependencies.contains(path); });
}

void Workspace::accept(Document& document, TrackedShader& shader, FileReport report) {
  if (update_dependencies(shader, report)) {
    refresh(shader);
    return;
  }
  const std::string includer = report.includer;
  shader.view.accept(std::move(report));
  if (&shader == document.shader.get()) {
    adopt_includer(document, includer);
  }
  announce(shader);
  request_explanations(shader);
}

void Workspace::adopt_includer(Document& header, const std::string& includer) {
  const bool an_open_shader_includes_it =
      is_header(*header.shader) && std::ranges::any_of(documents_, [&](const auto& entry) {
        const auto& other = entry.second.shader;
        return other && !is_header(*other) && other->dependencies.contains(header.path);
      });
  const bool needs_none = !is_header(*header.shader) || an_open_shader_includes_it;
  if (needs_none || (!includer.empty() && (!header.includer || header.includer->path != includer))) {
    touched_on_disk_.erase(header.includer.get());
    header.includer = needs_none ? nullptr : track(header, includer);
  }
}

void Workspace::announce(TrackedShader& shader) {
  std::set<std::string> files = std::exchange(shader.reported_files, {shader.path});
  for (const Result& result : shader.view.report().results) {
    for (const Diagnostic& problem : result.problems) {
      shader.reported_files.insert(problem.location.file);
    }
  }
  files.insert(shader.reported_files.begin(), shader.reported_files.end());
  // An open header's diagnostics wait until the shaders that include it are up to date.
  for (const std::string& dependency : shader.dependencies) {
    if (engine_.project().buffers().contains(dependency)) {
      files.insert(dependency);
    }
  }
  for (const std::string& file : files) {
    listener_.on_diagnostics_changed(file);
    listener_.on_figures_changed(file);
  }
}

void Workspace::request_explanations(TrackedShader& shader) {
  for (const ShownEntry& entry : settings_.pressure ? shader.view.entries() : std::vector<ShownEntry>()) {
    for (const Shown* shown : entry.all) {
      const Result& result = shown->result;
      if (shown->is_out_of_date || !(&result == entry.explained() || wants_explanation(result))) {
        continue;
      }
      const Urgency urgency = shader.path == edited_path_ ? Urgency::editing : Urgency::open;
      shader.explaining[result.key()] = request_explanation(
          engine_, result, Detail::pressure, urgency,
          [this, &shader, key = result.key(), has_warning = wants_explanation(result)](const auto& explanation) {
            shader.view.set_explanation(key, explanation);
            if (has_warning) {
              listener_.on_diagnostics_changed(shader.path);
            }
            for (const SourceFile& file : explanation->sources->files) {
              listener_.on_figures_changed(file.path);
            }
          });
    }
  }
}

void Workspace::watch_folders() {
  if (watch_timer_) {
    return;
  }
  watch_timer_ = engine_.loop().after({}, [this] {
    watch_timer_ = {};
    std::set<std::string_view> names;
    for (const TrackedShader* shader : all_shaders()) {
      for (const std::string_view dependency : shader->dependencies) {
        names.insert(dependency.substr(0, dependency.rfind('/') + 1));
      }
    }
    watcher_.watch({names.begin(), names.end()});
  });
}

}  // namespace shadergauge
