#pragma once

#include "frontend/include_search.hpp"
#include "project/reading.hpp"

namespace shadergauge {

struct SnapshotRequest {
  std::string path;  ///< A real path.
  ShaderSettings flags;
  std::string variant;  ///< Only this one. Empty: all.
  Layer layer = Layer::buffers;
  Overlays overlays;
  std::string given_path;  ///< The way to it that the user took, which may lead through links.
};

struct VariantSnapshot {
  std::string name;
  CompileOptions options;
};

/// All that one evaluation reads, as it stood at one moment. Nothing later looks at a shader's files again.
struct Snapshot {
  ShaderSettings settings;  ///< With the flags over them.
  std::vector<Diagnostic> problems;
  std::vector<VariantSnapshot> variants;  ///< Those to compile.
  /// Null if the shader cannot be read, or if a problem might make it another shader.
  std::shared_ptr<const Sources> sources;
  /// The paths whose change, coming or going could change any of this.
  std::vector<std::string> places;
  /// The same for two snapshots of one request only if all this is.
  std::string identity;
};

Snapshot take_snapshot(Project& project, const SnapshotRequest& request);

}  // namespace shadergauge
