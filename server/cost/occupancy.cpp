#include "cost/occupancy.hpp"

#include <algorithm>

#include "system/text.hpp"

namespace shadergauge {
namespace {

constexpr int simds = 4;  // In a CU (GCN) or a WGP (RDNA).
constexpr int gcn_sgprs = 800;
constexpr int gcn_sgpr_granule = 16;
// A workgroup of several waves takes one of this many barriers.
constexpr int gcn_barriers = 16;
constexpr int rdna_barriers = 32;

int divide_up(int value, int divisor) {
  return (value + divisor - 1) / divisor;
}

int round_up(int value, int granule) {
  return divide_up(std::max(value, 1), granule) * granule;
}

int vgpr_granule(const AmdHardware& hardware, const ResourceUse& use) {
  return hardware.wave64_granule * 64 / use.wave_size;
}

int count_waves(const AmdHardware& hardware, const ResourceUse& use) {
  const int vgpr_file = hardware.wave64_vgprs * 64 / use.wave_size;
  int waves = std::min(hardware.wave_slots, vgpr_file / round_up(use.vgprs, vgpr_granule(hardware, use)));
  if (!hardware.is_rdna) {
    waves = std::min(waves, gcn_sgprs / round_up(use.sgprs, gcn_sgpr_granule));
  }
  // Workgroups are resident whole. Where they do not divide among the SIMDs, this counts the fullest, as LLVM does.
  const int waves_in_group = std::max(1, divide_up(use.workgroup_threads, use.wave_size));
  int groups = waves * simds / waves_in_group;
  if (waves_in_group > 1) {
    groups = std::min(groups, hardware.is_rdna ? rdna_barriers : gcn_barriers);
  }
  if (use.lds_bytes > 0) {
    groups = std::min(groups, hardware.lds_bytes / round_up(use.lds_bytes, hardware.lds_granule));
  }
  return divide_up(groups * waves_in_group, simds);
}

/// The largest multiple of `granule` below the resource's present amount that fits more waves.
std::optional<OccupancyStep> find_step(const AmdHardware& hardware, ResourceUse use, int ResourceUse::*resource,
                                       int granule) {
  const int waves = count_waves(hardware, use);
  for (int amount = round_up(use.*resource, granule) - granule; amount > 0; amount -= granule) {
    use.*resource = amount;
    if (const int more = count_waves(hardware, use); more > waves) {
      return OccupancyStep{amount, more};
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<AmdHardware> amd_hardware(std::string_view gpu) {
  constexpr int kibibyte = 1024;
  if (gpu == "gfx803") {  // Polaris, which Mesa gives 8 slots.
    return AmdHardware{false, 8, 256, 4, 64 * kibibyte, 512};
  }
  if (is_one_of(gpu, "gfx900 gfx902 gfx904 gfx906 gfx909 gfx90c")) {
    return AmdHardware{false, 10, 256, 4, 64 * kibibyte, 512};
  }
  if (is_one_of(gpu, "gfx1010 gfx1011 gfx1012")) {
    return AmdHardware{true, 20, 512, 4, 128 * kibibyte, 512};
  }
  if (is_one_of(gpu,
                "gfx1030 gfx1031 gfx1032 gfx1033 gfx1034 gfx1035 gfx1036 gfx1102 gfx1103 gfx1150 gfx1152 gfx1153")) {
    return AmdHardware{true, 16, 512, 8, 128 * kibibyte, 1024};
  }
  if (is_one_of(gpu, "gfx1100 gfx1101 gfx1151 gfx1200 gfx1201")) {
    return AmdHardware{true, 16, 768, 12, 128 * kibibyte, 1024};
  }
  return std::nullopt;
}

Occupancy compute_occupancy(const AmdHardware& hardware, const ResourceUse& use) {
  const int waves = count_waves(hardware, use);
  if (waves == hardware.wave_slots) {
    return {waves, Limiter::none, std::nullopt};
  }
  // The limiter is the resource of which less would help.
  if (const auto step = find_step(hardware, use, &ResourceUse::vgprs, vgpr_granule(hardware, use))) {
    return {waves, Limiter::registers, step};
  }
  if (const auto step = find_step(hardware, use, &ResourceUse::lds_bytes, hardware.lds_granule)) {
    return {waves, Limiter::lds, step};
  }
  if (const auto step = find_step(hardware, use, &ResourceUse::sgprs, gcn_sgpr_granule)) {
    return {waves, Limiter::scalar_registers, step};
  }
  // No single one would: either the workgroup's size is the limit, or two resources are level.
  if (count_waves(hardware, {use.wave_size, 0, 0, 0, use.workgroup_threads}) == waves) {
    return {waves, Limiter::workgroup_size, find_step(hardware, use, &ResourceUse::workgroup_threads, use.wave_size)};
  }
  // Registers come first, as the LDS may hold nothing but their spills.
  ResourceUse without_lds = use;
  without_lds.lds_bytes = 0;
  return {waves, count_waves(hardware, without_lds) == waves ? Limiter::registers : Limiter::lds, std::nullopt};
}

void add_occupancy(Metrics& metrics, const AmdHardware& hardware, const ResourceUse& use) {
  const Occupancy occupancy = compute_occupancy(hardware, use);
  metrics.set_waves(occupancy.waves, hardware.wave_slots);
  metrics.limited_by = occupancy.limited_by;
  metrics.next_step = occupancy.next_step;
}

}  // namespace shadergauge
