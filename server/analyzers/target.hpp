#pragma once

#include <string>
#include <vector>

#include "analyzers/analyzer.hpp"

namespace shadergauge {

/// One compiler for one GPU.
struct Target {
  const Analyzer* analyzer = nullptr;
  std::string gpu;

  /// "radv:gfx1201".
  std::string name() const { return analyzer->compiler + ":" + gpu; }
  /// Where room is short: the GPU alone for the default compiler, else the whole name.
  std::string short_name() const;
  bool operator==(const Target&) const = default;
};

const std::vector<Analyzer>& all_analyzers();
const Analyzer* find_analyzer(std::string_view compiler);
Target default_target();

/// Takes `COMPILER:GPU`, a GPU alone or a name that people use, in any letter case.
/// Throws Error, offering the nearest valid name.
Target parse_target(std::string_view name);

}  // namespace shadergauge
