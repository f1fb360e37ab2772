#include "engine/evaluation.hpp"

#include <fmt/core.h>

#include "engine/as_recorded.hpp"
#include "engine/explain.hpp"
#include "engine/regression.hpp"
#include "frontend/file_names.hpp"
#include "system/error.hpp"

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
  Evaluation(Engine& engine, EvaluationRequest request, std::function<void(FileReport)> on_report)
      : engine_(engine), request_(std::move(request)), on_report_(std::move(on_report)) {
    report_.path = request_.path;
    const NameHints hints = hints_from_name(request_.path);
    std::optional<Diagnostic> unreadable;
    try {
      contents_ = read_contents(hints);
    } catch (const Error& error) {
      unreadable = {{request_.path}, Severity::error, DiagnosticCode::analyzer, error.what()};
    }
    ResolvedSettings resolved =
        engine.project().settings_for(request_.path, hints.language == Language::spirv ? "" : contents_);
    report_.dependencies = std::move(resolved.config_paths);
    problems_ = std::move(resolved.problems.diagnostics);
    settings_ = resolved.settings;
    overlay(settings_, request_.flags);
    settings_.targets = distinct_targets(settings_.targets);
    load_baseline();
    if (unreadable || resolved.problems.blocks_figures) {
      CompiledUnit unit{.language = hints.language.value_or(Language::glsl),
                        .stage = hints.stage,
                        .at = {request_.path},
                        .status = Status::failed};
      if (unreadable) {
        unit.diagnostics.push_back(*unreadable);
      }
      variants_.resize(1);
      add_units(variants_.front(), {.units = {unit}});
    } else {
      compile_variants(resolved.settings);
    }
  }

 private:
  struct VariantState {
    Variant variant;
    CompileOptions options;
    bool is_compiled = false;
    std::vector<Result> results;
  };

  std::string read_contents(const NameHints& hints) {
    if (!request_.text) {
      return hints.language == Language::spirv ? read_file(request_.path, limits::source_bytes)
                                               : engine_.project().read_text(request_.path, limits::source_bytes);
    }
    if (request_.text->size() > limits::source_bytes) {
      throw Error(fmt::format("the text is larger than the limit of {} MiB", limits::source_bytes / limits::mebibyte));
    }
    return std::move(*request_.text);
  }

  void load_baseline() {
    report_.baseline = settings_.baseline.value_or("");
    if (!settings_.baseline || !request_.compares) {
      return;
    }
    const LoadedBaseline& loaded = engine_.project().baseline_at(report_.baseline);
    baseline_ = loaded.baseline;
    report_.dependencies.push_back(report_.baseline.string());
    if (!baseline_) {
      problems_.push_back({{report_.baseline.string()}, Severity::error, DiagnosticCode::config, loaded.failure});
    }
  }

  void compile_variants(const ShaderSettings& project_settings) {
    const std::vector<Variant> all = settings_.variants.value_or(std::vector<Variant>());
    for (const Variant& variant : all) {
      report_.variants.push_back(variant.name);
    }
    const bool has_chosen = std::ranges::count(all, request_.variant, &Variant::name) > 0;
    for (const Variant& variant : all.empty() ? std::vector<Variant>(1) : all) {
      if (!has_chosen || variant.name == request_.variant) {
        variants_.push_back({variant, compile_options(project_settings, variant, request_.flags)});
      }
    }
    for (VariantState& state : variants_) {
      steps_.push_back(engine_.compile(request_for(state), request_.urgency, [this, &state](Compilation compilation) {
        add_units(state, std::move(compilation));
      }));
    }
  }

  CompileRequest request_for(const VariantState& state) const {
    return {.path = request_.path,
            .contents = contents_,
            .language_id = request_.language_id,
            .options = state.options,
            .keep_lines = request_.keep_lines || request_.explains,
            .find_includer = request_.find_includer};
  }

  void add_units(VariantState& state, Compilation compilation) {
    state.is_compiled = true;
    report_.is_foreign = compilation.is_foreign;
    report_.includer = compilation.includer;
    for (Dependency& dependency : compilation.dependencies) {
      report_.dependencies.push_back(std::move(dependency.path));
    }
    for (CompiledUnit& compiled : compilation.units) {
      const auto unit = std::make_shared<const CompiledUnit>(std::move(compiled));
      for (const Target& target : settings_.targets) {
        state.results.push_back(start_result(unit, state.variant, target));
      }
    }
    for (Result& result : state.results) {
      if (result.is_pending) {
        steps_.push_back(
            inspect(engine_, result, Detail::figures, request_.urgency, request_.pace,
                    [this, &state, &result](Analysis analysis) { add_analysis(state, result, std::move(analysis)); }));
      } else {
        judge(result);
      }
    }
    report_when_due(false);
  }

  Result start_result(const std::shared_ptr<const CompiledUnit>& unit, const Variant& variant,
                      const Target& target) const {
    Result result{.at = unit->at,
                  .language = unit->language,
                  .stage = unit->stage,
                  .entry = unit->entry,
                  .variant = variant.name,
                  .target = target,
                  .frontend = unit->frontend,
                  .status = unit->status,
                  .is_pending = unit->status == Status::ok,
                  .needs_stage = unit->needs_stage,
                  .problems = problems_,
                  .budget = rules_for_target(settings_.budget, target.name()),
                  .pipeline = {settings_.wave_size.value_or(0), settings_.robust_access.value_or(false)},
                  .default_constants = unit->default_constants,
                  .constant_settings = unit->constant_settings,
                  .unit = unit};
    result.problems.insert(result.problems.end(), unit->diagnostics.begin(), unit->diagnostics.end());
    return result;
  }

  void judge(Result& result) const {
    if (baseline_) {
      compare_with_baseline(result, *baseline_, settings_.tolerances);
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
    steps_.push_back(measure_as_recorded(engine_, request_for(state), result, *entry, request_.urgency,
                                         [this, &result, entry](const Analysis& as_recorded) {
                                           compare_as_recorded(result, *entry, as_recorded, settings_.tolerances);
                                           finish_result(result);
                                         }));
  }

  void finish_result(Result& result) {
    result.is_pending = false;
    if (request_.explains && result.status == Status::ok) {
      result.is_pending = true;
      steps_.push_back(
          explain(engine_, result, Detail::pressure, request_.urgency, [this, &result](const auto& explanation) {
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
  std::string contents_;
  ShaderSettings settings_;
  std::shared_ptr<const Baseline> baseline_;
  std::vector<Diagnostic> problems_;
  FileReport report_;
  std::vector<VariantState> variants_;
  std::vector<Subscription> steps_;
  Subscription report_timer_;
};

}  // namespace

Subscription evaluate(Engine& engine, EvaluationRequest request, std::function<void(FileReport)> on_report) {
  return Subscription([evaluation = std::make_shared<Evaluation>(engine, std::move(request), std::move(on_report))] {});
}

Subscription inspect(Engine& engine, const Result& result, Detail detail, Urgency urgency, Pace pace,
                     std::function<void(Analysis)> on_analyzed) {
  AnalysisRequest request{result.unit->module, result.pipeline, detail};
  if (needs_lines(detail)) {
    request.module.spirv = result.unit->spirv_with_lines;
  }
  return engine.analyze(result.target, request, urgency, pace, std::move(on_analyzed));
}

}  // namespace shadergauge
