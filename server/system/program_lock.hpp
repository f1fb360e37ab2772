#pragma once

#include "system/files.hpp"
#include "system/subscription.hpp"

namespace shadergauge {

enum class Sharing { shared, alone };

/// Waits for a turn to run a program, among all the workers on this machine, and holds it while the subscription lives.
/// The lock is on the program's own file, so nothing is left behind. Where the file system has no locks, it is free.
Subscription lock_program(const fs::path& program, Sharing sharing);

}  // namespace shadergauge
