#pragma once

#include "engine/engine.hpp"
#include "engine/result.hpp"
#include "project/snapshot.hpp"

namespace shadergauge {

/// How far pressure by line is taken.
enum class Explaining : uint8_t {
  never,
  on_request,  ///< The results can be explained afterwards.
  always,      ///< Each result waits for its explanation.
};

enum class BaselineUse : uint8_t { compare, ignore };

struct EvaluationRequest {
  SnapshotRequest file;
  std::string language_id;
  Urgency urgency = Urgency::batch;
  Pace pace = Pace::at_once;
  Explaining explaining = Explaining::never;
  BaselineUse baseline = BaselineUse::compare;
  HeaderHandling headers = HeaderHandling::skip;
};

/// Takes one file from text to results: its settings, each variant through the front end, each unit through each
/// target, and the budgets. The last report is the complete one. Outside a batch, earlier ones come as soon as the
/// quick targets have answered, with the others pending. Never calls back from inside this call.
Subscription evaluate(Engine& engine, EvaluationRequest request, std::function<void(FileReport)> on_report);
/// The same, for a caller that has taken the request's snapshot.
Subscription evaluate(Engine& engine, EvaluationRequest request, Snapshot snapshot,
                      std::function<void(FileReport)> on_report);

/// Asks a result's analyzer for more than figures.
Subscription request_analysis(Engine& engine, const Result& result, Detail detail, Urgency urgency, Pace pace,
                              std::function<void(Analysis)> on_analyzed);

}  // namespace shadergauge
