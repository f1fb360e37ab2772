#include "cli/session.hpp"
#include "report/json_report.hpp"
#include "report/text_report.hpp"
#include "system/error.hpp"
#include "system/host.hpp"
#include "system/text.hpp"

namespace shadergauge {

ExitCode run_check(const Arguments& arguments) {
  Session session(arguments);
  const std::vector<Result> results = flatten(session.evaluate_files(session.find_files()));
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
