#pragma once

// The channel between the server and a worker: one request, then one reply, each a length and that many bytes.

#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace shadergauge {

std::string frame_for_channel(std::string_view payload);

/// The payload, once `received` holds a whole frame. Throws Error if it holds anything else.
std::optional<std::string_view> payload_of_frame(std::string_view received);

/// The main loop of a worker: answers requests until the server closes the channel. Returns the exit status.
int serve_requests(const std::function<std::string(std::string_view)>& answer);

}  // namespace shadergauge
