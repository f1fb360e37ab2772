#include <fmt/core.h>

#include "cost/wording.hpp"
#include "lsp/views.hpp"
#include "report/table.hpp"
#include "system/text.hpp"

namespace shadergauge {
namespace {

constexpr size_t most_columns = 4;
constexpr size_t most_bindings = 12;

Table transposed(const Table& table) {
  Table turned{{table.columns.front()}};
  for (const Table::Row& row : table.rows) {
    turned.columns.push_back({row.cells.front(), true});
  }
  for (size_t column = 1; column < table.columns.size(); ++column) {
    turned.rows.push_back({{table.columns[column].heading}});
    for (const Table::Row& row : table.rows) {
      turned.rows.back().cells.push_back(row.cells[column]);
    }
  }
  return turned;
}

Table table_of(const ShownEntry& entry) {
  const auto all = [&](const auto& test) {
    return std::ranges::all_of(entry.all, [&](const Shown* shown) { return test(shown->result); });
  };
  const std::string& word = entry.first().register_word();
  const bool is_one_word = all([&](const Result& result) { return result.register_word() == word; });
  Table table{{{""}}};
  for (const Shown* shown : entry.all) {
    const Result& result = shown->result;
    table.rows.push_back({{result.target.name() + (result.variant == Variant().name ? "" : " " + result.variant) +
                           (shown->is_out_of_date ? " (out of date)" : "")}});
  }
  for (const Metric metric : all_metrics()) {
    if (metric == Metric::max_waves || all([&](const Result& result) { return !result.metrics()[metric]; })) {
      continue;
    }
    table.columns.push_back({label_of(metric, is_one_word ? word : "registers"), true});
    for (size_t index = 0; index < entry.all.size(); ++index) {
      const Result& result = entry.all[index]->result;
      std::string cell = result.metrics()[metric] ? figure_cell(result.metrics(), metric) : "–";
      for (const BudgetRule& rule : result.budget) {
        cell += rule.metric == metric
                    ? fmt::format(" ({} {})", rule.is_floor ? "at least" : "budget", format_value(metric, *rule.limit))
                    : "";
      }
      table.rows[index].cells.push_back(std::move(cell));
    }
  }
  return entry.all.size() <= most_columns ? transposed(table) : table;
}

std::string instruction_mix(const Analysis& analysis) {
  std::vector<std::string> parts;
  for (const auto& [statistic, label] :
       {std::pair{"VALU", "VALU"}, {"SALU", "SALU"}, {"VMEM", "vector memory"}, {"SMEM", "scalar memory"}}) {
    if (const auto count = find_statistic(analysis.statistics, statistic)) {
      parts.push_back(fmt::format("{} {}", *count, label));
    }
  }
  return join(parts, ", ");
}

std::string describe_comparison(const Result& result) {
  const Comparison& comparison = *result.comparison;
  if (comparison.standing == Standing::added) {
    return "Not in the baseline.";
  }
  return fmt::format("Baseline: {}. Now {}.", summarize(comparison.before, result.register_word()),
                     name_of(comparison.standing));
}

std::vector<std::string> remarks_on(const Result& result) {
  std::vector<std::string> remarks;
  if (result.comparison) {
    remarks.push_back(describe_comparison(result));
  }
  if (const std::string occupancy = describe_occupancy(result.metrics(), result.register_word()); !occupancy.empty()) {
    remarks.push_back(occupancy + ".");
  }
  if (const auto& explanation = result.explanation) {
    remarks.push_back(
        explanation->is_available()
            ? fmt::format("Peak at {}: {}.",
                          escape_markdown(explanation->describe_line(explanation->pressure.peak_at, result.at.file)),
                          explanation->describe_peak(result.register_word(), result.at.file, escape_markdown))
            : escape_markdown(explanation->unavailable));
    if (const std::string caveat = explanation->caveat(); !caveat.empty()) {
      remarks.push_back(caveat);
    }
  }
  if (!result.adaptations.empty()) {
    remarks.push_back(fmt::format("Adapted for the compiler: {}.", escape_markdown(join(result.adaptations, "; "))));
  }
  if (const std::string constants = describe_default_constants(result); !constants.empty()) {
    remarks.push_back(fmt::format("Specialization constants left at their defaults: {}.", code_span(constants)));
  }
  if (const std::string mix = instruction_mix(result.analysis); !mix.empty()) {
    remarks.push_back(fmt::format("Instructions: {}.", mix));
  }
  for (const std::string& note : result.analysis.notes) {
    remarks.push_back(escape_markdown(note));
  }
  return remarks;
}

std::string describe_interface(const Module& module) {
  constexpr std::array kinds{"sampler",          "sampled texture",       "texture",        "storage image",
                             "texel buffer",     "storage texel buffer",  "uniform buffer", "storage buffer",
                             "input attachment", "acceleration structure"};
  const Reflection& reflection = module.reflection;
  std::string text;
  if (has_workgroups(module.stage)) {
    text += fmt::format("- Workgroup size: {} × {} × {}\n", reflection.workgroup[0], reflection.workgroup[1],
                        reflection.workgroup[2]);
  }
  if (reflection.push_constant_bytes > 0) {
    text += fmt::format("- Push constants: {} bytes\n", reflection.push_constant_bytes);
  }
  std::vector<Binding> bindings = reflection.bindings;
  std::ranges::stable_sort(
      bindings, {}, [](const Binding& binding) { return std::pair(binding.declared_set, binding.declared_binding); });
  for (size_t index = 0; index < std::min(bindings.size(), most_bindings); ++index) {
    const Binding& binding = bindings[index];
    const std::string length = binding.count == 1 ? "" : binding.count == 0 ? "[]" : fmt::format("[{}]", binding.count);
    text += fmt::format("- Set {}, binding {}: {} {}\n", binding.declared_set, binding.declared_binding,
                        kinds.at(static_cast<size_t>(binding.kind)), code_span(binding.name + length));
  }
  if (bindings.size() > most_bindings) {
    text += fmt::format("- and {} more\n", counted(bindings.size() - most_bindings, "binding"));
  }
  return text;
}

std::string entry_markdown(const ShownEntry& entry, const FileReport& report) {
  const Result& first = entry.first();
  std::string text = fmt::format("**{}** · {} shader\n\n{}\n", escape_markdown(first.entry), long_name_of(*first.stage),
                                 markdown_table(table_of(entry)));
  bool needs_caution = false;
  for (const Shown* shown : entry.worst_by_target) {
    const Result& result = shown->result;
    text += fmt::format("**{}** · {}{}\n", escape_markdown(result.tag()), escape_markdown(result.analysis.compiler),
                        result.frontend.empty() ? "" : ", from " + escape_markdown(result.frontend));
    for (const std::string& remark : remarks_on(result)) {
      text += fmt::format("- {}\n", remark);
    }
    text += "\n";
    needs_caution = needs_caution || result.metrics().is_limited();
  }
  for (const Result& result : report.results) {
    if (result.entry == first.entry && !result.analysis.reason.empty()) {
      text += fmt::format("**{}** · {}: {}\n\n", escape_markdown(result.tag()), name_of(result.status),
                          escape_markdown(result.analysis.reason));
    }
  }
  if (const std::string interface = describe_interface(first.unit->module); !interface.empty()) {
    text += fmt::format("**Interface**\n{}\n", interface);
  }
  if (needs_caution) {
    text += occupancy_caution;
  }
  return text;
}

std::optional<protocol::Hover> line_hover(const Workspace& workspace, const Document& document,
                                          protocol::Position position) {
  for (const Result* result : explained_results(workspace, document)) {
    const Explanation& explanation = *result->explanation;
    const SourceLine& peak = explanation.pressure.peak_at;
    if (peak.file == explanation.index_of(document.path) && peak.line == position.line + 1) {
      return protocol::Hover{explanation.describe_peak(result->register_word(), document.path, escape_markdown),
                             {{position.line, 0}, document.text.end_of_line(position.line)}};
    }
  }
  return std::nullopt;
}

}  // namespace

protocol::Range entry_range(const Document& document, const Result& result) {
  const int line = result.at.line - 1;
  const std::string_view text = document.text.line(line);
  for (size_t at = text.find(result.entry); at != std::string_view::npos; at = text.find(result.entry, at + 1)) {
    const bool starts_word = at == 0 || !is_identifier_character(text[at - 1]);
    if (starts_word && trim(text.substr(at + result.entry.size())).starts_with('(')) {
      const auto column = static_cast<int>(count_characters(text.substr(0, at)));
      return {document.text.position_at(line, column),
              document.text.position_at(line, column + static_cast<int>(result.entry.size()))};
    }
  }
  return {document.text.position_at(line, 0), document.text.end_of_line(line)};
}

std::optional<protocol::Hover> hover_for(const Workspace& workspace, const Document& document,
                                         protocol::Position position) {
  if (!workspace.settings().hover || !document.shader) {
    return std::nullopt;
  }
  std::optional<protocol::Hover> hover;
  for (const ShownEntry& entry : document.shader->view.entries()) {
    const protocol::Range range = entry_range(document, entry.first());
    if (range.start <= position && position <= range.end) {
      // Entry points share a place when one #include brings them in, or variants make one `main` several stages.
      hover = {(hover ? hover->markdown + "\n---\n\n" : "") + entry_markdown(entry, document.shader->view.report()),
               range};
    }
  }
  return hover ? hover : line_hover(workspace, document, position);
}

}  // namespace shadergauge
