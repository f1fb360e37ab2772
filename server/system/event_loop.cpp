#include "system/event_loop.hpp"

#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <asio/executor_work_guard.hpp>
#include <asio/io_context.hpp>
#include <asio/posix/stream_descriptor.hpp>
#include <asio/post.hpp>
#include <asio/signal_set.hpp>
#include <asio/steady_timer.hpp>
#include <asio/write.hpp>
#include <csignal>

namespace shadergauge {
namespace {

/// Keeps `owned` alive for as long as the subscription. Handlers hold it weakly, so they see a cancellation even when
/// asio has already queued them.
Subscription owning(std::shared_ptr<void> owned) {
  return Subscription::owning(std::move(owned));
}

}  // namespace

struct EventLoop::State {
  asio::io_context context{1};
  asio::executor_work_guard<asio::io_context::executor_type> keep_running{context.get_executor()};
};

EventLoop::EventLoop() : state_(std::make_unique<State>()) {
  // A reader that has gone, or a file past the user's size limit, must be a failed write and not the end of us.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
}

EventLoop::~EventLoop() = default;

void EventLoop::run() {
  state_->context.restart();
  state_->context.run();
}

void EventLoop::stop() {
  state_->context.stop();
}

TimePoint EventLoop::now() const {
  return std::chrono::steady_clock::now();
}

Subscription EventLoop::after(Duration delay, std::function<void()> callback) {
  auto timer = std::make_shared<asio::steady_timer>(state_->context, delay);
  auto fire = [alive = std::weak_ptr(timer), callback = std::move(callback)](asio::error_code = {}) {
    if (!alive.expired()) {
      callback();
    }
  };
  if (delay <= Duration::zero()) {
    asio::post(state_->context, std::move(fire));
  } else {
    timer->async_wait(std::move(fire));
  }
  return owning(timer);
}

Subscription EventLoop::on_interrupt(std::function<void(int)> callback) {
  auto signals = std::make_shared<asio::signal_set>(state_->context, SIGINT, SIGTERM, SIGHUP);
  signals->async_wait([alive = std::weak_ptr(signals), callback = std::move(callback)](asio::error_code, int number) {
    if (!alive.expired()) {
      callback(number);
    }
  });
  return owning(signals);
}

Subscription EventLoop::on_process_exit(int process_id, std::function<void()> callback) {
  const auto descriptor = static_cast<int>(syscall(SYS_pidfd_open, process_id, 0));
  if (descriptor < 0) {
    return {};
  }
  auto process = std::make_shared<asio::posix::stream_descriptor>(state_->context, descriptor);
  process->async_wait(asio::posix::stream_descriptor::wait_read,
                      [alive = std::weak_ptr(process), callback = std::move(callback)](asio::error_code error) {
                        if (!error && !alive.expired()) {
                          callback();
                        }
                      });
  return owning(process);
}

struct Stream::State : std::enable_shared_from_this<State> {
  State(asio::io_context& context, int number) : descriptor(context, number) {}

  void read_more() {
    descriptor.async_read_some(asio::buffer(input), [self = shared_from_this()](asio::error_code error, size_t size) {
      if (!self->descriptor.is_open()) {
        return;
      }
      if (error) {
        self->on_end();
        return;
      }
      self->on_data({self->input.data(), size});
      if (self->descriptor.is_open()) {
        self->read_more();
      }
    });
  }

  void write_more() {
    writing = std::exchange(queued, {});
    asio::async_write(descriptor, asio::buffer(writing), [self = shared_from_this()](asio::error_code, size_t) {
      if (!self->descriptor.is_open()) {
        return;
      }
      self->writing = {};
      if (!self->queued.empty()) {
        self->write_more();
      } else if (self->on_drained) {
        self->on_drained();
      }
    });
  }

  asio::posix::stream_descriptor descriptor;
  std::array<char, 65536> input{};
  std::string writing;
  std::string queued;
  std::function<void(std::string_view)> on_data;
  std::function<void()> on_end;
  std::function<void()> on_drained;
};

Stream::Stream(EventLoop& loop, int descriptor) : state_(std::make_shared<State>(loop.state_->context, descriptor)) {}

Stream::~Stream() {
  asio::error_code ignored;
  state_->descriptor.close(ignored);
}

void Stream::read(std::function<void(std::string_view)> on_data, std::function<void()> on_end) {
  state_->on_data = std::move(on_data);
  state_->on_end = std::move(on_end);
  state_->read_more();
}

void Stream::write(std::string_view bytes) {
  state_->queued += bytes;
  if (state_->writing.empty() && !state_->queued.empty()) {
    state_->write_more();
  }
}

size_t Stream::unwritten_bytes() const {
  return state_->writing.size() + state_->queued.size();
}

void Stream::on_drained(std::function<void()> callback) {
  state_->on_drained = std::move(callback);
}

}  // namespace shadergauge
