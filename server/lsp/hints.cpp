#include <fmt/core.h>

#include "cost/wording.hpp"
#include "lsp/views.hpp"

namespace shadergauge {
namespace {

/// The peak, the lines that hold a real share of it, and spills. The heat map has the rest.
void add_pressure_labels(const Result& result, const Document& document, std::map<int, std::string>& labels) {
  const Explanation& explanation = *result.explanation;
  const Pressure& pressure = explanation.pressure;
  const std::string& word = result.register_word();
  const auto file = explanation.index_of(document.path);
  const auto add = [&](const SourceLine& at, const std::string& label) {
    if (at.file == file && at.line > 0) {
      labels[at.line] += (labels[at.line].empty() ? "" : " · ") + label;
    }
  };
  if (pressure.peak_at.file == file) {
    add(pressure.peak_at, "▲ " + explanation.describe_peak(word, document.path));
  } else if (result.at.file == document.path) {
    add({0, result.at.line}, fmt::format("▲ peak in {}", explanation.describe_line(pressure.peak_at, document.path)));
  }
  for (const Holder& holder : explanation.main_holders()) {
    constexpr int least_registers = 8;
    if (holder.at != pressure.peak_at && holder.registers >= least_registers) {
      add(holder.at, fmt::format("holds {} {} at the peak", holder.registers, word));
    }
  }
  for (const LinePressure& line : pressure.lines) {
    if (line.spills > 0) {
      add(line.at, fmt::format("spills {} {}", line.spills, word));
    }
  }
}

}  // namespace

std::string hint_label(const Shown& shown, bool is_only_result) {
  const Result& result = shown.result;
  const std::string plain = summarize(result.metrics(), result.register_word());
  std::string label = shown.saved ? summarize_change(result.metrics(), *shown.saved, result.register_word()) : plain;
  if (label == plain || !is_only_result) {
    label += fmt::format(" ({})", result.tag());
  }
  return shown.is_out_of_date ? label + " · out of date" : label;
}

std::vector<const Result*> explained_results(const Workspace& workspace, const Document& document) {
  std::vector<const Result*> results;
  for (const TrackedShader* shader : workspace.shaders_for(document.path)) {
    for (const ShownEntry& entry : shader->view.entries()) {
      const Result* result = entry.explained();
      if (result != nullptr && result->explanation && result->explanation->is_available()) {
        results.push_back(result);
      }
    }
    if (!results.empty()) {
      break;
    }
  }
  return workspace.settings().pressure ? results : std::vector<const Result*>();
}

std::vector<protocol::InlayHint> hints_for(const Workspace& workspace, const Document& document) {
  std::vector<protocol::InlayHint> hints;
  if (!document.shader) {
    return hints;
  }
  for (const ShownEntry& entry :
       workspace.settings().inlay_hints ? document.shader->view.entries() : std::vector<ShownEntry>()) {
    for (const Shown* shown : entry.worst_by_target) {
      const Result& result = shown->result;
      hints.push_back({document.text.end_of_line(result.at.line - 1), hint_label(*shown, entry.all.size() == 1),
                       fmt::format("{} by {}", result.target.name(), result.analysis.compiler)});
    }
  }
  if (workspace.settings().pressure_hints) {
    std::map<int, std::string> labels;
    for (const Result* result : explained_results(workspace, document)) {
      std::map<int, std::string> own;
      add_pressure_labels(*result, document, own);
      labels.merge(own);  // In a function that two entry points share, the first speaks.
    }
    for (const auto& [line, label] : labels) {
      hints.push_back({document.text.end_of_line(line - 1), label});
    }
  }
  return hints;
}

}  // namespace shadergauge
