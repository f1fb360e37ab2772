#pragma once

// The private driver runtime: a copy of Mesa with its own C library, which touches nothing of the system.

#include <optional>

#include "analyzers/analyzer.hpp"

namespace shadergauge {

/// The runtime to use: the one that the user named (by flag, setting or SHADERGAUGE_RUNTIME), or else the one shipped
/// with this installation, or else the one that `runtime install` made.
std::optional<fs::path> find_runtime(const ToolPaths& tools);

/// Where `runtime install` puts it.
fs::path runtime_destination(const ToolPaths& tools);

/// Fetches Debian's Mesa, with its signatures checked, and keeps what the drivers load, with the licences.
/// An older runtime stays in use until the new one is whole. Blocks. Throws Error.
void install_runtime(const fs::path& destination);

/// The version of the Debian package that the runtime came from.
std::string runtime_version(const fs::path& runtime);

/// The folder of the system's own copy of a Mesa library. SHADERGAUGE_SYSTEM_MESA names another folder to look in.
std::optional<fs::path> find_system_mesa(std::string_view library);

}  // namespace shadergauge
