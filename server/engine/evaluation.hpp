#pragma once

#include "engine/engine.hpp"
#include "engine/result.hpp"

namespace shadergauge {

struct EvaluationRequest {
  std::string path;                 ///< A real path.
  std::optional<std::string> text;  ///< Nothing: read the file.
  std::string language_id;
  ShaderSettings flags;
  std::string variant;  ///< Only this one. Empty: all.
  Urgency urgency = Urgency::batch;
  Pace pace = Pace::at_once;
  bool keep_lines = false;  ///< The results can be explained afterwards.
  bool explains = false;    ///< Each result waits for its explanation.
  bool compares = true;     ///< With the baseline, if there is one.
  bool find_includer = false;
};

/// Takes one file from text to results: its settings, each variant through the front end, each unit through each
/// target, and the budgets. The last report is the complete one. Outside a batch, earlier ones come as soon as the
/// quick targets have answered, with the others pending. Never calls back from inside this call.
Subscription evaluate(Engine& engine, EvaluationRequest request, std::function<void(FileReport)> on_report);

/// Asks a result's analyzer for more than figures.
Subscription inspect(Engine& engine, const Result& result, Detail detail, Urgency urgency, Pace pace,
                     std::function<void(Analysis)> on_analyzed);

}  // namespace shadergauge
