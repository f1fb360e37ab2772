#pragma once

// The files that RGA writes.

#include <optional>
#include <string_view>

#include "cost/metrics.hpp"

namespace shadergauge {

/// The numeric cells of the statistics CSV, by column name. Left out are `N/A`, the columns that this mode always
/// prints as 0, and a last cell that may have been cut. Throws Error unless there is a header and a whole row.
std::vector<Statistic> parse_rga_statistics(std::string_view csv);

struct LiveRegisterSummary {
  std::optional<int> peak;
  std::optional<int> granularity;
};

LiveRegisterSummary parse_rga_live_registers(std::string_view report);

}  // namespace shadergauge
