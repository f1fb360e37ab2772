#pragma once

#include "engine/engine.hpp"
#include "engine/result.hpp"

namespace shadergauge {

/// Whether the result differs from its baseline in a way that may be ours and not the shader's.
bool must_measure_as_recorded(const Result& result, const BaselineEntry& entry);

/// Measures the result's unit again, in the way that the entry was measured. `request` is the one that made the unit.
Subscription measure_as_recorded(Engine& engine, CompileRequest request, const Result& result,
                                 const BaselineEntry& entry, Urgency urgency,
                                 std::function<void(Analysis)> on_measured);

}  // namespace shadergauge
