#pragma once

#include <memory>

#include "engine/explanation.hpp"
#include "model/result_key.hpp"
#include "project/config.hpp"

namespace shadergauge {

/// One unit on one target.
struct Result {
  Location at;  ///< The shader, and the entry point in it.
  Language language = Language::glsl;
  std::optional<Stage> stage;
  std::string entry;
  std::string variant;
  Target target;
  std::string frontend;
  Status status = Status::ok;
  bool is_pending = false;  ///< Its analyzer has not answered yet.
  bool needs_stage = false;
  Analysis analysis;
  /// From the configuration, the front end and the analyzer. Those of the budget are made from `findings`.
  std::vector<Diagnostic> problems;
  std::vector<BudgetRule> budget;
  std::vector<BudgetFinding> findings;
  std::optional<Comparison> comparison;  ///< With the baseline, if there is one.
  PipelineOptions pipeline;
  std::vector<std::string> adaptations;  ///< What the front end changed in the text, or assumed of it.
  std::vector<DefaultConstant> default_constants;
  std::vector<ConstantSetting> constant_settings;
  std::shared_ptr<const CompiledUnit> unit;
  std::shared_ptr<const Sources> sources;          ///< The text that it is of.
  std::shared_ptr<const Explanation> explanation;  ///< Null until it has been asked for.

  bool has_figures() const { return status == Status::ok && !is_pending; }
  const Metrics& metrics() const { return analysis.metrics; }
  const std::string& register_word() const { return target.analyzer->register_word; }
  bool is_over_budget() const;
  bool stands(Standing standing) const { return comparison && comparison->standing == standing; }
  /// Whether it has regressed in a way that fewer live registers would mend.
  bool has_regressed_in_registers() const;
  ResultKey key() const;
  /// "gfx1201", or "high, gfx1201" for a variant.
  std::string tag() const;
};

/// "TILE = 16, 3 = true". Empty if every specialization constant is set.
std::string describe_default_constants(const Result& result);

Diagnostic budget_diagnostic(const Result& result, const BudgetFinding& finding);
/// The result must have regressed.
Diagnostic regression_diagnostic(const Result& result);
/// The problems, then the budget's findings, then any regression.
std::vector<Diagnostic> diagnostics_of(const Result& result);

struct FileReport {
  std::string path;
  std::string given_path;
  std::string identity;               ///< Of its snapshot.
  std::vector<Result> results;        ///< By variant, then entry point, then target.
  std::vector<std::string> variants;  ///< All that are configured, whichever were evaluated.
  fs::path baseline;                  ///< Empty if there is none.
  bool is_foreign = false;
  std::string includer;

  bool is_complete() const;
};

}  // namespace shadergauge
