#pragma once

#include <string>

#include "system/process.hpp"

namespace shadergauge {

/// How to start one kind of worker.
struct Launch {
  std::string name;  ///< For messages: "the radv:gfx1201 compiler".
  Command command;
  /// Changes whenever the worker could answer differently: another compiler version, GPU or build of ours.
  /// Workers of one identity are interchangeable, and it is a part of every cache key.
  std::string identity;
  /// False if the compiler can change without `identity` showing it. Such answers are kept in memory only.
  bool identity_is_complete = true;
  /// The worker runs other programs. It gets a scratch folder as its TMPDIR.
  bool needs_scratch = false;
  /// For a compiler that leaks: a new worker takes over after this many requests. 0: never.
  size_t most_requests = 0;
};

}  // namespace shadergauge
