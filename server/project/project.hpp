#pragma once

#include <map>
#include <memory>

#include "project/baseline.hpp"
#include "project/config.hpp"

namespace shadergauge {

/// Everything that the project says of one shader.
struct ResolvedSettings {
  ShaderSettings settings;
  ConfigProblems problems;
  std::shared_ptr<const Config> config;   ///< Null if there is none.
  std::vector<std::string> config_paths;  ///< Each place where one was looked for.
};

struct LoadedBaseline {
  std::string stamp;
  std::shared_ptr<const Baseline> baseline;
  std::string failure;  ///< Why there is none.
};

/// The user's files: open buffers over the disk, and the configuration that applies to each.
class Project {
 public:
  /// Makes one file the configuration of every shader, in place of the nearest.
  void force_config(fs::path path) { forced_config_ = std::move(path); }

  /// Paths are real paths.
  void set_buffer(const std::string& path, std::string text) { buffers_[path] = std::move(text); }
  void drop_buffer(const std::string& path) { buffers_.erase(path); }
  const std::map<std::string, std::string>& buffers() const { return buffers_; }

  /// Decoded text. Throws Error.
  std::string read_text(const fs::path& path, size_t limit) const;
  /// The same, or empty.
  std::string text_or_nothing(const fs::path& path) const;

  /// The disk is asked each time, so a new or changed file is seen at once. Only the parsing is remembered.
  std::shared_ptr<const Config> config_for_folder(const fs::path& folder, std::vector<std::string>* tried = nullptr);
  ResolvedSettings settings_for(const fs::path& shader, std::string_view text);
  /// It is read again when it has changed.
  const LoadedBaseline& baseline_at(const fs::path& path);

 private:
  struct Parsed {
    std::string text;
    std::shared_ptr<const Config> config;
  };

  std::shared_ptr<const Config> load(const fs::path& path);

  fs::path forced_config_;
  std::map<std::string, std::string> buffers_;
  std::map<fs::path, Parsed> parsed_;
  std::map<fs::path, LoadedBaseline> baselines_;
};

}  // namespace shadergauge
