#include "frontend/worker/reflection.hpp"

// This order gives SPIRV-Cross the same SPIR-V header as the rest of the worker.
#include "frontend/worker/spirv.hpp"

#include <set>
#include <spirv_cross/spirv_cross.hpp>

#include "frontend/worker/spirv_tools.hpp"
#include "system/error.hpp"

namespace shadergauge {
namespace {

using spirv_cross::SPIRType;
using spirv_cross::SPIRVariable;

constexpr uint32_t most_locations = 1024;  // Far past any GPU's limit. It bounds the work on a huge array.
constexpr uint32_t most_hlsl_sets = 4;     // What every GPU has. An HLSL space can be any number.

ScalarKind scalar_kind(SPIRType::BaseType type) {
  if (type == SPIRType::Half || type == SPIRType::Float || type == SPIRType::Double) {
    return ScalarKind::floating;
  }
  const bool is_signed = type == SPIRType::Short || type == SPIRType::Int || type == SPIRType::Int64;
  return is_signed ? ScalarKind::signed_integer : ScalarKind::unsigned_integer;
}

class Reflector : private spirv_cross::Compiler {
 public:
  Reflector(SpirV& module, Stage stage) : Compiler(module), module_(module), stage_(stage) {}

  Reflection reflect(Language language) {
    Reflection reflection;
    for (const spv::Capability capability : get_declared_capabilities()) {
      reflection.capabilities.push_back(capability_name(capability));
    }
    reflection.extensions = {get_declared_extensions().begin(), get_declared_extensions().end()};
    const auto active = get_active_interface_variables();
    ir.for_each_typed_id<SPIRVariable>(
        [&](uint32_t id, const SPIRVariable& variable) { read_variable(variable, active.contains(id), reflection); });
    separate_bindings(reflection.bindings, language);
    if (has_workgroups(stage_)) {
      read_workgroup(reflection);
    } else if (!is_ray_tracing(stage_)) {
      read_graphics(reflection);
    }
    return reflection;
  }

  void separate_locations() {
    std::map<spv::StorageClass, uint32_t> next;
    ir.for_each_typed_id<SPIRVariable>([&](uint32_t id, const SPIRVariable& variable) {
      if ((variable.storage == spv::StorageClassInput || variable.storage == spv::StorageClassOutput) &&
          has_decoration(id, spv::DecorationLocation)) {
        Slot place{.location = next[variable.storage]};
        redecorate(id, spv::DecorationLocation, place.location);
        std::vector<Slot> slots;
        add_slots(interface_type(variable), place, slots);
        next[variable.storage] = place.location;
      }
    });
  }

 private:
  uint32_t outer_length(const SPIRType& type) const {
    return type.array_size_literal.back() ? type.array.back() : evaluate_constant_u32(type.array.back());
  }

  uint64_t packed_size(const SPIRType& type) const {
    if (!type.array.empty()) {
      return outer_length(type) * packed_size(get_type(type.parent_type));
    }
    if (type.pointer) {
      return sizeof(uint64_t);
    }
    uint64_t size = 0;
    for (const auto member : type.member_types) {
      size += packed_size(get_type(member));
    }
    const uint32_t scalar_bytes = type.basetype == SPIRType::Boolean ? 4 : type.width / 8;
    return type.basetype == SPIRType::Struct ? size : uint64_t{scalar_bytes} * type.vecsize * type.columns;
  }

  void redecorate(uint32_t id, spv::Decoration decoration, uint32_t value) {
    if (uint32_t word = 0; get_binary_offset_for_decoration(id, decoration, word)) {
      module_.at(word) = value;
    }
  }

  void read_variable(const SPIRVariable& variable, bool is_active, Reflection& reflection) {
    const SPIRType& type = get_variable_data_type(variable);
    switch (variable.storage) {
      case spv::StorageClassInput:
        if (is_active) {
          read_interface(variable, reflection.inputs);
        }
        break;
      case spv::StorageClassOutput:
        read_interface(variable, reflection.outputs);
        break;
      case spv::StorageClassUniformConstant:
      case spv::StorageClassUniform:
      case spv::StorageClassStorageBuffer:
        reflection.bindings.push_back(binding_of(variable));
        binding_ids_.push_back(variable.self);
        break;
      case spv::StorageClassPushConstant:
        reflection.push_constant_bytes =
            std::max(reflection.push_constant_bytes, static_cast<uint32_t>(get_declared_struct_size(type)));
        break;
      case spv::StorageClassWorkgroup:
        // Blocks in shared memory lie on top of each other.
        reflection.shared_bytes = has_decoration(type.self, spv::DecorationBlock)
                                      ? std::max(reflection.shared_bytes, packed_size(type))
                                      : reflection.shared_bytes + (is_used(variable.self) ? packed_size(type) : 0);
        break;
      case spv::StorageClassRayPayloadKHR:
      case spv::StorageClassIncomingRayPayloadKHR:
      case spv::StorageClassCallableDataKHR:
      case spv::StorageClassIncomingCallableDataKHR:
        reflection.ray_payload_bytes =
            std::max(reflection.ray_payload_bytes, static_cast<uint32_t>(packed_size(type) + 3) / 4 * 4);
        break;
      default:
        break;
    }
  }

  bool is_used(uint32_t variable) const {
    return std::ranges::any_of(instructions_of(module_), [&](const Instruction& instruction) {
      return (instruction.operation == spv::OpAccessChain || instruction.operation == spv::OpLoad) &&
             instruction[3] == variable;
    });
  }

  DescriptorKind descriptor_kind(const SPIRVariable& variable, const SPIRType& type) const {
    const bool is_storage = type.image.sampled == 2;
    switch (type.basetype) {
      case SPIRType::Sampler:
        return DescriptorKind::sampler;
      case SPIRType::AccelerationStructure:
        return DescriptorKind::acceleration_structure;
      case SPIRType::Image:
      case SPIRType::SampledImage:
        if (type.image.dim == spv::DimBuffer) {
          return is_storage ? DescriptorKind::storage_texel_buffer : DescriptorKind::uniform_texel_buffer;
        }
        return type.image.dim == spv::DimSubpassData     ? DescriptorKind::input_attachment
               : type.basetype == SPIRType::SampledImage ? DescriptorKind::combined_image_sampler
               : is_storage                              ? DescriptorKind::storage_image
                                                         : DescriptorKind::sampled_image;
      case SPIRType::Struct:
        if (variable.storage != spv::StorageClassUniformConstant) {
          return variable.storage == spv::StorageClassStorageBuffer ||
                         has_decoration(type.self, spv::DecorationBufferBlock)
                     ? DescriptorKind::storage_buffer
                     : DescriptorKind::uniform_buffer;
        }
        [[fallthrough]];
      default:
        throw Error("no Vulkan descriptor fits the type of '" + get_name(variable.self) + "'");
    }
  }

  Binding binding_of(const SPIRVariable& variable) {
    const SPIRType* type = &get_variable_data_type(variable);
    Binding binding{.name = get_name(variable.self).empty() ? get_name(type->self) : get_name(variable.self),
                    .set = get_decoration(variable.self, spv::DecorationDescriptorSet),
                    .binding = get_decoration(variable.self, spv::DecorationBinding),
                    .kind = descriptor_kind(variable, *type)};
    if (binding.kind == DescriptorKind::input_attachment) {
      binding.attachment_index = get_decoration(variable.self, spv::DecorationInputAttachmentIndex);
      binding.attachment_scalar = scalar_kind(get_type(type->image.type).basetype);
      reads_multisampled_attachment_ = reads_multisampled_attachment_ || type->image.ms;
    }
    for (; !type->array.empty(); type = &get_type(type->parent_type)) {
      binding.count *= outer_length(*type);
    }
    return binding;
  }

  void separate_bindings(std::vector<Binding>& bindings, Language language) {
    std::set<std::pair<uint32_t, uint32_t>> declared;
    for (Binding& binding : bindings) {
      binding.declared_set = binding.set;
      binding.declared_binding = binding.binding;
      binding.set = language == Language::glsl ? binding.set : std::min(binding.set, most_hlsl_sets - 1);
      declared.emplace(binding.set, binding.binding);
    }
    std::map<std::pair<uint32_t, uint32_t>, const Binding*> owners;
    for (size_t index = 0; index < bindings.size(); ++index) {
      Binding& binding = bindings[index];
      const Binding& owner = *owners.emplace(std::pair(binding.set, binding.binding), &binding).first->second;
      if (&owner != &binding &&
          (language == Language::hlsl || owner.kind != binding.kind || owner.declared_set != binding.declared_set)) {
        while (!declared.emplace(binding.set, binding.binding).second) {
          ++binding.binding;
        }
      }
      redecorate(binding_ids_[index], spv::DecorationDescriptorSet, binding.set);
      redecorate(binding_ids_[index], spv::DecorationBinding, binding.binding);
    }
  }

  bool is_per_patch(const SPIRVariable& variable) const {
    const SPIRType& type = get_variable_data_type(variable);
    return has_decoration(variable.self, spv::DecorationPatch) ||
           (type.basetype == SPIRType::Struct && has_member_decoration(type.self, 0, spv::DecorationPatch));
  }

  /// Without the array that holds one of it for each vertex.
  const SPIRType& interface_type(const SPIRVariable& variable) const {
    const SPIRType& type = get_variable_data_type(variable);
    const bool is_arrayed = stage_ == Stage::tesc || has_decoration(variable.self, spv::DecorationPerVertexKHR) ||
                            (variable.storage == spv::StorageClassInput ? stage_ == Stage::tese || stage_ == Stage::geom
                                                                        : stage_ == Stage::mesh);
    return is_arrayed && !type.array.empty() && !is_per_patch(variable) ? get_type(type.parent_type) : type;
  }

  void read_interface(const SPIRVariable& variable, Interface& interface) const {
    if (!is_builtin_variable(variable)) {
      Slot place{.location = get_decoration(variable.self, spv::DecorationLocation),
                 .component = get_decoration(variable.self, spv::DecorationComponent),
                 .per_patch = is_per_patch(variable),
                 .blend_index = get_decoration(variable.self, spv::DecorationIndex)};
      add_slots(interface_type(variable), place, interface.slots);
    }
  }

  /// Advances `place` past the type.
  void add_slots(const SPIRType& type, Slot& place, std::vector<Slot>& slots) const {
    if (!type.array.empty()) {
      for (uint32_t index = 0; index < outer_length(type) && slots.size() < most_locations; ++index) {
        add_slots(get_type(type.parent_type), place, slots);
      }
    } else if (type.basetype == SPIRType::Struct) {
      for (uint32_t index = 0; index < type.member_types.size(); ++index) {
        if (has_member_decoration(type.self, index, spv::DecorationLocation)) {
          place.location = get_member_decoration(type.self, index, spv::DecorationLocation);
        }
        place.component = get_member_decoration(type.self, index, spv::DecorationComponent);
        add_slots(get_type(type.member_types[index]), place, slots);
      }
    } else {
      place.components = type.vecsize;
      place.scalar = scalar_kind(type.basetype);
      place.bits = type.width;
      for (uint32_t column = 0; column < type.columns; ++column) {
        slots.push_back(place);
        place.location += type.width == 64 && type.vecsize > 2 ? 2 : 1;
      }
    }
  }

  void read_workgroup(Reflection& reflection) const {
    std::array<spirv_cross::SpecializationConstant, 3> constants{};
    get_work_group_size_specialization_constants(constants[0], constants[1], constants[2]);
    for (uint32_t axis = 0; axis < 3; ++axis) {
      const spv::ExecutionMode mode = get_execution_mode_bitset().get(spv::ExecutionModeLocalSizeId)
                                          ? spv::ExecutionModeLocalSizeId
                                          : spv::ExecutionModeLocalSize;
      const uint32_t declared = get_execution_mode_argument(mode, axis);
      reflection.workgroup[axis] = constants[axis].id != 0                 ? evaluate_constant_u32(constants[axis].id)
                                   : mode == spv::ExecutionModeLocalSizeId ? evaluate_constant_u32(declared)
                                                                           : declared;
    }
  }

  void read_graphics(Reflection& reflection) {
    update_active_builtins();
    for (const auto storage : {spv::StorageClassInput, spv::StorageClassOutput}) {
      Interface& interface = storage == spv::StorageClassInput ? reflection.inputs : reflection.outputs;
      interface.point_size = has_active_builtin(spv::BuiltInPointSize, storage);
      interface.clip_distances = has_active_builtin(spv::BuiltInClipDistance, storage) ? clip_distance_count : 0;
      interface.cull_distances = has_active_builtin(spv::BuiltInCullDistance, storage) ? cull_distance_count : 0;
      reflection.uses_samples = reflection.uses_samples || has_active_builtin(spv::BuiltInSampleMask, storage);
    }
    reflection.uses_samples = reflection.uses_samples || reads_multisampled_attachment_ ||
                              reflection.has_capability("SampleRateShading") ||
                              reflection.has_capability("InterpolationFunction");
    const auto has = [this](spv::ExecutionMode mode) { return get_execution_mode_bitset().get(mode); };
    reflection.has_tessellation_domain =
        has(spv::ExecutionModeTriangles) || has(spv::ExecutionModeQuads) || has(spv::ExecutionModeIsolines);
    if (stage_ == Stage::geom) {
      reflection.input_vertices = has(spv::ExecutionModeInputPoints)               ? 1
                                  : has(spv::ExecutionModeInputLines)              ? 2
                                  : has(spv::ExecutionModeInputLinesAdjacency)     ? 4
                                  : has(spv::ExecutionModeInputTrianglesAdjacency) ? 6
                                                                                   : 3;
    } else if (stage_ == Stage::tesc || stage_ == Stage::tese) {
      reflection.output_vertices = get_execution_mode_argument(spv::ExecutionModeOutputVertices);
      reflection.input_vertices = std::max(patch_vertices_read(), has(spv::ExecutionModeQuads) ? 4U : 3U);
      if (stage_ == Stage::tesc) {
        reflection.input_vertices = std::max(patch_vertices_read(), reflection.output_vertices);
      }
    }
  }

  /// The size of the input patch is the application's choice. It is at least what the shader indexes by constants,
  /// or what it declares, unless that is GLSL's stand-in for "any".
  uint32_t patch_vertices_read() const {
    constexpr uint32_t any_size = 32;
    uint32_t vertices = 1;
    for (const Instruction& instruction : instructions_of(module_)) {
      const auto* input =
          instruction.operation == spv::OpAccessChain ? maybe_get<SPIRVariable>(instruction[3]) : nullptr;
      if (input == nullptr || input->storage != spv::StorageClassInput || is_per_patch(*input) ||
          get_variable_data_type(*input).array.empty()) {
        continue;
      }
      const uint32_t declared = outer_length(get_variable_data_type(*input));
      const auto* index = maybe_get<spirv_cross::SPIRConstant>(instruction[4]);
      vertices = std::max(vertices, declared < any_size ? declared : index != nullptr ? index->scalar() + 1 : 1);
    }
    return vertices;
  }

  SpirV& module_;
  Stage stage_;
  std::vector<uint32_t> binding_ids_;
  bool reads_multisampled_attachment_ = false;
};

}  // namespace

Reflection reflect(SpirV& module, Stage stage, Language language) try {
  return Reflector(module, stage).reflect(language);
} catch (const spirv_cross::CompilerError& error) {
  throw Error(error.what());
}

void separate_locations(SpirV& module, Stage stage) try {
  Reflector(module, stage).separate_locations();
} catch (const spirv_cross::CompilerError& error) {
  throw Error(error.what());
}

}  // namespace shadergauge
