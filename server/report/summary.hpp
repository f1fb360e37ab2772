#pragma once

// What every report format says of a run as a whole.

#include "engine/result.hpp"
#include "project/baseline.hpp"

namespace shadergauge {

enum class ExitCode { success = 0, shader_problem = 1, could_not_run = 2 };

/// In the baseline and no longer in the project. Its file is relative to the run's base.
struct RemovedResult {
  BaselineKey key;
  Metrics metrics;
};

struct Run {
  std::vector<Result> results;
  std::vector<RemovedResult> removed;
  fs::path base;                    ///< Paths are shown relative to it.
  std::vector<fs::path> baselines;  ///< Those that it was compared with.
};

std::vector<Result> flatten(std::vector<FileReport> reports);

/// `strict` makes an unsupported shader, or a budget that could not be checked, a job that could not be done.
ExitCode exit_code_of(const std::vector<Result>& results, bool strict);

/// "12 results: 10 with figures, 1 over budget, 2 with errors".
std::string summary_line(const std::vector<Result>& results);

/// "post/blur.comp", with the entry point and the variant where they are not the usual ones.
std::string unit_name(const Result& result, const fs::path& base);
std::string unit_name(std::string file, const std::string& entry, const std::string& variant);

/// Errors and warnings, each once: a compile error is the same for every target, and a missing tool for every shader.
std::vector<Diagnostic> distinct_diagnostics(const std::vector<Result>& results);

/// The results that have figures, for each target in the order of first use, worst first.
std::vector<std::vector<const Result*>> figures_by_target(const std::vector<Result>& results);

}  // namespace shadergauge
