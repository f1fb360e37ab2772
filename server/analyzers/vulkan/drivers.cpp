#include "analyzers/vulkan/drivers.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "analyzers/vulkan/runtime.hpp"
#include "system/digest.hpp"
#include "system/error.hpp"
#include "system/host.hpp"
#include "system/text.hpp"

namespace shadergauge {
namespace {

constexpr std::string_view worker_name = "shadergauge-vulkan";

/// A Mesa driver that runs with no GPU, on top of a shim that plays the kernel's part.
struct MesaDriver {
  std::string compiler;
  std::string library;
  std::string shim;
};

struct AmdGpu {
  std::string_view name;
  std::string_view chip;  ///< Mesa's name for it.
  std::string_view description;
  std::string_view aliases;
};

constexpr std::array<AmdGpu, 14> amd_gpus{{
    {"gfx803", "polaris10", "GCN 4: Radeon RX 480, RX 580", "polaris polaris10 gcn4 rx580"},
    {"gfx900", "vega10", "GCN 5: Radeon RX Vega", "vega vega10 gcn5 gcn"},
    {"gfx902", "raven", "GCN 5: Ryzen 2000 graphics", "raven"},
    {"gfx906", "vega20", "GCN 5: Radeon VII", "vega20"},
    {"gfx90c", "renoir", "GCN 5: Ryzen 4000 and 5000 graphics", "renoir"},
    {"gfx1010", "navi10", "RDNA 1: Radeon RX 5700", "rdna1 navi10"},
    {"gfx1030", "navi21", "RDNA 2: Radeon RX 6800, RX 6900", "rdna2 navi21"},
    {"gfx1033", "vangogh", "RDNA 2: Steam Deck", "steam-deck steamdeck vangogh"},
    {"gfx1035", "rembrandt", "RDNA 2: Radeon 680M", "rembrandt"},
    {"gfx1100", "navi31", "RDNA 3: Radeon RX 7900", "rdna3 navi31"},
    {"gfx1102", "navi33", "RDNA 3: Radeon RX 7600", "navi33"},
    {"gfx1103", "phoenix", "RDNA 3: Radeon 780M", "phoenix"},
    {"gfx1150", "strix1", "RDNA 3.5: Radeon 890M", "rdna3.5 strix strix1"},
    {"gfx1201", "gfx1201", "RDNA 4: Radeon RX 9070", "rdna4 navi48"},
}};

/// The environment is built from nothing: a user's RADV_DEBUG or drirc would change the figures.
Launch mesa_launch(const MesaDriver& driver, const std::string& gpu, const ToolPaths& tools,
                   std::vector<std::string> environment, std::string_view chip = "") {
  const auto runtime = find_runtime(tools);
  const auto folder = runtime ? std::optional(*runtime / "lib") : find_system_mesa(driver.library);
  const bool has_shim = folder && is_file(*folder / driver.shim);
  // Before Mesa 26, RADV could be told to pretend without a shim.
  if (!folder || (!has_shim && chip.empty())) {
    throw Error("no GPU compiler is installed. Run `shadergauge runtime install` to get one.");
  }
  Launch launch{.name = fmt::format("the {}:{} compiler", driver.compiler, gpu)};
  std::vector<std::string>& arguments = launch.command.arguments;
  if (runtime) {
    // The runtime has a newer C library than the system may, so its own loader starts the worker. The loader splits
    // its lists at spaces and colons; from the libraries' own folder they need no path.
    arguments = {(*folder / dynamic_loader_name()).string(), "--library-path", ".", "--preload", driver.shim};
  } else if (has_shim) {
    environment.push_back("LD_PRELOAD=./" + driver.shim);
  }
  arguments.insert(arguments.end(), {helper_program(worker_name).string(), driver.compiler, gpu, "./" + driver.library,
                                     std::string(chip), has_shim ? "shim" : "forced"});
  environment.insert(environment.end(), {"MESA_SHADER_CACHE_DISABLE=true", "DRIRC_CONFIGDIR=/nonexistent",
                                         "MESA_VK_IGNORE_CONFORMANCE_WARNING=true"});
  launch.identity = digest({join(arguments, " "), join(environment, " "), file_stamp(*folder / driver.library),
                            file_stamp(helper_program(worker_name))});
  launch.command.environment = std::move(environment);
  launch.command.folder = *folder;
  return launch;
}

Launch launch_radv(const std::string& gpu, const ToolPaths& tools, Detail detail) {
  const std::string_view chip = std::ranges::find(amd_gpus, gpu, &AmdGpu::name)->chip;
  // RADV reads these once, at its start, so line information takes a worker of its own. Without `nocache` its cache in
  // memory would grow with every edit.
  return mesa_launch({"radv", "libvulkan_radeon.so", "libamdgpu_noop_drm_shim.so"}, gpu, tools,
                     {fmt::format("AMDGPU_GPU_ID={}", chip),
                      needs_lines(detail) ? "RADV_DEBUG=nocache,nirdebuginfo" : "RADV_DEBUG=nocache"},
                     chip);
}

}  // namespace

Analyzer radv_analyzer() {
  Analyzer analyzer{.compiler = "radv",
                    .description = "AMD GPUs, by Mesa's RADV: the compiler that Linux and the Steam Deck use",
                    .register_word = "VGPRs",
                    .has_disassembly = true,
                    .has_line_information = true,
                    .launch = launch_radv};
  for (const AmdGpu& gpu : amd_gpus) {
    analyzer.gpus.push_back({std::string(gpu.name), std::string(gpu.description), std::string(gpu.aliases)});
  }
  return analyzer;
}

}  // namespace shadergauge
