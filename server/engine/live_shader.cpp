#include "engine/live_shader.hpp"

namespace shadergauge {

void LiveShader::trigger(Trigger trigger, std::optional<Duration> fixed_wait) {
  ++generation_;
  is_current_ = false;
  // Even with no wait, edits that have already arrived are all applied before anything starts.
  if (trigger == Trigger::edited) {
    wait_timer_ = clock_.after(fixed_wait.value_or(wait_.value()), [this] { start(Trigger::edited); });
  } else {
    wait_timer_ = {};
    start(trigger);
  }
}

// The evaluation that this replaces ran on through the wait, so that after an edit to a comment the new one finds the
// analyzer's work done or under way.
void LiveShader::start(Trigger trigger) {
  evaluation_ = {};
  evaluation_ = callbacks_.evaluate(
      trigger, [this, trigger, generation = generation_, started = clock_.now()](FileReport report) {
        if (generation != generation_) {
          return;
        }
        // An opening includes the workers' start, which says nothing of the shader.
        if (!std::exchange(is_current_, true) && trigger == Trigger::edited) {
          wait_.record(clock_.now() - started);
        }
        if (report.is_complete()) {
          evaluation_ = {};
        }
        callbacks_.on_current(std::move(report));
      });
}

}  // namespace shadergauge
