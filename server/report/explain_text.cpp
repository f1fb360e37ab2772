#include "report/explain_text.hpp"

#include <fmt/core.h>

#include "cost/wording.hpp"
#include "report/source_lines.hpp"
#include "report/summary.hpp"
#include "report/table.hpp"

namespace shadergauge {
namespace {

constexpr int bar_width = 16;

std::string bar(int live, int peak, bool colour) {
  constexpr std::array<std::string_view, 9> eighths{" ", "▏", "▎", "▍", "▌", "▋", "▊", "▉", "█"};
  const int length = peak == 0 ? 0 : (live * bar_width * 8 + peak - 1) / peak;
  std::string cells;
  for (int cell = 0; cell < bar_width; ++cell) {
    cells += eighths.at(static_cast<size_t>(std::clamp(length - cell * 8, 0, 8)));
  }
  return paint(cells, live * 10 >= peak * 9 ? Colour::red : live * 2 >= peak ? Colour::yellow : Colour::green, colour);
}

std::string source_row(int number, std::string_view source, const LinePressure* line, const Result& result,
                       bool colour) {
  const std::string text = printable(replace_all(std::string(source), "\t", "    "));
  if (line == nullptr) {
    return paint(fmt::format("{:>5} {:{}} │{}{}", number, "", 12 + bar_width, text.empty() ? "" : " ", text),
                 Colour::dim, colour) +
           "\n";
  }
  const Pressure& pressure = result.explanation->pressure;
  std::string mark = line->at == pressure.peak_at ? "  ◀ peak" : "";
  mark += line->spills > 0 ? fmt::format("  ◀ spills {} {}", line->spills, result.register_word()) : "";
  return fmt::format("{:>5} {:>6} {:>4} {} │ {}{}\n", number, line->instructions, line->live_registers,
                     bar(line->live_registers, pressure.peak_registers, colour), text,
                     mark.empty() ? "" : paint(mark, Colour::red, colour));
}

/// The shader whole, and of an included file the lines that made code.
std::string annotated_source(const Result& result, SourceLines& sources, const fs::path& base, bool colour) {
  const Explanation& explanation = *result.explanation;
  std::map<int, std::map<int, const LinePressure*>> by_file{{0, {}}};
  for (const LinePressure& line : explanation.pressure.lines) {
    by_file[line.at.file][line.at.line] = &line;
  }
  std::string text;
  for (const auto& [file, lines] : by_file) {
    const std::string path = explanation.location_of({file, 1}).file;
    const std::string heading =
        fmt::format(" line  instr live {:{}} │ {}", "", bar_width, printable(relative_name(path, base)));
    text += fmt::format("\n{}\n", paint(heading, Colour::bold, colour));
    int number = 0;
    for (const std::string_view source : sources.lines(path)) {
      const auto found = lines.find(++number);
      if (file == 0 || found != lines.end()) {
        text += source_row(number, source, found == lines.end() ? nullptr : found->second, result, colour);
      }
    }
  }
  return text;
}

std::string peak_text(const Result& result, bool colour) {
  constexpr size_t most_holders = 6;
  const Explanation& explanation = *result.explanation;
  const Pressure& pressure = explanation.pressure;
  const std::string heading = fmt::format("Peak: {} {} live at {}", pressure.peak_registers, result.register_word(),
                                          explanation.describe_line(pressure.peak_at, result.at.file));
  std::string text = fmt::format("\n{}\n", paint(printable(heading), Colour::bold, colour));
  int rest = pressure.peak_registers;
  for (size_t index = 0; index < std::min(pressure.holders.size(), most_holders); ++index) {
    text += fmt::format("  {}\n", printable(explanation.describe_holder(pressure.holders[index], result.at.file)));
    rest -= pressure.holders[index].registers;
  }
  return rest > 0 ? text + fmt::format("  {} from other lines\n", rest) : text;
}

}  // namespace

std::string explain_text(const std::vector<Result>& results, const Project& project, const fs::path& base,
                         bool colour) {
  SourceLines sources(project);
  std::vector<std::string> sections;
  for (const Result& result : results) {
    if (!result.has_figures()) {
      continue;
    }
    std::string text = fmt::format(
        "{} on {} ({})\n{}\n", paint(printable(unit_name(result, base)), Colour::bold, colour), result.target.name(),
        printable(result.analysis.compiler), summarize(result.metrics(), result.register_word()));
    text += result.explanation->is_available()
                ? annotated_source(result, sources, base, colour) + peak_text(result, colour)
                : printable(result.explanation->unavailable) + "\n";
    if (const std::string occupancy = describe_occupancy(result.metrics(), result.register_word());
        !occupancy.empty()) {
      text += fmt::format("Occupancy: {}.\n", occupancy);
    }
    if (result.metrics().limited_by > Limiter::none) {
      text += paint(occupancy_caution, Colour::dim, colour) + "\n";
    }
    sections.push_back(std::move(text));
  }
  return join(sections, "\n");
}

}  // namespace shadergauge
