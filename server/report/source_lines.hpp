#pragma once

#include "project/project.hpp"
#include "system/text.hpp"

namespace shadergauge {

/// The lines of source files, each file read once.
class SourceLines {
 public:
  explicit SourceLines(const Project& project) : project_(project) {}

  /// Without the empty one after a last line end.
  const std::vector<std::string_view>& lines(const std::string& path) {
    const auto [entry, is_new] = files_.try_emplace(path);
    File& file = entry->second;
    if (is_new) {
      file.text = project_.text_or_nothing(path);
      file.lines = split_lines(file.text);
      file.lines.resize(file.lines.size() - (file.lines.back().empty() ? 1 : 0));
    }
    return file.lines;
  }

  /// Counted from 1. Empty if there is no such line.
  std::string_view line(const std::string& path, int number) {
    const auto& all = lines(path);
    return number >= 1 && number <= std::ssize(all) ? all[static_cast<size_t>(number - 1)] : "";
  }

 private:
  struct File {
    std::string text;
    std::vector<std::string_view> lines;
  };

  const Project& project_;
  std::map<std::string, File> files_;
};

}  // namespace shadergauge
