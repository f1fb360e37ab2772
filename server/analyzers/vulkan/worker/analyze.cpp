#include "analyzers/vulkan/worker/analyze.hpp"

#include <fmt/core.h>

#include "analyzers/vulkan/worker/pipeline.hpp"
#include "analyzers/vulkan/worker/statistics.hpp"
#include "analyzers/vulkan/worker/support.hpp"
#include "cost/liveness.hpp"
#include "system/text.hpp"

namespace shadergauge {
namespace {

void require_wave_size(const Device& device, int wave_size) {
  const auto wanted = static_cast<uint32_t>(wave_size);
  const VkPhysicalDeviceVulkan13Properties& sizes = device.properties13;
  if (wave_size != 0 && (wanted < sizes.minSubgroupSize || wanted > sizes.maxSubgroupSize)) {
    throw Unsupported(
        fmt::format("this GPU has no wave{}: its waves have {} threads", wave_size, device.properties11.subgroupSize));
  }
}

/// The first that holds the stage. Later ones are the driver's helpers: a copy shader, a variant for binning.
const Executable& executable_of(const std::vector<Executable>& executables, const Device& device, Stage stage) {
  for (const Executable& executable : executables) {
    if ((executable.stages & stage_flag(stage)) != 0) {
      return executable;
    }
  }
  throw Unsupported(
      fmt::format("{} reports no figures of its own for {} shaders", device.compiler, long_name_of(stage)));
}

void note_merged_stages(const Executable& executable, Stage stage, Analysis& analysis) {
  for (const Stage other : {Stage::vert, Stage::tesc, Stage::tese}) {
    if (other != stage && (executable.stages & stage_flag(other)) != 0) {
      analysis.notes.push_back(fmt::format(
          "This GPU merges the {} shader into the {} shader. The figures include a small generated {} shader in place "
          "of yours.",
          long_name_of(other), long_name_of(stage), long_name_of(other)));
    }
  }
}

std::string disassembly_of(const std::vector<Representation>& representations, const Device& device) {
  for (const Representation& representation : representations) {
    if (contains(lower_case(representation.name), "assembly") && !representation.text.empty()) {
      return representation.text;
    }
  }
  throw Unsupported(device.compiler + " gives no disassembly");
}

Pressure pressure_of(const std::vector<Representation>& representations, const Analysis& analysis,
                     const AnalysisRequest& request) {
  const auto ir = std::ranges::find(representations, "ACO IR", &Representation::name);
  if (ir == representations.end() || !contains(ir->text, "\t// ")) {
    if (is_ray_tracing(request.module.stage)) {
      throw Unsupported(fmt::format("{} gives no line information for this {} shader", analysis.compiler,
                                    long_name_of(request.module.stage)));
    }
    throw Unsupported(fmt::format(
        "{} gives no line information, and `shadergauge runtime install` gets a Mesa that does", analysis.compiler));
  }
  Pressure pressure = measure_pressure(parse_aco_ir(ir->text), request.detail == Detail::listing);
  // The IR's text is no interface. If it changes shape, this is how that shows.
  if (pressure.peak_registers != analysis.metrics[Metric::peak_registers]) {
    throw Unsupported(
        fmt::format("the peak read from the compiler's IR ({}) is not the compiler's own ({}), so it cannot be trusted",
                    pressure.peak_registers, analysis.metrics[Metric::peak_registers].value_or(0)));
  }
  return pressure;
}

}  // namespace

void analyze_on_device(const Device& device, std::string_view gpu, const AnalysisRequest& request, Analysis& analysis) {
  const Module& module = request.module;
  require_support(device, module);
  require_wave_size(device, request.wave_size);
  const Pipeline pipeline(device, request);
  const std::vector<Executable> executables = pipeline.executables();
  const Executable& executable = executable_of(executables, device, module.stage);
  if (request.wave_size != 0 && executable.wave_size != request.wave_size) {
    throw Unsupported(fmt::format("{} compiles this {} shader as wave{} only", device.compiler,
                                  long_name_of(module.stage), executable.wave_size));
  }
  analysis.metrics = metrics_of(device, gpu, module, executable);
  analysis.statistics = executable.statistics;
  // It names the compile and says nothing of the shader.
  std::erase_if(analysis.statistics, [](const Statistic& entry) { return contains(lower_case(entry.name), "hash"); });
  note_merged_stages(executable, module.stage, analysis);
  if (request.detail == Detail::disassembly) {
    analysis.disassembly = disassembly_of(pipeline.representations(executable), device);
  } else if (needs_lines(request.detail)) {
    analysis.pressure = pressure_of(pipeline.representations(executable), analysis, request);
  }
}

}  // namespace shadergauge
