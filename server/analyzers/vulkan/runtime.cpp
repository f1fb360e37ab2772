#include "analyzers/vulkan/runtime.hpp"

#include <fmt/core.h>

#include <set>

#include "system/error.hpp"
#include "system/host.hpp"
#include "system/limits.hpp"
#include "system/scratch.hpp"
#include "system/text.hpp"

namespace shadergauge {
namespace {

constexpr std::string_view version_file = "shadergauge-runtime";
constexpr std::string_view wanted_libraries =
    "libvulkan_radeon.so libamdgpu_noop_drm_shim.so libvulkan_nouveau.so libnouveau_noop_drm_shim.so "
    "libvulkan_freedreno.so libfreedreno_noop_drm_shim.so libvulkan_asahi.so libasahi_noop_drm_shim.so";

std::string named_runtime(const ToolPaths& tools) {
  return tools.runtime.empty() ? environment_variable("SHADERGAUGE_RUNTIME") : tools.runtime;
}

bool is_runtime(const fs::path& folder) {
  return is_file(folder / version_file);
}

std::string run_step(const std::vector<std::string>& arguments, const fs::path& scratch) {
  Command command{arguments, whole_environment(), {}};
  command.environment.push_back("TMPDIR=" + scratch.string());
  const ProgramOutput result = run_program(command);
  if (!result.status.succeeded()) {
    throw Error(fmt::format("{} {}:\n{}", arguments.front(), result.status.describe(), trim(result.output)));
  }
  return result.output;
}

/// Unpacks Mesa from Debian 13's backports, and returns the package's version.
std::string unpack_debian(const fs::path& root) {
  const auto mmdebstrap = find_program("mmdebstrap");
  if (!mmdebstrap) {
    throw Error(
        "installing the runtime needs mmdebstrap: run `sudo apt install mmdebstrap debian-archive-keyring`, or use "
        "shadergauge's archive, which holds the runtime");
  }
  const std::string add_backports =
      R"(--setup-hook=sed -n "1s/ trixie / trixie-backports /p" "$1/etc/apt/sources.list" )"
      R"(> "$1/etc/apt/sources.list.d/backports.list")";
  const std::string log = run_step({mmdebstrap->string(), "--variant=extract", "--mode=chrootless", "--verbose",
                                    add_backports, R"(--aptopt=APT::Default-Release "trixie-backports")",
                                    "--include=mesa-vulkan-drivers,mesa-drm-shim", "trixie", root.string()},
                                   root.parent_path());
  // apt reports each download as "Get:N MIRROR SUITE ARCH PACKAGE ARCH VERSION [SIZE]".
  for (const std::string_view line : split_lines(log)) {
    const auto fields = split(line, ' ');
    if (fields.size() > 6 && fields[4] == "mesa-vulkan-drivers") {
      return std::string(fields[6]);
    }
  }
  return "unknown";
}

void copy_libraries(const fs::path& from, const fs::path& to) {
  std::set<std::string> names{std::string(dynamic_loader_name())};
  for (const std::string_view library : split(wanted_libraries, ' ')) {
    names.emplace(library);
    const std::string needs = run_step(
        {(from / dynamic_loader_name()).string(), "--library-path", from.string(), "--list", (from / library).string()},
        from);
    for (const std::string_view line : split_lines(needs)) {
      const std::string_view name = split(trim(line), ' ').front();
      if (!contains(name, "/") && is_file(from / name)) {
        names.emplace(name);
      }
    }
  }
  fs::create_directories(to);
  for (const std::string& name : names) {
    fs::copy_file(from / name, to / name);
  }
}

void copy_licences(const fs::path& root, const fs::path& to) {
  fs::create_directories(to);
  for (const auto& package : fs::directory_iterator(root / "usr/share/doc")) {
    if (is_file(package.path() / "copyright")) {
      fs::copy_file(package.path() / "copyright", to / package.path().filename());
    }
  }
  // The packages' notices refer to these texts by name.
  if (is_folder("/usr/share/common-licenses")) {
    fs::copy("/usr/share/common-licenses", to / "common-licenses");
  }
}

}  // namespace

fs::path runtime_destination(const ToolPaths& tools) {
  const std::string named = named_runtime(tools);
  return named.empty() ? user_data_folder() / "runtime" : real_path(named);
}

std::optional<fs::path> find_runtime(const ToolPaths& tools) {
  const fs::path shipped = helper_program("runtime");
  const fs::path folder = named_runtime(tools).empty() && is_runtime(shipped) ? shipped : runtime_destination(tools);
  return is_runtime(folder) ? std::optional(folder) : std::nullopt;
}

void install_runtime(const fs::path& destination) try {
  if (fs::exists(destination) && !is_runtime(destination) && !fs::is_empty(destination)) {
    throw Error(fmt::format("{} holds something other than a runtime and was left alone", destination.string()));
  }
  fs::create_directories(destination.parent_path());
  sweep_scratch_folders(destination.parent_path());
  const ScratchFolder download(temporary_folder());
  const fs::path root = download.path() / "root";
  const std::string version = unpack_debian(root);

  const ScratchFolder staging(destination.parent_path());
  const fs::path fresh = staging.path() / "new";
  copy_libraries(root / "usr/lib" / library_triplet(), fresh / "lib");
  copy_licences(root, fresh / "licenses");
  write_file(fresh / version_file, version + "\n");
  if (fs::exists(destination)) {
    fs::rename(destination, staging.path() / "old");
  }
  fs::rename(fresh, destination);
} catch (const fs::filesystem_error& error) {
  throw Error(fmt::format("cannot install the runtime: {}: {}", error.path1().string(), error.code().message()));
}

std::string runtime_version(const fs::path& runtime) {
  return std::string(trim(read_file_if_possible(runtime / version_file, limits::config_bytes).value_or("")));
}

std::optional<fs::path> find_system_mesa(std::string_view library) {
  std::vector<fs::path> folders{fs::path("/usr/lib") / library_triplet(), "/usr/lib64", "/usr/lib"};
  if (const std::string named = environment_variable("SHADERGAUGE_SYSTEM_MESA"); !named.empty()) {
    folders = {named};
  }
  for (const fs::path& folder : folders) {
    if (is_file(folder / library)) {
      return folder;
    }
  }
  return std::nullopt;
}

}  // namespace shadergauge
