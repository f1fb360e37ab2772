#include "engine/evaluation.hpp"

#include <fmt/core.h>

#include "engine/as_recorded.hpp"
#include "engine/explain.hpp"
#include "engine/regression.hpp"
#include "frontend/file_names.hpp"

namespace shadergauge {
namespace {

using namespace std::chrono_literals;

/// How long the first figures wait for the other quick targets, so that a display does not flicker as each comes in.
constexpr Duration gathering_time = 100ms;

std::vector<Target> distinct_targets(const std::vector<Target>& listed) {
  std::vector<Target> targets;
  for (const Target& target : listed) {
    if (std::ranges::count(targets, target) == 0) {
      targets.push_back(target);
    }
  }
  return targets.empty() ? std::vector{default_target()} : targets;
}

class Evaluation {
 public:
  Evaluation(Engine& engine, EvaluationRequest request, Snapshot snapshot, std::function<void(FileReport)> on_report)
      : engine_(engine),
        request_(std::move(request)),
        on_report_(std::move(on_report)),
        snapshot_(std::move(snapshot)),
        targets_(distinct_targets(snapshot_.settings.targets)),
        report_{.path = request_.file.path, .given_path = request_.file.given_path, .identity = snapshot_.identity} {
    load_baseline();
    if (snapshot_.sources) {
      compile_variants();
      return;
    }
    const NameHints hints = hints_from_name(report_.path);
    const CompiledUnit unit{.language = hints.language.value_or(Language::glsl),
                            .stage = hints.stage,
                            .at = {report_.path},
                            .status = Status::failed};
    add_units(variants_.emplace_back(Variant().name), {.units = {unit}});
  }

 private:
  struct VariantState {
    explicit VariantState(std::string variant, CompileRequest to_compile = {})
        : name(std::move(variant)), request(std::move(to_compile)) {}

    std::string name;
    CompileRequest request;
    bool is_compiled = false;
    std::vector<Result> results;
  };

  const ShaderSettings& settings() const { return snapshot_.settings; }

  void load_baseline() {
    report_.baseline = settings().baseline.value_or("");
    if (!settings().baseline || request_.baseline == BaselineUse::ignore) {
      return;
    }
    const LoadedBaseline& loaded = engine_.project().baseline_at(report_.baseline);
    baseline_ = loaded.baseline;
    if (!baseline_) {
      baseline_problem_ = {{report_.baseline.string()}, Severity::error, DiagnosticCode::config, loaded.failure};
    }
  }

  void compile_variants() {
    for (const Variant& variant : settings().variants.value_or(std::vector<Variant>())) {
      report_.variants.push_back(variant.name);
    }
    const auto lines = request_.explaining == Explaining::never ? LineInformation::dropped : LineInformation::kept;
    for (const VariantSnapshot& variant : snapshot_.variants) {
      CompileRequest request{snapshot_.sources, request_.language_id, variant.options, lines, request_.headers};
      if (baseline_) {
        request.options.recorded = recorded_entries(*baseline_, report_.path, variant.name);
      }
      variants_.emplace_back(variant.name, std::move(request));
    }
    for (VariantState& state : variants_) {
      steps_.push_back(engine_.compile(state.request, request_.urgency, [this, &state](Compilation compilation) {
        add_units(state, std::move(compilation));
      }));
    }
  }

  void add_units(VariantState& state, Compilation compilation) {
    state.is_compiled = true;
    report_.is_foreign = compilation.is_foreign;
    report_.includer = compilation.includer;
    for (CompiledUnit& compiled : compilation.units) {
      const auto unit = std::make_shared<const CompiledUnit>(std::move(compiled));
      for (const Target& target : targets_) {
        state.results.push_back(start_result(unit, state.name, target));
      }
    }
    for (Result& result : state.results) {
      if (result.is_pending) {
        steps_.push_back(request_analysis(
            engine_, result, Detail::figures, request_.urgency, request_.pace,
            [this, &state, &result](Analysis analysis) { add_analysis(state, result, std::move(analysis)); }));
      } else {
        judge(result);
      }
    }
    report_when_due(false);
  }

  Result start_result(const std::shared_ptr<const CompiledUnit>& unit, const std::string& variant,
                      const Target& target) const {
    Result result{
        .at = unit->at,
        .language = unit->language,
        .stage = unit->stage,
        .entry = unit->entry,
        .variant = variant,
        .target = target,
        .frontend = unit->frontend,
        .status = unit->status,
        .is_pending = unit->status == Status::ok,
        .needs_stage = unit->needs_stage,
        .problems = snapshot_.problems,
        .budget = rules_for_target(settings().budget, target.name()),
        .pipeline = {settings().wave_size.value_or(unit->wave_size), settings().robust_access.value_or(false)},
        .adaptations = unit->adaptations,
        .default_constants = unit->default_constants,
        .constant_settings = unit->constant_settings,
        .unit = unit,
        .sources = snapshot_.sources};
    if (baseline_problem_) {
      result.problems.push_back(*baseline_problem_);
    }
    result.problems.insert(result.problems.end(), unit->diagnostics.begin(), unit->diagnostics.end());
    return result;
  }

  void judge(Result& result) const {
    if (baseline_) {
      compare_with_baseline(result, *baseline_, settings().tolerances);
    }
    if (result.status == Status::ok || result.status == Status::unsupported) {
      result.findings = check_budget(result.budget, result.metrics());
    }
  }

  void add_analysis(const VariantState& state, Result& result, Analysis analysis) {
    for (const std::string& warning : analysis.warnings) {
      result.problems.push_back({result.at, Severity::warning, DiagnosticCode::analyzer,
                                 fmt::format("{} ({})", warning, result.target.name())});
    }
    result.status = analysis.status;
    if (analysis.status == Status::unsupported) {
      result.problems.push_back({result.at, Severity::warning, DiagnosticCode::analyzer,
                                 fmt::format("{} ({})", analysis.reason, result.target.name())});
    } else if (analysis.status != Status::ok) {
      result.problems.push_back({result.at, Severity::error, DiagnosticCode::analyzer, analysis.reason});
    }
    result.analysis = std::move(analysis);
    judge(result);
    const BaselineEntry* entry = baseline_ ? find_entry(*baseline_, result) : nullptr;
    if (entry == nullptr || !must_measure_as_recorded(result, *entry)) {
      finish_result(result);
      return;
    }
    steps_.push_back(measure_as_recorded(engine_, state.request, result, *entry, request_.urgency,
                                         [this, &result, entry](const Analysis& as_recorded) {
                                           compare_as_recorded(result, *entry, as_recorded, settings().tolerances);
                                           finish_result(result);
                                         }));
  }

  void finish_result(Result& result) {
    result.is_pending = false;
    if (request_.explaining == Explaining::always && result.status == Status::ok) {
      result.is_pending = true;
      steps_.push_back(request_explanation(engine_, result, Detail::pressure, request_.urgency,
                                           [this, &result](const auto& explanation) {
                                             result.is_pending = false;
                                             result.explanation = explanation;
                                             report_when_due(true);
                                           }));
    }
    report_when_due(true);
  }

  void report_when_due(bool has_news) {
    bool quick_ones_are_in = true;
    bool all_are_in = true;
    for (const VariantState& state : variants_) {
      if (!state.is_compiled) {
        return;
      }
      for (const Result& result : state.results) {
        all_are_in = all_are_in && !result.is_pending;
        quick_ones_are_in = quick_ones_are_in && (!result.is_pending || result.target.analyzer->is_slow);
      }
    }
    if (!all_are_in && request_.urgency == Urgency::batch) {
      return;
    }
    if (all_are_in || (quick_ones_are_in && has_news)) {
      report_timer_ = engine_.loop().after({}, [this] { report(); });
    } else if ((has_news || quick_ones_are_in) && !report_timer_) {
      report_timer_ = engine_.loop().after(gathering_time, [this] { report(); });
    }
  }

  void report() {
    report_timer_ = {};
    FileReport report = report_;
    for (const VariantState& state : variants_) {
      report.results.insert(report.results.end(), state.results.begin(), state.results.end());
    }
    const auto on_report = on_report_;  // It may destroy this evaluation.
    on_report(std::move(report));
  }

  Engine& engine_;
  EvaluationRequest request_;
  std::function<void(FileReport)> on_report_;
  const Snapshot snapshot_;
  std::vector<Target> targets_;
  std::shared_ptr<const Baseline> baseline_;
  std::optional<Diagnostic> baseline_problem_;
  FileReport report_;
  std::vector<VariantState> variants_;
  std::vector<Subscription> steps_;
  Subscription report_timer_;
};

}  // namespace

Subscription evaluate(Engine& engine, EvaluationRequest request, std::function<void(FileReport)> on_report) {
  Snapshot snapshot = take_snapshot(engine.project(), request.file);
  return evaluate(engine, std::move(request), std::move(snapshot), std::move(on_report));
}

Subscription evaluate(Engine& engine, EvaluationRequest request, Snapshot snapshot,
                      std::function<void(FileReport)> on_report) {
  return Subscription::owning(
      std::make_shared<Evaluation>(engine, std::move(request), std::move(snapshot), std::move(on_report)));
}

Subscription request_analysis(Engine& engine, const Result& result, Detail detail, Urgency urgency, Pace pace,
                              std::function<void(Analysis)> on_analyzed) {
  AnalysisRequest request{result.unit->module, result.pipeline, detail};
  if (needs_lines(detail)) {
    request.module.spirv = result.unit->spirv_with_lines;
  }
  return engine.analyze(result.target, request, urgency, pace, std::move(on_analyzed));
}

}  // namespace shadergauge
