#include "engine/explain.hpp"

#include <fmt/core.h>

#include "engine/evaluation.hpp"
#include "frontend/detection.hpp"
#include "system/text.hpp"

namespace shadergauge {
namespace {

void name_holders(Explanation& explanation, const Project& project) {
  std::map<int, std::string> texts;
  std::map<int, std::vector<std::string_view>> lines;
  for (Holder& holder : explanation.pressure.holders) {
    const int file = holder.at.file;
    if (!texts.contains(file)) {
      texts[file] = project.text_or_nothing(explanation.location_of(holder.at).file);
      lines[file] = split_lines(texts[file]);
    }
    if (holder.at.line > 0 && holder.at.line <= std::ssize(lines[file])) {
      holder.variable = assigned_variable(tokenize(lines[file][static_cast<size_t>(holder.at.line - 1)]));
    }
  }
}

bool names_only_known_files(const Pressure& pressure, size_t files) {
  const auto is_known = [&](const auto& item) { return static_cast<size_t>(item.at.file) < files; };
  return static_cast<size_t>(pressure.peak_at.file) < files && std::ranges::all_of(pressure.lines, is_known) &&
         std::ranges::all_of(pressure.holders, is_known) && std::ranges::all_of(pressure.listing, is_known);
}

}  // namespace

Subscription explain(Engine& engine, const Result& result, Detail detail, Urgency urgency,
                     std::function<void(std::shared_ptr<const Explanation>)> on_explained) {
  const auto finish = [&engine, files = result.unit->files, on_explained = std::move(on_explained)](Analysis analysis) {
    auto explanation = std::make_shared<Explanation>(Explanation{.files = files});
    if (analysis.pressure && names_only_known_files(*analysis.pressure, files.size())) {
      explanation->pressure = std::move(*analysis.pressure);
      name_holders(*explanation, engine.project());
    } else {
      explanation->unavailable =
          fmt::format("No pressure by line: {}.",
                      analysis.reason.empty() ? "the compiler's IR names an unknown file" : analysis.reason);
    }
    on_explained(std::move(explanation));
  };
  std::string reason;
  if (!result.target.analyzer->has_line_information) {
    reason = fmt::format("{} has no line information, so add a radv target to see it", result.target.name());
  } else if (result.unit->spirv_with_lines.empty()) {
    reason = "this is a SPIR-V file, so use its source instead";
  } else {
    return inspect(engine, result, detail, urgency, Pace::at_once, finish);
  }
  return engine.loop().after({}, [finish, reason] { finish({.reason = reason}); });
}

bool wants_explanation(const Result& result) {
  const auto is_mendable = [&](const BudgetFinding& finding) { return is_about_registers(finding, result.metrics()); };
  return result.target.analyzer->has_line_information &&
         (result.has_regressed_in_registers() || std::ranges::any_of(result.findings, is_mendable));
}

}  // namespace shadergauge
