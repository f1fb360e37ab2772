#include "system/folder_watcher.hpp"

#include <sys/inotify.h>

#include <cstring>

namespace shadergauge {

FolderWatcher::FolderWatcher(EventLoop& loop, std::function<void(const fs::path&)> on_change)
    : descriptor_(inotify_init1(IN_CLOEXEC)), on_change_(std::move(on_change)) {
  if (descriptor_ >= 0) {
    events_ = std::make_unique<Stream>(loop, descriptor_);
    events_->read([this](std::string_view bytes) { read_events(bytes); }, [] {});
  }
}

bool FolderWatcher::watch(const std::set<fs::path>& folders) {
  constexpr uint32_t events = IN_CLOSE_WRITE | IN_ATTRIB | IN_CREATE | IN_DELETE | IN_MOVE | IN_ONLYDIR;
  std::map<int, fs::path> watched;
  bool has_all = descriptor_ >= 0;
  for (fs::path folder : folders) {
    while (folder.has_relative_path() && !is_folder(folder)) {
      folder = folder.parent_path();
    }
    if (const int watch = inotify_add_watch(descriptor_, folder.c_str(), events); watch >= 0) {
      watched[watch] = std::move(folder);
    } else if (errno == ENOSPC) {
      has_all = false;
    }
  }
  for (const auto& [watch, folder] : folders_) {
    if (!watched.contains(watch)) {
      inotify_rm_watch(descriptor_, watch);
    }
  }
  folders_ = std::move(watched);
  return has_all;
}

// The kernel never splits an event between two reads.
void FolderWatcher::read_events(std::string_view bytes) {
  while (bytes.size() >= sizeof(inotify_event)) {
    inotify_event event{};
    std::memcpy(&event, bytes.data(), sizeof event);
    const std::string_view name = bytes.substr(sizeof event, event.len);
    bytes.remove_prefix(sizeof event + name.size());
    if ((event.mask & IN_Q_OVERFLOW) != 0) {
      on_change_("/");
    } else if (const auto folder = folders_.find(event.wd); folder != folders_.end() && !name.empty()) {
      on_change_(folder->second / name.substr(0, name.find('\0')));
    }
  }
}

}  // namespace shadergauge
