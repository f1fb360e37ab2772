#include "cost/metrics.hpp"

#include <cmath>

namespace shadergauge {

const std::array<Metric, metric_count>& all_metrics() {
  static const auto metrics = [] {
    std::array<Metric, metric_count> list{};
    for (size_t index = 0; index < metric_count; ++index) {
      list[index] = static_cast<Metric>(index);
    }
    return list;
  }();
  return metrics;
}

std::string_view name_of(Metric metric) {
  constexpr std::array<std::string_view, metric_count> names{
      "registers",    "peak_registers", "scalar_registers", "uniform_registers", "isa_bytes",
      "instructions", "spills",         "scratch_bytes",    "shared_bytes",      "cycles",
      "wave_size",    "waves",          "max_waves",        "occupancy"};
  return names.at(static_cast<size_t>(metric));
}

std::optional<Metric> parse_metric(std::string_view name) {
  for (const Metric metric : all_metrics()) {
    if (name_of(metric) == name) {
      return metric;
    }
  }
  return std::nullopt;
}

std::string_view name_of(Limiter limiter) {
  constexpr std::array<std::string_view, 5> names{"none", "registers", "scalar_registers", "lds", "workgroup_size"};
  return names.at(static_cast<size_t>(limiter));
}

void Metrics::set_waves(double waves, double max_waves) {
  (*this)[Metric::waves] = waves;
  (*this)[Metric::max_waves] = max_waves;
  (*this)[Metric::occupancy] = std::round(10000 * waves / max_waves) / 100;
}

std::optional<double> find_statistic(const std::vector<Statistic>& statistics, std::string_view name) {
  for (const Statistic& statistic : statistics) {
    if (statistic.name == name) {
      return statistic.value;
    }
  }
  return std::nullopt;
}

}  // namespace shadergauge
