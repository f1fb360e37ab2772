#pragma once

#include "system/files.hpp"

namespace shadergauge {

/// A shader that includes the header, directly or through other headers; empty if none is found. It looks under the
/// header's folder and then under those above it, and gives up after a fixed number of files, so the size of the
/// workspace does not matter.
fs::path find_includer(const fs::path& header);

}  // namespace shadergauge
