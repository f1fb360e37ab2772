#include "engine/live_shader.hpp"

namespace shadergauge {

void LiveShader::trigger(Trigger trigger, std::optional<Duration> fixed_wait) {
  ++generation_;
  is_current_ = false;
  if (trigger == Trigger::saved) {
    saved_timer_ = {};
  } else if (saved_evaluation_ && !saved_timer_) {
    saved_timer_ = clock_.after(saved_text_time, [this] { saved_evaluation_ = {}; });
  }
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
  const bool is_saved = trigger == Trigger::saved;
  evaluation_ = {};
  (is_saved ? saved_evaluation_ : evaluation_) = callbacks_.evaluate(
      trigger, [this, is_saved, generation = generation_, started = clock_.now()](FileReport report) {
        if (is_saved) {
          callbacks_.on_saved(report);
        }
        if (report.is_complete()) {
          (is_saved ? saved_evaluation_ : evaluation_) = {};
        }
        if (generation != generation_) {
          return;
        }
        // An opening includes the workers' start, which says nothing of the shader.
        if (!std::exchange(is_current_, true) && !is_saved) {
          wait_.record(clock_.now() - started);
        }
        callbacks_.on_current(std::move(report));
      });
}

}  // namespace shadergauge
