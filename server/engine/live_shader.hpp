#pragma once

#include "engine/adaptive_delay.hpp"
#include "engine/result.hpp"

namespace shadergauge {

enum class Trigger {
  edited,     ///< Waits for more typing.
  refreshed,  ///< It was opened or saved, or something around it has changed. No wait.
};

/// Keeps one shader's results in step with its text: the debounce, and "the newest edit wins".
class LiveShader {
 public:
  using OnReport = std::function<void(FileReport)>;

  struct Callbacks {
    /// Starts an evaluation of the text as it is at that moment.
    std::function<Subscription(Trigger, OnReport)> evaluate;
    /// A report on the newest text. None comes for text that has changed since.
    OnReport on_current;
  };

  LiveShader(Clock& clock, Callbacks callbacks) : clock_(clock), callbacks_(std::move(callbacks)) {}

  /// `fixed_wait` replaces the adaptive wait after an edit.
  void trigger(Trigger trigger, std::optional<Duration> fixed_wait = std::nullopt);
  /// Whether the last report was on the newest text.
  bool is_current() const { return is_current_; }

 private:
  void start(Trigger trigger);

  Clock& clock_;
  Callbacks callbacks_;
  AdaptiveDelay wait_{std::chrono::milliseconds(50), std::chrono::milliseconds(500)};
  uint64_t generation_ = 0;
  bool is_current_ = false;
  Subscription wait_timer_;
  Subscription evaluation_;
};

}  // namespace shadergauge
