#include "cli/session.hpp"
#include "engine/explain.hpp"
#include "report/json_report.hpp"
#include "report/text_report.hpp"
#include "system/error.hpp"
#include "system/host.hpp"
#include "system/text.hpp"

namespace shadergauge {

namespace {

/// Evaluates again, with pressure by line, the few files whose budget warnings it would explain.
void explain_warnings(Session& session, std::vector<FileReport>& reports) {
  std::vector<FoundFile> files;
  std::vector<FileReport*> places;
  for (FileReport& report : reports) {
    if (std::ranges::any_of(report.results, wants_explanation)) {
      files.push_back({report.path, true});
      places.push_back(&report);
    }
  }
  std::vector<FileReport> explained = session.evaluate_files(std::move(files), {.explains = true});
  for (size_t index = 0; index < places.size(); ++index) {
    *places[index] = std::move(explained[index]);
  }
}

}  // namespace

ExitCode run_check(const Arguments& arguments) {
  Session session(arguments);
  std::vector<FileReport> reports = session.evaluate_files(session.find_files(), {.explains = arguments.explains});
  if (!arguments.explains) {
    explain_warnings(session, reports);
  }
  const std::vector<Result> results = flatten(std::move(reports));
  if (results.empty()) {
    throw Error("no shader was found in " + (arguments.paths.empty() ? "this folder" : join(arguments.paths, ", ")));
  }
  const fs::path& base = session.working_folder();
  if (arguments.format == "json") {
    print(json_report(results, base));
  } else {
    const bool colour = wants_colour(StandardStream::output);
    print(figures_text(results, base, colour) + diagnostics_text(distinct_diagnostics(results), base, colour) +
          summary_line(results) + "\n");
  }
  return exit_code_of(results, arguments.strict);
}

}  // namespace shadergauge
