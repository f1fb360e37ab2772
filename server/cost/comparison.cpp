#include "cost/comparison.hpp"

namespace shadergauge {

std::string_view name_of(Standing standing) {
  constexpr std::array<std::string_view, 7> names{"regressed", "worse",     "new",         "removed",
                                                  "better",    "unchanged", "not compared"};
  return names.at(static_cast<size_t>(standing));
}

double loss_in(Metric metric, const Metrics& now, const Metrics& before) {
  const double growth = now[metric] && before[metric] ? *now[metric] - *before[metric] : 0;
  return metric == Metric::occupancy || metric == Metric::waves ? -growth : growth;
}

std::array<double, 4> weigh_change(const Metrics& now, const Metrics& before) {
  return {loss_in(Metric::spills, now, before), loss_in(Metric::occupancy, now, before),
          loss_in(Metric::registers, now, before), loss_in(Metric::isa_bytes, now, before)};
}

Comparison compare(const Metrics& now, const Metrics& before, const Tolerances& tolerances) {
  Tolerances all = tolerances;
  all.insert({{Metric::registers, Tolerance{}},
              {Metric::occupancy, Tolerance{}},
              {Metric::spills, Tolerance{}},
              {Metric::isa_bytes, Tolerance{5, true}}});
  // From RGA, scratch memory is the only sign of spilling.
  if (!now[Metric::spills] && all[Metric::spills] && all[Metric::spills]->amount == 0) {
    all.emplace(Metric::scratch_bytes, Tolerance{});
  }
  Comparison comparison{.before = before};
  for (const auto& [metric, tolerance] : all) {
    constexpr double rounding = 1e-6;  // Occupancy and cycles have decimals.
    if (tolerance && loss_in(metric, now, before) - rounding >
                         tolerance->amount * (tolerance->is_percentage ? before[metric].value_or(0) / 100 : 1)) {
      comparison.regressions.push_back(metric);
    }
  }
  const auto change = weigh_change(now, before);
  const decltype(change) none{};
  comparison.standing = !comparison.regressions.empty() ? Standing::regressed
                        : change == none                ? Standing::unchanged
                        : change > none                 ? Standing::worse
                                                        : Standing::better;
  return comparison;
}

}  // namespace shadergauge
