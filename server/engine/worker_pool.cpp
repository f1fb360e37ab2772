#include "engine/worker_pool.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "system/channel.hpp"
#include "system/error.hpp"
#include "system/limits.hpp"
#include "system/scratch.hpp"
#include "system/text.hpp"

namespace shadergauge {
namespace {

using namespace std::chrono_literals;

Command with_scratch(Command command, const ScratchFolder* scratch) {
  if (scratch != nullptr) {
    command.environment.push_back("TMPDIR=" + scratch->path().string());
  }
  return command;
}

}  // namespace

struct WorkerPool::Worker {
  Worker(EventLoop& loop, const Launch& launch)
      : name(launch.name),
        identity(launch.identity),
        scratch(launch.needs_scratch ? std::make_unique<ScratchFolder>(temporary_folder()) : nullptr),
        process(with_scratch(launch.command, scratch.get())),
        channel(loop, process.channel()),
        output(loop, process.output()) {}

  std::string name;
  std::string identity;
  std::unique_ptr<ScratchFolder> scratch;  // Declared before the process, so that it is removed after the kill.
  WorkerProcess process;
  Stream channel;
  Stream output;

  uint64_t request = 0;  ///< 0 while idle.
  std::function<void(Reply)> on_reply;
  TimePoint started;
  Subscription timer;  ///< The time limit, or the end of the idle time.
  std::string received;
  std::string last_output;
  size_t output_bytes = 0;
};

WorkerPool::WorkerPool(EventLoop& loop) : loop_(loop) {}

WorkerPool::~WorkerPool() = default;

WorkerPool::Worker& WorkerPool::acquire(const Launch& launch) {
  for (auto worker = workers_.begin(); worker != workers_.end();) {
    if ((*worker)->request != 0 || (*worker)->identity != launch.identity) {
      ++worker;
    } else if ((*worker)->process.is_ended_or_stopped()) {
      worker = workers_.erase(worker);
    } else {
      return **worker;
    }
  }
  if (!std::exchange(has_swept_, true)) {
    sweep_scratch_folders(temporary_folder());
  }
  Worker& worker = *workers_.emplace_back(std::make_unique<Worker>(loop_, launch));
  worker.channel.read([this, &worker](std::string_view bytes) { receive(worker, bytes); },
                      [this, &worker] { notice_end(worker); });
  worker.output.read([this, &worker](std::string_view bytes) { keep_output(worker, bytes); }, [] {});
  return worker;
}

Subscription WorkerPool::run(const Launch& launch, const std::string& request, std::function<void(Reply)> on_reply) {
  Worker* worker = nullptr;
  try {
    worker = &acquire(launch);
  } catch (const Error& error) {
    return loop_.after({}, [on_reply, reason = std::string(error.what())] { on_reply({.failure = reason}); });
  }
  worker->request = ++requests_;
  worker->on_reply = std::move(on_reply);
  worker->started = loop_.now();
  worker->last_output.clear();
  worker->output_bytes = 0;
  worker->timer = loop_.after(limits_.request_time, [this, worker, limit = limits_.request_time] {
    fail(*worker, fmt::format("did not finish within the time limit of {} s and was stopped",
                              std::chrono::duration<double>(limit).count()));
  });
  worker->channel.write(frame_for_channel(request));
  return Subscription([this, number = requests_] {
    workers_.remove_if([number](const auto& candidate) { return candidate->request == number; });
  });
}

void WorkerPool::receive(Worker& worker, std::string_view bytes) {
  worker.received += bytes;
  std::optional<std::string_view> payload;
  try {
    payload = payload_of_frame(worker.received);
  } catch (const Error& error) {
    fail(worker, error.what());
    return;
  }
  if (worker.request == 0) {
    remove(worker);
  } else if (payload) {
    Reply reply{.bytes = std::string(*payload), .elapsed = loop_.now() - worker.started};
    const auto on_reply = std::move(worker.on_reply);
    rest(worker, reply.elapsed);
    on_reply(std::move(reply));
  }
}

void WorkerPool::keep_output(Worker& worker, std::string_view bytes) {
  constexpr size_t kept_bytes = 400;
  worker.last_output += bytes.substr(bytes.size() - std::min(bytes.size(), kept_bytes));
  worker.last_output.erase(0, worker.last_output.size() - std::min(worker.last_output.size(), kept_bytes));
  worker.output_bytes += bytes.size();
  if (worker.output_bytes > limits::child_output_bytes) {
    fail(worker,
         fmt::format("printed more than {} MiB and was stopped", limits::child_output_bytes / limits::mebibyte));
  }
}

void WorkerPool::notice_end(Worker& worker) {
  if (worker.request == 0) {
    remove(worker);
    return;
  }
  // Its last words, and its exit status, come just after its channel closes.
  worker.timer = loop_.after(20ms, [this, &worker] {
    const std::string said = printable(decode_text(split_lines(trim(worker.last_output)).back()));
    fail(worker, fmt::format("crashed on this shader: it {}{}{}", worker.process.end().describe(),
                             said.empty() ? "" : ". Its last words: ", said));
  });
}

void WorkerPool::rest(Worker& worker, Duration worked_for) {
  // A compiler keeps the memory of its largest shader. After a long job, a new start costs little by comparison.
  if (worked_for > 2s) {
    remove(worker);
    return;
  }
  worker.request = 0;
  worker.received = std::string();
  worker.timer = loop_.after(limits_.idle_time, [this, &worker] { remove(worker); });
  workers_.splice(workers_.begin(), workers_, std::ranges::find(workers_, &worker, &std::unique_ptr<Worker>::get));
  size_t idle = 0;
  workers_.remove_if([&](const auto& other) { return other->request == 0 && ++idle > limits_.idle_workers; });
}

void WorkerPool::fail(Worker& worker, const std::string& what_happened) {
  Reply reply{.failure = worker.name + " " + what_happened, .elapsed = loop_.now() - worker.started};
  const auto on_reply = worker.request == 0 ? nullptr : std::move(worker.on_reply);
  remove(worker);
  if (on_reply) {
    on_reply(std::move(reply));
  }
}

void WorkerPool::remove(const Worker& worker) {
  workers_.remove_if([address = &worker](const auto& candidate) { return candidate.get() == address; });
}

}  // namespace shadergauge
