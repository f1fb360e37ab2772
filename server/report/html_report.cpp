#include <fmt/format.h>
#include <functional>

#include <algorithm>

#include "cost/wording.hpp"
#include "html_assets.hpp"
#include "report/annotated_source.hpp"
#include "report/changes.hpp"
#include "report/formats.hpp"
#include "system/text.hpp"

namespace shadergauge {
namespace {

std::string escape(std::string_view text) {
  return replace_all(replace_all(replace_all(printable(decode_text(text)), "&", "&amp;"), "<", "&lt;"), ">", "&gt;");
}

bool has_heat_map(const Result& result) {
  return result.explanation && result.explanation->is_available();
}

/// `link_of` gives the anchor that a row's first cell leads to, if any.
std::string table_html(const Table& table, const std::function<std::string(size_t row)>& link_of) {
  std::string html = "<div class=scroll><table class=sortable><thead><tr>";
  for (const Table::Column& column : table.columns) {
    html += fmt::format("<th{}><button>{}</button>", column.is_numeric ? " class=number" : "", escape(column.heading));
  }
  html += "<tbody>\n";
  for (size_t number = 0; number < table.rows.size(); ++number) {
    const Table::Row& row = table.rows[number];
    html += row.colour == Colour::none ? "<tr>" : row.colour == Colour::green ? "<tr class=good>" : "<tr class=bad>";
    for (size_t index = 0; index < row.cells.size(); ++index) {
      const std::string link = index == 0 ? link_of(number) : "";
      const std::string cell = escape(row.cells[index]);
      html += table.columns[index].is_numeric ? "<td class=number" : "<td";
      html += row.values.contains(index) ? fmt::format(" data-value={}>", row.values.at(index)) : ">";
      html += link.empty() ? cell : fmt::format("<a href=\"#{}\">{}</a>", link, cell);
    }
    html += "\n";
  }
  return html + "</table></div>\n";
}

std::string occupancy_chart(const std::vector<const Result*>& results) {
  constexpr size_t tallest_pixels = 110;
  std::array<size_t, 11> counts{};
  for (const Result* result : results) {
    if (const auto occupancy = result->metrics()[Metric::occupancy]) {
      ++counts.at(static_cast<size_t>(std::clamp(*occupancy / 10, 0.0, 10.0)));
    }
  }
  const size_t most = std::ranges::max(counts);
  if (most == 0) {
    return "";
  }
  std::string html = "<figure><div class=chart>";
  for (size_t step = 0; step < counts.size(); ++step) {
    html += fmt::format("<div>{}<i style=\"height:{}px\"></i><span class=dim>{}%</span></div>",
                        counts[step] > 0 ? std::to_string(counts[step]) : "",
                        (counts[step] * tallest_pixels + most - 1) / most,
                        step == 10 ? "100" : fmt::format("{}–{}", 10 * step, 10 * step + 9));
  }
  return html + "</div><figcaption>Shaders by occupancy</figcaption></figure>\n";
}

std::string line_html(const AnnotatedLine& line, int peak) {
  if (line.pressure == nullptr) {
    return fmt::format("<tr class=dim><td>{}<td><td><td><td>{}</tr>\n", line.number, escape(line.text));
  }
  return fmt::format("<tr><td>{}<td>{}<td>{}<td><i style=\"--heat:{:.2f}\"></i><td>{}<b class=mark>{}</b></tr>\n",
                     line.number, line.pressure->instructions, line.pressure->live_registers,
                     static_cast<double>(line.pressure->live_registers) / std::max(peak, 1), escape(line.text),
                     line.mark);
}

std::string heat_map(const Result& result, const std::string& anchor, const fs::path& base) {
  const Explanation& explanation = *result.explanation;
  const std::string peak =
      fmt::format("Peak at {}: {}. {}.", explanation.describe_line(explanation.pressure.peak_at, result.at.file),
                  explanation.describe_peak(result.register_word(), result.at.file),
                  describe_occupancy(result.metrics(), result.register_word()));
  std::string html =
      fmt::format("<details id={}><summary>{} <span class=dim>{}</span></summary><p>{}</p>\n", anchor,
                  escape(unit_name(result, base)), summarize(result.metrics(), result.register_word()), escape(peak));
  for (const AnnotatedFile& file : annotate_source(result)) {
    html += fmt::format("<table class=source><tr><th>line<th>instr<th>live<th><th>{}</tr>\n",
                        escape(relative_name(file.path, base)));
    for (const AnnotatedLine& line : file.lines) {
      html += line_html(line, explanation.pressure.peak_registers);
    }
    html += "</table>";
  }
  return html + "</details>\n";
}

std::string problems_html(const Run& run) {
  std::string items;
  for (const Diagnostic& diagnostic : distinct_diagnostics(run.results)) {
    items += fmt::format("<li><b class={0}>{0}</b> {1}:{2}: {3}\n", name_of(diagnostic.severity),
                         escape(relative_name(diagnostic.location.file, run.base)), diagnostic.location.line,
                         escape(diagnostic.message));
  }
  return items.empty() ? "" : "<h2>Problems</h2><div class=scroll><ul>\n" + items + "</ul></div>\n";
}

}  // namespace

std::string html_report(const Run& run) {
  const auto anchor_of = [&](const Result* result) {
    return has_heat_map(*result) ? fmt::format("result{}", result - run.results.data()) : "";
  };
  std::string body = fmt::format("<h1>Shader costs</h1><p>{}.</p>\n", summary_line(run.results));
  for (const std::string& line : change_totals(run)) {
    body += fmt::format("<p>{}.</p>\n", escape(line));
  }
  if (const Table changes = changes_table(run); !changes.rows.empty()) {
    body += "<h2>Changes</h2>" + table_html(changes, [](size_t) { return ""; });
  }
  body += problems_html(run);
  std::string heat_maps;
  for (const auto& group : figures_by_target(run.results)) {
    const std::string target = escape(group.front()->target.name());
    body +=
        fmt::format("<h2>{} <small>{}, worst first</small></h2>\n", target, escape(group.front()->analysis.compiler));
    body += occupancy_chart(group) +
            table_html(figures_table(group, run.base), [&](size_t row) { return anchor_of(group[row]); });
    std::string maps;
    for (const Result* result : group) {
      maps += has_heat_map(*result) ? heat_map(*result, anchor_of(result), run.base) : "";
    }
    heat_maps +=
        maps.empty() ? "" : fmt::format("<h2>Register pressure by line <small>{}</small></h2>\n{}", target, maps);
  }
  return fmt::format(
      "<!doctype html>\n<html lang=en><meta charset=utf-8><meta name=viewport content=\"width=device-width\">\n"
      "<title>Shader costs</title><style>\n{}</style>\n{}{}<script>\n{}</script></html>\n",
      report_style, body, heat_maps, report_script);
}

}  // namespace shadergauge
