#include "project/project.hpp"

#include "project/glob.hpp"
#include "system/error.hpp"
#include "system/limits.hpp"
#include "system/text.hpp"

namespace shadergauge {

std::string Project::read_text(const fs::path& path, size_t limit) const {
  const auto buffer = buffers_.empty() ? buffers_.end() : buffers_.find(real_path(path).string());
  return buffer != buffers_.end() ? buffer->second : decode_text(read_file(path, limit));
}

std::string Project::text_or_nothing(const fs::path& path) const try {
  return read_text(path, limits::source_bytes);
} catch (const Error&) {
  return "";
}

std::shared_ptr<const Config> Project::load(const fs::path& path) try {
  std::string text = read_text(path, limits::config_bytes);
  Parsed& parsed = parsed_[path];
  // A problem can be about the disk, such as a missing folder, and go away with no change to the text.
  if (!parsed.config || parsed.text != text || !parsed.config->problems.diagnostics.empty()) {
    parsed.config = std::make_shared<const Config>(parse_config(path, text));
    parsed.text = std::move(text);
  }
  return parsed.config;
} catch (const Error& error) {
  const Diagnostic problem{{path.string()}, Severity::error, DiagnosticCode::config, error.what()};
  return std::make_shared<const Config>(Config{.path = path, .problems = {{problem}, true}});
}

std::shared_ptr<const Config> Project::config_for_folder(const fs::path& folder, std::vector<std::string>* tried) {
  for (fs::path above = folder;; above = above.parent_path()) {
    const fs::path path = forced_config_.empty() ? above / config_file_name : forced_config_;
    if (tried != nullptr) {
      tried->push_back(path.string());
    }
    std::error_code ignored;
    if (!forced_config_.empty() || buffers_.contains(path.string()) || fs::exists(path, ignored)) {
      return load(path);
    }
    if (!above.has_relative_path()) {
      return nullptr;
    }
  }
}

const LoadedBaseline& Project::baseline_at(const fs::path& path) {
  LoadedBaseline& loaded = baselines_[path];
  if (const std::string stamp = file_stamp(path); stamp.empty() || stamp != loaded.stamp) {
    try {
      loaded = {stamp, std::make_shared<const Baseline>(read_baseline(path))};
    } catch (const Error& error) {
      loaded = {stamp, nullptr, error.what()};
    }
  }
  return loaded;
}

ResolvedSettings Project::settings_for(const fs::path& shader, std::string_view text) {
  ResolvedSettings resolved;
  resolved.config = config_for_folder(shader.parent_path(), &resolved.config_paths);
  if (const auto& config = resolved.config) {
    resolved.settings = config->settings;
    resolved.problems = config->problems;
    const std::string name = relative_name(shader, config->path.parent_path());
    for (const ShaderBlock& block : config->blocks) {
      if (matches_any_glob(block.files, name)) {
        overlay(resolved.settings, block.settings);
      }
    }
  }
  apply_comments(shader, text, resolved.settings, resolved.problems);
  return resolved;
}

}  // namespace shadergauge
