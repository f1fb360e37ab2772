#pragma once

#include "engine/evaluation.hpp"
#include "engine/live_shader.hpp"
#include "lsp/shader_view.hpp"
#include "protocol/types.hpp"
#include "system/folder_watcher.hpp"

namespace shadergauge {

/// A shader whose results are kept up to date.
struct TrackedShader {
  std::string path;
  ShaderView view;
  std::unique_ptr<LiveShader> live;
  std::set<std::string> dependencies;    ///< Real paths.
  std::set<std::string> reported_files;  ///< Those that it has diagnostics in.
  /// Files that changed during its evaluation, which may turn out to be among the dependencies.
  std::set<std::string> changed_meanwhile;
  std::map<ResultKey, Subscription> explaining;
};

struct Document {
  std::string uri;   ///< In the client's own spelling.
  std::string path;  ///< The real path. A buffer with no file gets one in the workspace's folder.
  std::string language_id;
  int version = 0;
  protocol::TextDocument text;
  bool is_dirty = false;
  std::unique_ptr<TrackedShader> shader;    ///< Null for a shadergauge.toml.
  std::unique_ptr<TrackedShader> includer;  ///< For a header that no open shader includes: one that is not open.
};

/// The open documents, and what must be evaluated again when something changes. It knows nothing of JSON.
class Workspace {
 public:
  struct Listener {
    std::function<void(const std::string& path)> on_diagnostics_changed;
    std::function<void(const std::string& path)> on_figures_changed;
  };

  Workspace(Engine& engine, ShaderSettings flags, Listener listener);

  void set_client(fs::path root, protocol::Encoding encoding);
  void set_settings(const ServerSettings& settings);
  void open(protocol::DidOpenParams params);
  /// Throws Error if the document is not open.
  void change(const protocol::DidChangeParams& params);
  void save(const std::string& uri);
  void close(const std::string& uri);
  void notice_change_on_disk(const fs::path& path);

  const Document* find(const std::string& uri) const;
  const std::map<std::string, Document>& documents() const { return documents_; }
  /// The shaders that may have something to show in a file: those of open documents, and a header's own includer.
  std::vector<const TrackedShader*> shaders_for(const std::string& path) const;
  /// How this document, or with null any file, is evaluated under the present settings.
  EvaluationRequest request_for(const Document* document) const;

  Engine& engine() const { return engine_; }
  const ServerSettings& settings() const { return settings_; }
  protocol::Encoding encoding() const { return encoding_; }
  const fs::path& root() const { return root_; }

 private:
  std::unique_ptr<TrackedShader> track(Document& document, const std::string& path);
  std::vector<TrackedShader*> all_shaders() const;
  void trigger(TrackedShader& shader, Trigger trigger);
  void trigger_dependents(const std::string& path, Trigger trigger);
  void refresh(TrackedShader& shader);
  void accept(Document& document, TrackedShader& shader, FileReport report);
  bool update_dependencies(TrackedShader& shader, const FileReport& report);
  void adopt_includer(Document& header, const std::string& includer);
  void request_explanations(TrackedShader& shader);
  void announce(TrackedShader& shader);
  void watch_folders();

  Engine& engine_;
  ShaderSettings flags_;
  Listener listener_;
  ServerSettings settings_;
  fs::path root_;
  protocol::Encoding encoding_ = protocol::Encoding::utf16;
  std::map<std::string, Document> documents_;
  std::string edited_path_;
  FolderWatcher watcher_;
  Subscription watch_timer_;
  std::set<TrackedShader*> touched_on_disk_;
  Subscription disk_timer_;
};

}  // namespace shadergauge
