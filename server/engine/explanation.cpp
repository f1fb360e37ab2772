#include "engine/explanation.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "system/files.hpp"
#include "system/text.hpp"

namespace shadergauge {

std::optional<int> Explanation::index_of(const std::string& file) const {
  const SourceFile* found = sources->find(file);
  return found == nullptr ? std::nullopt : std::optional(static_cast<int>(found - sources->files.data()));
}

std::string Explanation::caveat() const {
  return pressure.peak_registers == pressure.compilers_peak
             ? ""
             : fmt::format(
                   "Pressure by line is read from the code after spilling, so it is near and not exact: its "
                   "peak is {}, and the compiler's {}.",
                   pressure.peak_registers, pressure.compilers_peak);
}

std::vector<Holder> Explanation::main_holders() const {
  constexpr size_t most = 3;
  std::vector<Holder> holders;
  for (const Holder& holder : pressure.holders) {
    if (holder.at.line > 0 && holders.size() < most && holder.registers * 20 >= pressure.peak_registers) {
      holders.push_back(holder);
    }
  }
  return holders;
}

std::string Explanation::describe_line(const SourceLine& at, const std::string& reading) const {
  if (at.line == 0) {
    return "the stage's inputs and set-up";
  }
  const std::string file = location_of(at).file;
  return file == reading ? fmt::format("line {}", at.line)
                         : fmt::format("{}:{}", fs::path(file).filename().string(), at.line);
}

std::string Explanation::describe_holder(const Holder& holder, const std::string& reading, Escape escape) const {
  const std::string line = describe_line(holder.at, reading);
  const std::string place = escape == nullptr ? line : escape(line);
  return holder.variable.empty() ? fmt::format("{} from {}", holder.registers, place)
                                 : fmt::format("{} from `{}` ({})", holder.registers, holder.variable, place);
}

std::string Explanation::describe_peak(std::string_view register_word, const std::string& reading,
                                       Escape escape) const {
  std::vector<std::string> parts;
  for (const Holder& holder : main_holders()) {
    parts.push_back(describe_holder(holder, reading, escape));
  }
  return fmt::format("{} {} live here{}{}", pressure.peak_registers, register_word, parts.empty() ? "" : ": ",
                     join(parts, ", "));
}

}  // namespace shadergauge
