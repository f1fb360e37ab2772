#pragma once

#include "lsp/settings.hpp"

namespace shadergauge {

/// What the command line gave. The editor's settings are laid over it.
struct ServerFlags {
  ServerSettings settings;
  ShaderSettings shader;
  fs::path config;
};

/// Serves one client on standard input and output, until it says `exit`, closes its end or dies.
/// Returns the process's exit status.
int run_language_server(const ServerFlags& flags);

}  // namespace shadergauge
