#include "frontend/spirv/reflection.hpp"

#include <numeric>

#include "frontend/spirv/constants.hpp"
#include "frontend/spirv/interface.hpp"
#include "frontend/spirv/tools.hpp"
#include "system/error.hpp"

namespace shadergauge {
namespace {

constexpr uint32_t most_hlsl_sets = 4;  // What every GPU has. An HLSL space can be any number.

/// Far past any GPU's limit, and too small for a sum or a product of two to overflow.
uint64_t bounded(uint64_t size) {
  return std::min<uint64_t>(size, UINT32_MAX / 2);
}

class Reflector {
 public:
  explicit Reflector(SpirV& module) : module_(module), index_(module) {}

  Reflection reflect(Stage stage, Language language) {
    for (const Instruction& declaration : index_.declarations()) {
      read_declaration(declaration);
    }
    for (const Variable& variable : index_.variables()) {
      read_variable(variable);
    }
    separate_bindings(language);
    if (has_workgroups(stage)) {
      reflection_.workgroup = workgroup_of(index_).size;
    }
    if (stage != Stage::comp && !is_ray_tracing(stage)) {
      reflect_interface(index_, stage, reflection_);
    }
    return std::move(reflection_);
  }

 private:
  uint32_t small_value_of(uint32_t constant) const { return static_cast<uint32_t>(bounded(index_.value_of(constant))); }

  /// With the offsets and strides that the type declares, and otherwise with no padding.
  uint64_t size_of(const Instruction& type) const {
    switch (type.operation) {
      case spv::OpTypeInt:
      case spv::OpTypeFloat:
        return type[2] / 8;
      case spv::OpTypeVector:
      case spv::OpTypeMatrix:
        return type[3] * size_of(index_.definition(type[2]));
      case spv::OpTypeArray: {
        const auto stride = index_.decoration(type[1], spv::DecorationArrayStride);
        return bounded(small_value_of(type[3]) * (stride ? uint64_t{*stride} : size_of(index_.definition(type[2]))));
      }
      case spv::OpTypeStruct:
        return size_of_structure(type);
      case spv::OpTypePointer:
        return sizeof(uint64_t);
      default:
        return type.operation == spv::OpTypeBool ? 4 : 0;
    }
  }

  uint64_t size_of_structure(const Instruction& type) const {
    uint64_t end = 0;
    for (uint32_t member = 0; member + 2 < type.words.size(); ++member) {
      const Instruction part = index_.definition(type[2 + member]);
      uint64_t size = size_of(part);
      if (const auto stride = index_.decoration(type[1], spv::DecorationMatrixStride, member);
          stride && part.operation == spv::OpTypeMatrix) {
        const bool is_by_rows = index_.decoration(type[1], spv::DecorationRowMajor, member).has_value();
        size = uint64_t{*stride} * (is_by_rows ? index_.definition(part[2])[3] : part[3]);
      }
      const auto offset = index_.decoration(type[1], spv::DecorationOffset, member);
      end = bounded(std::max(end, (offset ? *offset : end) + size));
    }
    return end;
  }

  void read_declaration(const Instruction& declaration) {
    if (declaration.operation == spv::OpCapability) {
      reflection_.capabilities.push_back(capability_name(declaration[1]));
    } else if (declaration.operation == spv::OpExtension) {
      reflection_.extensions.push_back(declaration.string_at(1));
    } else if (declaration.operation == op_type_cooperative_matrix &&
               index_.value_of(declaration[3]) == spv::ScopeSubgroup) {
      const Instruction component = index_.definition(declaration[2]);
      reflection_.cooperative_matrices.push_back({small_value_of(declaration[4]), small_value_of(declaration[5]),
                                                  static_cast<MatrixUse>(std::min(small_value_of(declaration[6]), 2U)),
                                                  component.operation == spv::OpTypeInt, component[2]});
    }
  }

  void read_variable(const Variable& variable) {
    const auto raise = [&](auto& figure) {
      figure = std::max(figure, static_cast<std::decay_t<decltype(figure)>>(size_of(variable.type)));
    };
    switch (variable.storage) {
      case spv::StorageClassUniformConstant:
      case spv::StorageClassUniform:
      case spv::StorageClassStorageBuffer:
        // A descriptor heap has no binding.
        if (index_.decoration(variable.id, spv::DecorationBinding)) {
          add_binding(variable);
        }
        break;
      case spv::StorageClassPushConstant:
        raise(reflection_.push_constant_bytes);
        break;
      case spv::StorageClassWorkgroup:
        // Blocks in shared memory lie on top of each other.
        if (index_.decoration(variable.type[1], spv::DecorationBlock)) {
          raise(reflection_.shared_bytes);
        } else if (index_.is_used(variable.id)) {
          reflection_.shared_bytes = bounded(reflection_.shared_bytes + size_of(variable.type));
        }
        break;
      case spv::StorageClassTaskPayloadWorkgroupEXT:
        raise(reflection_.task_payload_bytes);
        break;
      case spv::StorageClassRayPayloadKHR:
      case spv::StorageClassIncomingRayPayloadKHR:
      case spv::StorageClassCallableDataKHR:
      case spv::StorageClassIncomingCallableDataKHR:
        raise(reflection_.ray_payload_bytes);
        reflection_.ray_payload_bytes = (reflection_.ray_payload_bytes + 3) / 4 * 4;
        break;
      default:
        break;
    }
  }

  std::optional<DescriptorKind> descriptor_kind(const Variable& variable, const Instruction& type) const {
    const bool is_combined = type.operation == spv::OpTypeSampledImage;
    if (const Instruction image = is_combined ? index_.definition(type[2]) : type;
        image.operation == spv::OpTypeImage) {
      const bool is_storage = image[7] == 2;
      if (image[3] == spv::DimBuffer) {
        return is_storage ? DescriptorKind::storage_texel_buffer : DescriptorKind::uniform_texel_buffer;
      }
      return image[3] == spv::DimSubpassData ? DescriptorKind::input_attachment
             : is_combined                   ? DescriptorKind::combined_image_sampler
             : is_storage                    ? DescriptorKind::storage_image
                                             : DescriptorKind::sampled_image;
    }
    if (variable.storage != spv::StorageClassUniformConstant) {
      return variable.storage == spv::StorageClassStorageBuffer ||
                     index_.decoration(type[1], spv::DecorationBufferBlock)
                 ? DescriptorKind::storage_buffer
                 : DescriptorKind::uniform_buffer;
    }
    if (type.operation == spv::OpTypeAccelerationStructureKHR) {
      return DescriptorKind::acceleration_structure;
    }
    return type.operation == spv::OpTypeSampler ? std::optional(DescriptorKind::sampler) : std::nullopt;
  }

  void add_binding(const Variable& variable) {
    Binding binding{.name = index_.name_of(variable.id),
                    .set = index_.decoration(variable.id, spv::DecorationDescriptorSet).value_or(0),
                    .binding = index_.decoration(variable.id, spv::DecorationBinding).value_or(0)};
    Instruction type = variable.type;
    for (; type.operation == spv::OpTypeArray || type.operation == spv::OpTypeRuntimeArray;
         type = index_.definition(type[2])) {
      binding.count = static_cast<uint32_t>(
          bounded(type.operation == spv::OpTypeArray ? uint64_t{binding.count} * small_value_of(type[3]) : 0));
    }
    binding.name = binding.name.empty() ? index_.name_of(type[1]) : binding.name;
    const auto kind = descriptor_kind(variable, type);
    if (!kind && index_.is_used(variable.id)) {
      throw Error("no Vulkan descriptor that is known here fits the type of '" + binding.name + "'");
    }
    if (!kind) {
      return;
    }
    binding.kind = *kind;
    if (kind == DescriptorKind::input_attachment) {
      binding.attachment_index = index_.decoration(variable.id, spv::DecorationInputAttachmentIndex).value_or(0);
      binding.attachment_scalar = scalar_kind_of(index_.definition(type[2]));
      reflection_.uses_samples = reflection_.uses_samples || type[6] != 0;
    }
    reflection_.bindings.push_back(std::move(binding));
    binding_ids_.push_back(variable.id);
  }

  void redecorate(uint32_t id, spv::Decoration decoration, uint32_t value) {
    if (const auto instruction = index_.find_decoration(id, decoration)) {
      writable(module_, *instruction).back() = value;
    }
  }

  void separate_bindings(Language language) {
    std::set<std::pair<uint32_t, uint32_t>> declared;
    for (Binding& binding : reflection_.bindings) {
      binding.declared_set = binding.set;
      binding.declared_binding = binding.binding;
      binding.set = language == Language::glsl ? binding.set : std::min(binding.set, most_hlsl_sets - 1);
      declared.emplace(binding.set, binding.binding);
    }
    std::map<std::pair<uint32_t, uint32_t>, const Binding*> owners;
    std::vector<size_t> order(reflection_.bindings.size());
    std::iota(order.begin(), order.end(), 0);
    // OpenGL numbers each kind from 0. Textures keep their numbers, whichever is used first.
    std::stable_partition(order.begin(), order.end(), [&](size_t index) {
      return language == Language::glsl && reflection_.bindings[index].kind == DescriptorKind::combined_image_sampler;
    });
    for (const size_t index : order) {
      Binding& binding = reflection_.bindings[index];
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

  SpirV& module_;
  ModuleIndex index_;
  Reflection reflection_;
  std::vector<uint32_t> binding_ids_;
};

}  // namespace

Reflection reflect(SpirV& module, Stage stage, Language language) {
  return Reflector(module).reflect(stage, language);
}

}  // namespace shadergauge
