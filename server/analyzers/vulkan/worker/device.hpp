#pragma once

#define VK_NO_PROTOTYPES
#include <vulkan/vulkan_core.h>

#include <map>
#include <set>
#include <string>
#include <vector>

#include "analyzers/vulkan/worker/registry.hpp"
#include "model/module.hpp"

namespace shadergauge {

/// The worker's arguments.
struct DriverChoice {
  std::string compiler;
  std::string gpu;
  std::string library;
  std::string chip;     ///< For RADV, Mesa's name for the GPU.
  bool forced = false;  ///< There is no shim: RADV must be told which GPU to pretend to have.
};

// NOLINTBEGIN(bugprone-macro-parentheses)
#define SHADERGAUGE_DEVICE_FUNCTIONS(X) \
  X(CreateShaderModule)                 \
  X(DestroyShaderModule)                \
  X(CreateDescriptorSetLayout)          \
  X(DestroyDescriptorSetLayout)         \
  X(CreatePipelineLayout)               \
  X(DestroyPipelineLayout)              \
  X(CreateRenderPass)                   \
  X(DestroyRenderPass)                  \
  X(CreateComputePipelines)             \
  X(CreateGraphicsPipelines)            \
  X(CreateRayTracingPipelinesKHR)       \
  X(DestroyPipeline)                    \
  X(GetPipelineExecutablePropertiesKHR) \
  X(GetPipelineExecutableStatisticsKHR) \
  X(GetPipelineExecutableInternalRepresentationsKHR)

/// Native Vulkan games leave buffer access unchecked. DXVK and vkd3d-proton make it robust, which adds bounds checks.
enum class BufferAccess : uint8_t { unchecked, robust };

/// A Vulkan device, open for the life of the worker, with every feature that a shader can ask for.
class Device {
 public:
  /// Throws Error.
  Device(const DriverChoice& choice, BufferAccess access);
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;

  bool has_extension(const std::string& name) const { return extensions_.contains(name); }
  bool offers(const Enabler& enabler) const;

  VkDevice handle = VK_NULL_HANDLE;
  std::string compiler;  ///< "RADV, Mesa 26.1.6".
  VkPhysicalDeviceProperties2 properties{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2};
  VkPhysicalDeviceVulkan11Properties properties11{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES};
  VkPhysicalDeviceVulkan12Properties properties12{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_PROPERTIES};
  VkPhysicalDeviceVulkan13Properties properties13{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_PROPERTIES};
  VkPhysicalDeviceMeshShaderPropertiesEXT mesh_properties{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MESH_SHADER_PROPERTIES_EXT};
  std::vector<CooperativeMatrix> cooperative_matrices;  ///< The types that it can multiply and add.
  bool has_libraries = false;                           ///< A graphics stage can be compiled without the others.

#define SHADERGAUGE_DECLARE(name) PFN_vk##name name = nullptr;
  SHADERGAUGE_DEVICE_FUNCTIONS(SHADERGAUGE_DECLARE)
#undef SHADERGAUGE_DECLARE
  // NOLINTEND(bugprone-macro-parentheses)

 private:
  template <class Function>
  Function instance_function(const char* name) const {
    return reinterpret_cast<Function>(get_function_(instance_, name));
  }
  void create_instance(const DriverChoice& choice);
  void choose_physical_device(const DriverChoice& choice);
  void read_properties(const DriverChoice& choice);
  void read_cooperative_matrices();
  bool has_any_of(std::string_view versions_or_extensions) const;
  void read_features(BufferAccess access);
  void create_device();

  PFN_vkGetInstanceProcAddr get_function_ = nullptr;
  VkInstance instance_ = VK_NULL_HANDLE;
  VkPhysicalDevice physical_ = VK_NULL_HANDLE;
  std::set<std::string> extensions_;
  std::map<int, FeatureBlock> features_;  ///< By their structure's type, and only those that are turned on.
};

/// Throws Error unless the result is a success.
void check(VkResult result, std::string_view action);

/// Vulkan's two calls for a list: one for its length and one for its items, which start as copies of `blank`.
template <class Item, class Function, class... Arguments>
std::vector<Item> enumerate(const Item& blank, Function function, Arguments... arguments) {
  uint32_t count = 0;
  if (function(arguments..., &count, nullptr) < 0) {
    return {};
  }
  std::vector<Item> items(count, blank);
  check(function(arguments..., &count, items.data()), "answer a query");
  items.resize(count);
  return items;
}

}  // namespace shadergauge
