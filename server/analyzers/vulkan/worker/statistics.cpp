#include "analyzers/vulkan/worker/statistics.hpp"

#include <cmath>

#include "analyzers/amd.hpp"
#include "analyzers/vulkan/amd_gpus.hpp"
#include "system/text.hpp"

// The units of Mesa's statistics are those of its src/util/shader_stats.xml and nvk_shader.c.

namespace shadergauge {
namespace {

/// One metric is one statistic times a factor, rounded up.
struct Mapping {
  Metric metric;
  std::string_view statistic;
  double factor = 1;
};

Metrics map_statistics(const Executable& executable, std::initializer_list<Mapping> table) {
  Metrics metrics;
  for (const Mapping& mapping : table) {
    if (const auto value = find_statistic(executable.statistics, mapping.statistic)) {
      metrics[mapping.metric] = std::ceil(*value * mapping.factor);
    }
  }
  if (executable.wave_size > 0) {
    metrics[Metric::wave_size] = executable.wave_size;
  }
  return metrics;
}

/// An installed GPU is known by Mesa's name for its chip, as in "AMD Radeon RX 7900 XT (RADV NAVI31)".
std::optional<AmdHardware> hardware_of(const Device& device, std::string_view gpu) {
  const std::string name = lower_case(device.properties.properties.deviceName);
  for (const AmdGpu& known : amd_gpus) {
    if (known.name == gpu || contains(name, std::string(known.chip) + ")")) {
      return amd_hardware(known.name);
    }
  }
  return std::nullopt;
}

/// RADV builds a ray-tracing stage as a function that a pipeline calls or inlines (Mesa's radv_pipeline_rt.c).
void disown_pipeline_figures(Analysis& analysis, Stage stage) {
  Metrics& metrics = analysis.metrics;
  metrics.not_its_own = {Metric::spills, Metric::scratch_bytes, Metric::shared_bytes,
                         Metric::waves,  Metric::max_waves,     Metric::occupancy};
  for (const Metric metric : metrics.not_its_own) {
    metrics[metric].reset();
  }
  analysis.notes.emplace_back(
      "A ray-tracing stage is compiled as a library. Its occupancy is that of the whole pipeline, and its spills and "
      "scratch memory come from the call ABI, so these are left out and no budget applies to them.");
  if (stage == Stage::rahit || stage == Stage::rint) {
    metrics.not_its_own.push_back(Metric::registers);
    analysis.notes.emplace_back(
        "A pipeline inlines any-hit and intersection shaders. Their VGPRs here are what the call ABI sets aside, and "
        "no "
        "budget applies to them: go by the live peak.");
  }
}

void add_radv_metrics(Analysis& analysis, const std::optional<AmdHardware>& hardware, const Module& module,
                      const Executable& executable) {
  // On RDNA "SGPRs" is a constant, since every wave gets them all. On GCN it is an allocation, and limits occupancy.
  const bool is_gcn = hardware && !hardware->is_rdna();
  analysis.metrics = map_statistics(executable, {{Metric::registers, "VGPRs"},
                                                 {Metric::peak_registers, "Pre-Sched VGPRs"},
                                                 {Metric::scalar_registers, is_gcn ? "SGPRs" : "Pre-Sched SGPRs"},
                                                 {Metric::isa_bytes, "Code size"},
                                                 {Metric::instructions, "Instructions"},
                                                 {Metric::spills, "Spilled VGPRs"},
                                                 {Metric::shared_bytes, "LDS size"},
                                                 // The statistic is for a whole wave.
                                                 {Metric::scratch_bytes, "Scratch size", 1.0 / executable.wave_size}});
  if (is_ray_tracing(module.stage)) {
    disown_pipeline_figures(analysis, module.stage);
  } else if (hardware) {
    RadvFacts facts{find_statistic(executable.statistics, "Combined inputs")};
    if (const auto subgroups = find_statistic(executable.statistics, "Subgroups per SIMD")) {
      facts.waves = is_gcn ? *subgroups : *subgroups * 32 / executable.wave_size;  // RDNA's are counted as wave32.
    }
    add_amd_occupancy(analysis, *hardware, module, facts);
  }
}

/// These drivers do not report shared memory. They lay it out with no padding, as the reflection counts it.
OccupancyModel model_of(const Core& core, const Metrics& metrics, const Module& module) {
  return {core,
          {.wave_size = static_cast<int>(metrics[Metric::wave_size].value_or(32)),
           .registers = static_cast<int>(metrics[Metric::registers].value_or(0)),
           .shared_bytes = static_cast<int>(module.reflection.shared_bytes),
           .workgroup_threads = static_cast<int>(module.reflection.workgroup_threads())}};
}

void add_modelled_occupancy(Analysis& analysis, const OccupancyModel& model, const Module& module) {
  add_occupancy(analysis.metrics, model, model.use);
  analysis.occupancy = model;
  if (!has_workgroups(module.stage)) {
    analysis.notes.emplace_back(
        "In graphics stages occupancy leaves out the room for inputs and outputs, whose limits are not published.");
  } else if (analysis.metrics.is_limited_by(Limiter::lds)) {
    analysis.notes.emplace_back("Shared memory is counted as declared, since the driver does not report it.");
  }
}

void add_nvk_metrics(Analysis& analysis, std::string_view gpu, const Module& module, const Executable& executable) {
  analysis.metrics = map_statistics(executable, {{Metric::registers, "Number of GPRs"},
                                                 {Metric::isa_bytes, "Code size"},
                                                 {Metric::instructions, "Instruction count"},
                                                 {Metric::spills, "Spills to memory"},
                                                 {Metric::scratch_bytes, "SLM size"}});
  if (const auto core = nvidia_core(gpu); core && analysis.metrics[Metric::registers]) {
    analysis.first_method_waves = find_statistic(executable.statistics, "Max warps/SM").value_or(0) / core->simds;
    add_modelled_occupancy(analysis, model_of(*core, analysis.metrics, module), module);
  }
}

/// The driver's own count has registers, shared memory and the stack for nested branches, but not whole workgroups.
void add_turnip_occupancy(Analysis& analysis, std::string_view gpu, const Module& module, double drivers_waves) {
  constexpr int wave_slots = 16;  // Of one core, from the Adreno 630 on.
  Metrics& metrics = analysis.metrics;
  const auto core = adreno_core(gpu, static_cast<int>(metrics[Metric::wave_size].value_or(64)));
  analysis.first_method_waves = drivers_waves;
  OccupancyModel model = model_of(core.value_or(Core{}), metrics, module);
  Core as_the_driver = model.core;
  as_the_driver.residency = Residency::waves;
  const double explained = count_waves(as_the_driver, model.use);
  if (!core || explained < drivers_waves) {
    metrics.set_waves(drivers_waves, std::max<double>(wave_slots, drivers_waves));
    analysis.notes.emplace_back("Occupancy is the driver's own count, which leaves out whole workgroups.");
    return;
  }
  model.core.branch_stack_waves = drivers_waves < explained ? static_cast<int>(drivers_waves) : 0;
  add_modelled_occupancy(analysis, model, module);
  // With few enough registers the compiler doubles the wave size (`ir3_should_double_threadsize`), and the waves that
  // were promised would not come.
  const bool may_double =
      gpu != "a830" && model.use.wave_size == 64 && (module.stage == Stage::comp || module.stage == Stage::frag);
  const auto doubles = [&](const ResourceChange& change) {
    return change.resource == Limiter::registers && change.amount <= core->registers.front().at_most;
  };
  if (may_double && metrics.next_step && std::ranges::any_of(metrics.next_step->changes, doubles)) {
    metrics.next_step.reset();
  }
}

void add_turnip_metrics(Analysis& analysis, std::string_view gpu, const Module& module, const Executable& executable) {
  Metrics& metrics = analysis.metrics;
  metrics =
      map_statistics(executable, {{Metric::isa_bytes, "Code size", 4}, {Metric::instructions, "Instruction Count"}});
  // Both count four-component registers, and two half registers take the room of a full one. This is the sum from
  // which the compiler itself works out occupancy (ir3_collect_info).
  if (const auto full = find_statistic(executable.statistics, "Registers used")) {
    metrics[Metric::registers] =
        4 * (*full + std::ceil(find_statistic(executable.statistics, "Half-registers used").value_or(0) / 2));
  }
  // Stores to private memory are spills or indexed arrays. The driver does not say which, unless there are none.
  if (find_statistic(executable.statistics, "STP Count") == 0) {
    metrics[Metric::spills] = 0;
  }
  if (const auto waves = find_statistic(executable.statistics, "Max Waves Per Core")) {
    add_turnip_occupancy(analysis, gpu, module, *waves);
  }
}

void add_honeykrisp_metrics(Analysis& analysis, const Module& module, const Executable& executable) {
  analysis.metrics = map_statistics(executable, {{Metric::registers, "GPRs", 0.5},  // It counts 16-bit halves.
                                                 {Metric::isa_bytes, "Code size"},
                                                 {Metric::instructions, "Instructions"},
                                                 {Metric::spills, "Spills"},
                                                 {Metric::scratch_bytes, "Scratch"}});
  if (const auto threads = find_statistic(executable.statistics, "Threads")) {
    const OccupancyModel model = model_of(apple_core(), analysis.metrics, module);
    analysis.first_method_waves = *threads / model.use.wave_size;
    add_modelled_occupancy(analysis, model, module);
    if (has_workgroups(module.stage)) {
      analysis.notes.emplace_back(
          "Occupancy leaves out shared memory and the number of workgroups on a core, whose limits Apple does not "
          "publish.");
    }
  }
}

// "Local Memory Size" is not used: it reads as 2^36 for shaders that have none.
Metrics nvidia_metrics(const Executable& executable) {
  return map_statistics(executable, {{Metric::registers, "Register Count"},
                                     {Metric::isa_bytes, "Binary Size"},
                                     {Metric::shared_bytes, "Shared Memory Size"}});
}

}  // namespace

void add_metrics(Analysis& analysis, const Device& device, std::string_view gpu, const Module& module,
                 const Executable& executable) {
  // Debian 12's headers are older than these two drivers.
  constexpr int nvk = 24;
  constexpr int honeykrisp = 26;
  switch (static_cast<int>(device.properties12.driverID)) {
    case VK_DRIVER_ID_MESA_RADV:
      add_radv_metrics(analysis, hardware_of(device, gpu), module, executable);
      break;
    case nvk:
      add_nvk_metrics(analysis, gpu, module, executable);
      break;
    case VK_DRIVER_ID_MESA_TURNIP:
      add_turnip_metrics(analysis, gpu, module, executable);
      break;
    case honeykrisp:
      add_honeykrisp_metrics(analysis, module, executable);
      break;
    case VK_DRIVER_ID_NVIDIA_PROPRIETARY:
      analysis.metrics = nvidia_metrics(executable);
      break;
    default:
      // A name does not give its unit away. The rest stays under the driver's own names.
      analysis.metrics = map_statistics(
          executable, {{Metric::instructions, "Instructions"}, {Metric::instructions, "Instruction Count"}});
  }
}

}  // namespace shadergauge
