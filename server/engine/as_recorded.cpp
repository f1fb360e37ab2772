#include "engine/as_recorded.hpp"

namespace shadergauge {

bool must_measure_as_recorded(const Result& result, const BaselineEntry& entry) {
  return result.status == Status::ok && entry.method != Method::current && entry.compiler == result.analysis.compiler &&
         entry.frontend == result.frontend && !result.stands(Standing::unchanged);
}

Subscription measure_as_recorded(Engine& engine, CompileRequest request, const Result& result,
                                 const BaselineEntry& entry, Urgency urgency,
                                 std::function<void(Analysis)> on_measured) {
  PipelineOptions pipeline = result.pipeline;
  request.options.method = pipeline.method = entry.method;
  request.lines = LineInformation::dropped;
  auto step = std::make_shared<Subscription>();
  auto on_compiled = [&engine, &next = *step, name = result.entry, stage = result.stage, target = result.target,
                      pipeline, urgency, on_measured = std::move(on_measured)](const Compilation& compilation) {
    for (const CompiledUnit& unit : compilation.units) {
      if (unit.entry == name && unit.stage == stage && unit.status == Status::ok) {
        next = engine.analyze(target, {unit.module, pipeline}, urgency, Pace::at_once, on_measured);
        return;
      }
    }
    on_measured({.status = Status::unsupported});
  };
  *step = engine.compile(request, urgency, std::move(on_compiled));
  return Subscription::owning(step);
}

}  // namespace shadergauge
