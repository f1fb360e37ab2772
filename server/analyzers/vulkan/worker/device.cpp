#include "analyzers/vulkan/worker/device.hpp"

#include <fmt/core.h>

#include <cstdlib>

#include "system/error.hpp"
#include "system/host.hpp"
#include "system/limits.hpp"
#include "system/text.hpp"

#define INSTANCE_FUNCTION(name) instance_function<PFN_##name>(#name)

namespace shadergauge {
namespace {

constexpr std::string_view get_the_runtime = "Run `shadergauge runtime install` to get a newer one.";

/// Tells a RADV from before Mesa 26 which GPU to pretend to have, and returns its name for that GPU. A name that it
/// does not know aborts the process, and the names change between releases, so they are looked up in the library.
std::string force_family(const DriverChoice& choice) {
  const std::string library = read_file(choice.library, limits::child_reply_bytes);
  for (const std::string& name : {choice.chip, choice.gpu}) {
    std::string family;
    for (const char character : name) {
      family += static_cast<char>(std::toupper(character));
    }
    if (contains(library, "RADV_FORCE_FAMILY") && contains(library, family + '\0')) {
      setenv("RADV_FORCE_FAMILY", name.c_str(), 1);
      return name;
    }
  }
  throw Error(fmt::format("the system's Mesa cannot compile for {}. {}", choice.gpu, get_the_runtime));
}

}  // namespace

void check(VkResult result, std::string_view action) {
  if (result < 0) {
    throw Error(fmt::format("the driver could not {} (VkResult {})", action, static_cast<int>(result)));
  }
}

Device::Device(const DriverChoice& choice) {
  DriverChoice chosen = choice;
  if (choice.forced) {
    chosen.chip = force_family(choice);
  }
  create_instance(chosen);
  choose_physical_device(chosen);
  read_properties(chosen);
  create_device();
  const auto get_device_function = INSTANCE_FUNCTION(vkGetDeviceProcAddr);
#define LOAD(name) name = reinterpret_cast<PFN_vk##name>(get_device_function(handle, "vk" #name));
  SHADERGAUGE_DEVICE_FUNCTIONS(LOAD)
#undef LOAD
}

void Device::create_instance(const DriverChoice& choice) {
  // A Mesa driver is loaded directly. Only the installed GPU goes through the Vulkan loader.
  const bool is_installed_gpu = choice.compiler == "device";
  try {
    get_function_ = reinterpret_cast<PFN_vkGetInstanceProcAddr>(
        load_symbol(choice.library, is_installed_gpu ? "vkGetInstanceProcAddr" : "vk_icdGetInstanceProcAddr"));
  } catch (const Error& error) {
    throw Error(is_installed_gpu
                    ? "no Vulkan loader was found. Install it (Debian: libvulkan1) and your GPU's Vulkan driver."
                    : fmt::format("the driver does not load ({}). {}", error.what(), get_the_runtime));
  }
  const VkApplicationInfo application{
      .sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .pApplicationName = "shadergauge", .apiVersion = VK_API_VERSION_1_3};
  const VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &application};
  if (INSTANCE_FUNCTION(vkCreateInstance)(&info, nullptr, &instance_) != VK_SUCCESS) {
    throw Error("no Vulkan driver could be started. Is your GPU's Vulkan driver installed?");
  }
}

void Device::choose_physical_device(const DriverChoice& choice) {
  const bool is_installed_gpu = choice.compiler == "device";
  std::vector<VkPhysicalDevice> found;
  for (VkPhysicalDevice device :
       enumerate(VkPhysicalDevice{}, INSTANCE_FUNCTION(vkEnumeratePhysicalDevices), instance_)) {
    VkPhysicalDeviceProperties basics{};
    INSTANCE_FUNCTION(vkGetPhysicalDeviceProperties)(device, &basics);
    // A real GPU beside the pretended one must not answer in its place, and a software renderer is no GPU.
    if (basics.deviceType != VK_PHYSICAL_DEVICE_TYPE_CPU && contains(lower_case(basics.deviceName), choice.chip)) {
      found.push_back(device);
    }
  }
  const size_t index = is_installed_gpu ? std::stoul(choice.gpu) : 0;
  if (index >= found.size()) {
    throw Error(is_installed_gpu ? fmt::format("there is no device:{}: Vulkan finds {} on this machine", index,
                                               counted(found.size(), "GPU"))
                                 : fmt::format("this Mesa cannot compile for {}. {}", choice.gpu, get_the_runtime));
  }
  physical_ = found[index];
}

void Device::read_properties(const DriverChoice& choice) {
  for (const VkExtensionProperties& extension : enumerate(
           VkExtensionProperties{}, INSTANCE_FUNCTION(vkEnumerateDeviceExtensionProperties), physical_, nullptr)) {
    extensions_.emplace(extension.extensionName);
  }
  properties.pNext = &properties11;
  properties11.pNext = &properties12;
  properties12.pNext = &properties13;
  INSTANCE_FUNCTION(vkGetPhysicalDeviceProperties2)(physical_, &properties);
  const std::string_view name = properties.properties.deviceName;
  if (!has_extension(VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME)) {
    throw Error(fmt::format("the driver of {} reports no statistics: it lacks {}", name,
                            VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME));
  }
  if (properties.properties.apiVersion < VK_API_VERSION_1_2) {
    throw Error(fmt::format("the driver of {} is older than Vulkan 1.2", name));
  }
  const std::string_view information = properties12.driverInfo;
  if (choice.compiler == "device") {
    compiler = fmt::format("{}, {} {}", name, properties12.driverName, information);
    return;
  }
  // "Mesa 26.1.6-1~bpo13+1 (LLVM 19.1.7)" holds the packager's suffix, which is no part of the compiler.
  const std::string driver = choice.compiler == "radv"     ? "RADV"
                             : choice.compiler == "nvk"    ? "NVK"
                             : choice.compiler == "turnip" ? "Turnip"
                                                           : "Honeykrisp";
  compiler = fmt::format("{}, {}", driver, information.substr(0, information.find_first_of("-(", 5)));
  compiler = std::string(trim(compiler));
}

void Device::create_device() {
  VkPhysicalDevicePipelineExecutablePropertiesFeaturesKHR statistics{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR};
  VkPhysicalDeviceGraphicsPipelineLibraryFeaturesEXT libraries{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_GRAPHICS_PIPELINE_LIBRARY_FEATURES_EXT};
  VkPhysicalDeviceMeshShaderFeaturesEXT mesh{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MESH_SHADER_FEATURES_EXT};
  VkPhysicalDeviceAccelerationStructureFeaturesKHR structures{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ACCELERATION_STRUCTURE_FEATURES_KHR};
  VkPhysicalDeviceRayTracingPipelineFeaturesKHR ray_tracing{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_RAY_TRACING_PIPELINE_FEATURES_KHR};
  VkPhysicalDeviceRayQueryFeaturesKHR ray_query{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_RAY_QUERY_FEATURES_KHR};

  std::vector<const char*> enabled;
  const auto add_features = [this](auto& structure) {
    structure.pNext = features.pNext;
    features.pNext = &structure;
  };
  const auto enable = [&](const char* extension, auto&... structure) {
    if (has_extension(extension)) {
      enabled.push_back(extension);
      (add_features(structure), ...);
    }
  };
  add_features(features11);
  add_features(features12);
  if (properties.properties.apiVersion >= VK_API_VERSION_1_3) {
    add_features(features13);
  }
  enable(VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME, statistics);
  enable(VK_KHR_PIPELINE_LIBRARY_EXTENSION_NAME);
  enable(VK_EXT_GRAPHICS_PIPELINE_LIBRARY_EXTENSION_NAME, libraries);
  enable(VK_EXT_MESH_SHADER_EXTENSION_NAME, mesh);
  enable(VK_KHR_DEFERRED_HOST_OPERATIONS_EXTENSION_NAME);
  enable(VK_KHR_ACCELERATION_STRUCTURE_EXTENSION_NAME, structures);
  enable(VK_KHR_RAY_TRACING_PIPELINE_EXTENSION_NAME, ray_tracing);
  enable(VK_KHR_RAY_QUERY_EXTENSION_NAME, ray_query);
  INSTANCE_FUNCTION(vkGetPhysicalDeviceFeatures2)(physical_, &features);

  // Each of these adds code of the driver's own to every shader.
  features.features.robustBufferAccess = VK_FALSE;
  features13.robustImageAccess = VK_FALSE;
  mesh.meshShaderQueries = VK_FALSE;
  mesh.primitiveFragmentShadingRateMeshShader = VK_FALSE;
  has_libraries = libraries.graphicsPipelineLibrary == VK_TRUE;

  const float priority = 1;
  const VkDeviceQueueCreateInfo queue{
      .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1, .pQueuePriorities = &priority};
  const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                .pNext = &features,
                                .queueCreateInfoCount = 1,
                                .pQueueCreateInfos = &queue,
                                .enabledExtensionCount = static_cast<uint32_t>(enabled.size()),
                                .ppEnabledExtensionNames = enabled.data()};
  check(INSTANCE_FUNCTION(vkCreateDevice)(physical_, &info, nullptr, &handle), "create a device");
  features.pNext = nullptr;
}

}  // namespace shadergauge
