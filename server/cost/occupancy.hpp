#pragma once

// How many waves of a shader fit on one SIMD of an AMD GPU.

#include <optional>
#include <string_view>

#include "cost/metrics.hpp"

namespace shadergauge {

/// Sources: Mesa's `radv_get_max_waves` and LLVM's `AMDGPUBaseInfo.cpp`.
struct AmdHardware {
  bool is_rdna = false;
  int wave_slots = 0;      ///< Of one SIMD.
  int wave64_vgprs = 0;    ///< The register file of one SIMD. Wave32 has twice the registers, and twice the granule.
  int wave64_granule = 0;  ///< Registers are given out in multiples of this.
  int lds_bytes = 0;       ///< Of one CU (GCN) or WGP (RDNA).
  int lds_granule = 0;
};

/// For a name such as "gfx1201". Nothing for a GPU whose limits are not known here.
std::optional<AmdHardware> amd_hardware(std::string_view gpu);

struct ResourceUse {
  int wave_size = 64;
  int vgprs = 0;
  int sgprs = 0;
  int lds_bytes = 0;          ///< For a workgroup; for a wave if there are no workgroups.
  int workgroup_threads = 0;  ///< 0: the stage has no workgroups of the author's choosing.
};

struct Occupancy {
  int waves = 0;
  Limiter limited_by = Limiter::none;
  std::optional<OccupancyStep> next_step;
};

Occupancy compute_occupancy(const AmdHardware& hardware, const ResourceUse& use);

/// Fills in waves, occupancy, the limiter and the next step.
void add_occupancy(Metrics& metrics, const AmdHardware& hardware, const ResourceUse& use);

/// The LDS that the hardware sets aside for each input of a fragment shader: three vertices of four components.
constexpr int lds_bytes_per_fragment_input = 48;

}  // namespace shadergauge
