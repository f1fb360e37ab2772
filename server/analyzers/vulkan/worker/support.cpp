#include "analyzers/vulkan/worker/support.hpp"

#include <fmt/core.h>

#include <map>

#include "analyzers/analysis.hpp"
#include "system/text.hpp"

namespace shadergauge {
namespace {

/// SPIR-V capabilities, separated by spaces, and whether the device has them. From the Vulkan specification's appendix
/// "Vulkan Environment for SPIR-V".
struct Requirement {
  std::string_view capabilities;
  bool is_met = false;
};

std::vector<Requirement> requirements(const Device& device) {
  const VkPhysicalDeviceFeatures& core = device.features.features;
  const VkPhysicalDeviceVulkan11Features& v11 = device.features11;
  const VkPhysicalDeviceVulkan12Features& v12 = device.features12;
  const auto has = [&](const char* extension) { return device.has_extension(extension); };
  const auto subgroups = [&](VkFlags kind) { return (device.properties11.subgroupSupportedOperations & kind) != 0; };
  const auto on = [](VkBool32 feature) { return feature == VK_TRUE; };
  return {
      {"Geometry", on(core.geometryShader)},
      {"Tessellation", on(core.tessellationShader)},
      {"Float64", on(core.shaderFloat64)},
      {"Int64", on(core.shaderInt64)},
      {"Int16", on(core.shaderInt16)},
      {"Int8", on(v12.shaderInt8)},
      {"Float16", on(v12.shaderFloat16)},
      {"Int64Atomics", on(v12.shaderBufferInt64Atomics)},
      {"StorageImageMultisample ImageMSArray", on(core.shaderStorageImageMultisample)},
      {"SparseResidency", on(core.shaderResourceResidency)},
      {"MinLod", on(core.shaderResourceMinLod)},
      {"MultiViewport", on(core.multiViewport)},
      {"CullDistance", on(core.shaderCullDistance)},
      {"MultiView", on(v11.multiview)},
      {"VariablePointers", on(v11.variablePointers)},
      {"StorageBuffer16BitAccess StorageUniformBufferBlock16", on(v11.storageBuffer16BitAccess)},
      {"UniformAndStorageBuffer16BitAccess StorageUniform16", on(v11.uniformAndStorageBuffer16BitAccess)},
      {"StoragePushConstant16", on(v11.storagePushConstant16)},
      {"StorageInputOutput16", on(v11.storageInputOutput16)},
      {"StorageBuffer8BitAccess", on(v12.storageBuffer8BitAccess)},
      {"UniformAndStorageBuffer8BitAccess", on(v12.uniformAndStorageBuffer8BitAccess)},
      {"StoragePushConstant8", on(v12.storagePushConstant8)},
      {"PhysicalStorageBufferAddresses", on(v12.bufferDeviceAddress)},
      {"VulkanMemoryModel", on(v12.vulkanMemoryModel)},
      {"RuntimeDescriptorArray", on(v12.runtimeDescriptorArray)},
      {"ShaderViewportIndex", on(v12.shaderOutputViewportIndex)},
      {"ShaderLayer", on(v12.shaderOutputLayer)},
      {"GroupNonUniformArithmetic", subgroups(VK_SUBGROUP_FEATURE_ARITHMETIC_BIT)},
      {"GroupNonUniformClustered", subgroups(VK_SUBGROUP_FEATURE_CLUSTERED_BIT)},
      {"GroupNonUniformQuad", subgroups(VK_SUBGROUP_FEATURE_QUAD_BIT)},
      {"GroupNonUniformPartitionedNV", subgroups(VK_SUBGROUP_FEATURE_PARTITIONED_BIT_NV)},
      {"TransformFeedback GeometryStreams", has("VK_EXT_transform_feedback")},
      {"MeshShadingEXT", has("VK_EXT_mesh_shader")},
      {"RayTracingKHR", has("VK_KHR_ray_tracing_pipeline")},
      {"RayQueryKHR", has("VK_KHR_ray_query")},
      {"RayCullMaskKHR", has("VK_KHR_ray_tracing_maintenance1")},
      {"RayTracingPositionFetchKHR RayQueryPositionFetchKHR", has("VK_KHR_ray_tracing_position_fetch")},
      {"RayTracingOpacityMicromapEXT", has("VK_EXT_opacity_micromap")},
      {"FragmentShadingRateKHR", has("VK_KHR_fragment_shading_rate")},
      {"FragmentBarycentricKHR FragmentBarycentricNV", has("VK_KHR_fragment_shader_barycentric")},
      {"FragmentDensityEXT ShadingRateNV", has("VK_EXT_fragment_density_map") || has("VK_NV_shading_rate_image")},
      {"FragmentShaderSampleInterlockEXT FragmentShaderPixelInterlockEXT", has("VK_EXT_fragment_shader_interlock")},
      {"FragmentFullyCoveredEXT", has("VK_EXT_conservative_rasterization")},
      {"StencilExportEXT", has("VK_EXT_shader_stencil_export")},
      {"Int64ImageEXT", has("VK_EXT_shader_image_atomic_int64")},
      {"AtomicFloat32AddEXT AtomicFloat64AddEXT", has("VK_EXT_shader_atomic_float")},
      {"AtomicFloat16AddEXT AtomicFloat16MinMaxEXT AtomicFloat32MinMaxEXT AtomicFloat64MinMaxEXT",
       has("VK_EXT_shader_atomic_float2")},
      {"CooperativeMatrixKHR", has("VK_KHR_cooperative_matrix")},
      {"BFloat16TypeKHR", has("VK_KHR_shader_bfloat16")},
      {"Float8EXT", has("VK_EXT_shader_float8")},
      {"ShaderClockKHR", has("VK_KHR_shader_clock")},
      // OpenGL's own: Vulkan has no counterpart.
      {"AtomicStorage SampledRect ImageRect", false},
  };
}

/// Whether the device takes a SPIR-V extension. Those that Vulkan 1.3 took in need nothing; most others are enabled
/// by the Vulkan extension of nearly the same name.
bool takes_extension(const Device& device, const std::string& extension) {
  constexpr std::string_view in_core =
      "SPV_KHR_variable_pointers SPV_KHR_shader_draw_parameters SPV_KHR_8bit_storage SPV_KHR_16bit_storage "
      "SPV_KHR_float_controls SPV_KHR_storage_buffer_storage_class SPV_EXT_shader_viewport_index_layer "
      "SPV_EXT_descriptor_indexing SPV_KHR_vulkan_memory_model SPV_KHR_physical_storage_buffer "
      "SPV_EXT_physical_storage_buffer SPV_EXT_demote_to_helper_invocation SPV_KHR_non_semantic_info "
      "SPV_KHR_terminate_invocation SPV_KHR_multiview SPV_KHR_integer_dot_product SPV_KHR_device_group "
      "SPV_KHR_no_integer_wrap_decoration SPV_GOOGLE_decorate_string SPV_GOOGLE_hlsl_functionality1 "
      "SPV_GOOGLE_user_type SPV_KHR_relaxed_extended_instruction";
  static const std::map<std::string, std::string> renamed{
      {"SPV_KHR_ray_tracing", "VK_KHR_ray_tracing_pipeline"},
      {"SPV_KHR_ray_cull_mask", "VK_KHR_ray_tracing_maintenance1"},
      {"SPV_KHR_shader_ballot", "VK_EXT_shader_subgroup_ballot"},
      {"SPV_KHR_subgroup_vote", "VK_EXT_shader_subgroup_vote"},
      {"SPV_KHR_post_depth_coverage", "VK_EXT_post_depth_coverage"},
      {"SPV_EXT_fragment_invocation_density", "VK_EXT_fragment_density_map"},
      {"SPV_EXT_fragment_fully_covered", "VK_EXT_conservative_rasterization"},
      {"SPV_EXT_shader_image_int64", "VK_EXT_shader_image_atomic_int64"},
      {"SPV_EXT_shader_atomic_float_add", "VK_EXT_shader_atomic_float"},
      {"SPV_EXT_shader_atomic_float16_add", "VK_EXT_shader_atomic_float2"},
      {"SPV_EXT_shader_atomic_float_min_max", "VK_EXT_shader_atomic_float2"},
      {"SPV_NV_shading_rate", "VK_NV_shading_rate_image"},
      {"SPV_NV_shader_invocation_reorder", "VK_NV_ray_tracing_invocation_reorder"},
      {"SPV_EXT_shader_invocation_reorder", "VK_EXT_ray_tracing_invocation_reorder"},
      {"SPV_NV_fragment_shader_barycentric", "VK_KHR_fragment_shader_barycentric"},
      {"SPV_NV_compute_shader_derivatives", "VK_KHR_compute_shader_derivatives"},
  };
  if (is_one_of(extension, in_core)) {
    return true;
  }
  if (const auto other = renamed.find(extension); other != renamed.end() && device.has_extension(other->second)) {
    return true;
  }
  const size_t vendor_end = extension.find('_', 4);
  if (vendor_end == std::string::npos) {
    return false;
  }
  const std::string vendor = "VK" + extension.substr(3, vendor_end - 2);
  const std::string subject = extension.substr(vendor_end + 1);
  return device.has_extension(vendor + subject) || device.has_extension(vendor + "shader_" + subject);
}

void require_at_most(uint64_t wanted, uint64_t limit, std::string_view what) {
  if (wanted > limit) {
    throw Unsupported(fmt::format("the shader needs {} {}, and this GPU allows {}", wanted, what, limit));
  }
}

void require_limits(const VkPhysicalDeviceLimits& limits, const Module& module) {
  constexpr uint64_t most_descriptors = 1 << 20;  // Drivers allocate for each binding number up to the highest.
  const Reflection& reflection = module.reflection;
  require_at_most(reflection.push_constant_bytes, limits.maxPushConstantsSize, "bytes of push constants");
  require_at_most(reflection.workgroup_threads(), limits.maxComputeWorkGroupInvocations, "threads in a workgroup");
  require_at_most(reflection.shared_bytes, limits.maxComputeSharedMemorySize, "bytes of shared memory");
  require_at_most(std::max(reflection.input_vertices, reflection.output_vertices),
                  std::max(limits.maxTessellationPatchSize, 6U), "vertices in a patch");
  for (const Binding& binding : reflection.bindings) {
    require_at_most(uint64_t{binding.set} + 1, limits.maxBoundDescriptorSets, "descriptor sets");
    require_at_most(uint64_t{binding.binding} + binding.count, most_descriptors, "descriptors in a set");
    require_at_most(uint64_t{binding.attachment_index} + 1, 64, "input attachments");
  }
  for (const Slot& slot : reflection.inputs.slots) {
    require_at_most(uint64_t{slot.location} + 1, module.stage == Stage::vert ? limits.maxVertexInputAttributes : 32,
                    "input locations");
  }
  for (const Slot& slot : reflection.outputs.slots) {
    require_at_most(uint64_t{slot.location} + 1, module.stage == Stage::frag ? limits.maxColorAttachments : 32,
                    "output locations");
  }
}

}  // namespace

void require_support(const Device& device, const Module& module) {
  static const std::vector<Requirement> known = requirements(device);
  std::vector<std::string> lacking;
  for (const std::string& capability : module.reflection.capabilities) {
    for (const Requirement& requirement : known) {
      if (!requirement.is_met && is_one_of(capability, requirement.capabilities)) {
        lacking.push_back(capability);
      }
    }
  }
  for (const std::string& extension : module.reflection.extensions) {
    if (!takes_extension(device, extension)) {
      lacking.push_back(extension);
    }
  }
  if (!lacking.empty()) {
    throw Unsupported(
        fmt::format("the shader needs {}, which {} does not offer on this GPU", join(lacking, ", "), device.compiler));
  }
  require_limits(device.properties.properties.limits, module);
}

}  // namespace shadergauge
