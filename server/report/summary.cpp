#include "report/summary.hpp"

#include <fmt/core.h>

#include <set>
#include <utility>

#include "cost/wording.hpp"
#include "system/text.hpp"

namespace shadergauge {
namespace {

bool has_unchecked_budget(const Result& result) {
  return std::ranges::any_of(result.findings, [](const BudgetFinding& finding) { return !finding.value; });
}

bool has_config_error(const Result& result) {
  return std::ranges::any_of(result.problems, [](const Diagnostic& problem) {
    return problem.code == DiagnosticCode::config && problem.severity == Severity::error;
  });
}

}  // namespace

std::vector<Result> flatten(std::vector<FileReport> reports) {
  std::vector<Result> results;
  for (FileReport& report : reports) {
    std::ranges::move(std::exchange(report.results, {}), std::back_inserter(results));
  }
  return results;
}

ExitCode exit_code_of(const std::vector<Result>& results, bool strict) {
  ExitCode code = ExitCode::success;
  for (const Result& result : results) {
    if (result.status == Status::failed || has_config_error(result) ||
        (strict && (result.status == Status::unsupported || has_unchecked_budget(result)))) {
      return ExitCode::could_not_run;
    }
    if (result.status == Status::error || result.is_over_budget() || result.stands(Standing::regressed)) {
      code = ExitCode::shader_problem;
    }
  }
  return code;
}

std::string summary_line(const std::vector<Result>& results) {
  std::vector<std::string> parts;
  const auto count = [&](std::string_view what, const auto& test) {
    if (const auto number = std::ranges::count_if(results, test); number > 0) {
      parts.push_back(fmt::format("{} {}", number, what));
    }
  };
  const auto is = [](Status status) { return [status](const Result& result) { return result.status == status; }; };
  count("with figures", is(Status::ok));
  count("over budget", &Result::is_over_budget);
  count("regressed", [](const Result& result) { return result.stands(Standing::regressed); });
  count("with a budget not checked", has_unchecked_budget);
  count("with errors", is(Status::error));
  count("unsupported", is(Status::unsupported));
  count("failed", is(Status::failed));
  count("skipped", is(Status::skipped));
  return counted(results.size(), "result") + (parts.empty() ? "" : ": ") + join(parts, ", ");
}

std::string unit_name(const Result& result, const fs::path& base) {
  return unit_name(relative_name(result.at.file, base), result.entry, result.variant);
}

std::string unit_name(std::string file, const std::string& entry, const std::string& variant) {
  if (!entry.empty() && entry != "main") {
    file += " " + entry;
  }
  return variant == Variant().name ? file : fmt::format("{} [{}]", file, variant);
}

std::vector<Diagnostic> distinct_diagnostics(const std::vector<Result>& results) {
  std::vector<Diagnostic> distinct;
  std::set<std::string> seen;
  for (const Result& result : results) {
    for (Diagnostic& diagnostic : diagnostics_of(result)) {
      const Location& at = diagnostic.location;
      const bool is_about_the_machine = result.analysis.tool_is_missing && diagnostic.code == DiagnosticCode::analyzer;
      const std::string place = is_about_the_machine ? "" : fmt::format("{}:{}:{}", at.file, at.line, at.column);
      if (diagnostic.severity != Severity::information && seen.insert(place + diagnostic.message).second) {
        distinct.push_back(std::move(diagnostic));
      }
    }
  }
  return distinct;
}

std::vector<std::vector<const Result*>> figures_by_target(const std::vector<Result>& results) {
  std::vector<std::vector<const Result*>> groups;
  for (const Result& result : results) {
    if (result.has_figures()) {
      const auto group =
          std::ranges::find(groups, result.target, [](const auto& list) { return list.front()->target; });
      (group == groups.end() ? groups.emplace_back() : *group).push_back(&result);
    }
  }
  for (auto& group : groups) {
    std::ranges::stable_sort(group, [](const Result* left, const Result* right) {
      return left->is_over_budget() != right->is_over_budget() ? left->is_over_budget()
                                                               : is_costlier(left->metrics(), right->metrics());
    });
  }
  return groups;
}

}  // namespace shadergauge
