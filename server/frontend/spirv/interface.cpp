#include "frontend/spirv/interface.hpp"

namespace shadergauge {
namespace {

constexpr uint32_t most_locations = 1024;  // Far past any GPU's limit. It bounds the work on a huge array.

class InterfaceReader {
 public:
  InterfaceReader(const ModuleIndex& index, Stage stage) : index_(index), stage_(stage) {}

  void read(const Variable& variable, Interface& interface, bool& uses_samples) const {
    const Instruction type = type_of(variable);
    if (const auto built_in = index_.decoration(variable.id, spv::DecorationBuiltIn)) {
      if (index_.is_used(variable.id)) {
        add_built_in(*built_in, type, interface);
        uses_samples = uses_samples || built_in == spv::BuiltInSampleMask;
      }
    } else if (index_.decoration(type[1], spv::DecorationBuiltIn, 0)) {
      for (const uint32_t member : members_used(variable)) {
        add_built_in(index_.decoration(type[1], spv::DecorationBuiltIn, member).value_or(0),
                     index_.definition(type[2 + member]), interface);
      }
    } else {
      const bool is_read = variable.storage == spv::StorageClassOutput || index_.is_used(variable.id);
      Slot place{.location = index_.decoration(variable.id, spv::DecorationLocation).value_or(0),
                 .component = index_.decoration(variable.id, spv::DecorationComponent).value_or(0),
                 .per_patch = is_per_patch(variable),
                 .blend_index = index_.decoration(variable.id, spv::DecorationIndex).value_or(0)};
      add_slots(type, place, is_read ? interface.slots : interface.unread_slots);
    }
  }

  /// Without the array that holds one of it for each vertex.
  Instruction type_of(const Variable& variable) const {
    return is_per_vertex(variable) ? index_.definition(variable.type[2]) : variable.type;
  }

  /// Advances `place` past the type.
  void add_slots(const Instruction& type, Slot& place, std::vector<Slot>& slots) const {
    if (type.operation == spv::OpTypeArray || type.operation == spv::OpTypeMatrix) {
      const uint64_t length = type.operation == spv::OpTypeArray ? index_.value_of(type[3]) : type[3];
      for (uint64_t item = 0; item < std::min<uint64_t>(length, most_locations) && slots.size() < most_locations;
           ++item) {
        add_slots(index_.definition(type[2]), place, slots);
      }
    } else if (type.operation == spv::OpTypeStruct) {
      for (uint32_t member = 0; member + 2 < type.words.size(); ++member) {
        place.location = index_.decoration(type[1], spv::DecorationLocation, member).value_or(place.location);
        place.component = index_.decoration(type[1], spv::DecorationComponent, member).value_or(0);
        add_slots(index_.definition(type[2 + member]), place, slots);
      }
    } else {
      const bool is_vector = type.operation == spv::OpTypeVector;
      const Instruction scalar = is_vector ? index_.definition(type[2]) : type;
      place.components = is_vector ? type[3] : 1;
      place.scalar = scalar_kind_of(scalar);
      place.bits = scalar[2];
      slots.push_back(place);
      place.location += place.bits == 64 && place.components > 2 ? 2 : 1;
    }
  }

  /// The size of the input patch is the application's choice. It is at least what the shader indexes by constants,
  /// or what it declares, unless that is GLSL's stand-in for "any".
  uint32_t patch_vertices_read() const {
    constexpr uint64_t any_size = 32;
    uint64_t vertices = 1;
    for (const Variable& variable : index_.variables()) {
      if (variable.storage != spv::StorageClassInput || !is_per_vertex(variable)) {
        continue;
      }
      const uint64_t declared = index_.value_of(variable.type[3]);
      for (const Instruction& access : accesses_to(variable)) {
        const bool is_constant = index_.definition(access[4]).operation == spv::OpConstant;
        vertices = std::max(vertices, declared < any_size ? declared
                                      : is_constant       ? index_.value_of(access[4]) + 1
                                                          : 1);
      }
    }
    return static_cast<uint32_t>(vertices);
  }

 private:
  bool is_per_patch(const Variable& variable) const {
    Instruction type = variable.type;
    while (type.operation == spv::OpTypeArray) {
      type = index_.definition(type[2]);
    }
    return index_.decoration(variable.id, spv::DecorationPatch) || index_.decoration(type[1], spv::DecorationPatch, 0);
  }

  bool is_per_vertex(const Variable& variable) const {
    const bool is_arrayed = stage_ == Stage::tesc || index_.decoration(variable.id, spv::DecorationPerVertexKHR) ||
                            (variable.storage == spv::StorageClassInput ? stage_ == Stage::tese || stage_ == Stage::geom
                                                                        : stage_ == Stage::mesh);
    return is_arrayed && variable.type.operation == spv::OpTypeArray && !is_per_patch(variable);
  }

  std::vector<Instruction> accesses_to(const Variable& variable) const {
    std::vector<Instruction> accesses;
    std::ranges::copy_if(index_.code(), std::back_inserter(accesses), [&](const Instruction& instruction) {
      return instruction.operation == spv::OpAccessChain && instruction[3] == variable.id;
    });
    return accesses;
  }

  std::set<uint32_t> members_used(const Variable& block) const {
    const size_t member_word = is_per_vertex(block) ? 5 : 4;
    std::set<uint32_t> members;
    for (const Instruction& access : accesses_to(block)) {
      if (access.words.size() > member_word) {
        members.insert(static_cast<uint32_t>(index_.value_of(access[member_word])));
      }
    }
    return members;
  }

  void add_built_in(uint32_t built_in, const Instruction& type, Interface& interface) const {
    if (built_in == spv::BuiltInPointSize) {
      interface.point_size = true;
    } else if (built_in == spv::BuiltInClipDistance) {
      interface.clip_distances = static_cast<uint32_t>(index_.value_of(type[3]));
    } else if (built_in == spv::BuiltInCullDistance) {
      interface.cull_distances = static_cast<uint32_t>(index_.value_of(type[3]));
    }
  }

  const ModuleIndex& index_;
  Stage stage_;
};

bool is_input_or_output(const Variable& variable) {
  return variable.storage == spv::StorageClassInput || variable.storage == spv::StorageClassOutput;
}

}  // namespace

ScalarKind scalar_kind_of(const Instruction& type) {
  return type.operation == spv::OpTypeFloat ? ScalarKind::floating
         : type[3] != 0                     ? ScalarKind::signed_integer
                                            : ScalarKind::unsigned_integer;
}

void reflect_interface(const ModuleIndex& index, Stage stage, Reflection& reflection) {
  const InterfaceReader reader(index, stage);
  for (const Variable& variable : index.variables()) {
    if (is_input_or_output(variable)) {
      reader.read(variable, variable.storage == spv::StorageClassInput ? reflection.inputs : reflection.outputs,
                  reflection.uses_samples);
    }
  }
  reflection.uses_samples = reflection.uses_samples || reflection.has_capability("SampleRateShading") ||
                            reflection.has_capability("InterpolationFunction");
  const auto has = [&](spv::ExecutionMode mode) { return index.find_mode(mode).has_value(); };
  const auto operand_of = [&](spv::ExecutionMode mode) { return index.find_mode(mode).value_or(Instruction{})[3]; };
  reflection.has_tessellation_domain =
      has(spv::ExecutionModeTriangles) || has(spv::ExecutionModeQuads) || has(spv::ExecutionModeIsolines);
  reflection.output_vertices = operand_of(spv::ExecutionModeOutputVertices);
  reflection.output_primitives = operand_of(spv::ExecutionModeOutputPrimitivesEXT);
  if (stage == Stage::geom) {
    reflection.input_vertices = has(spv::ExecutionModeInputPoints)               ? 1
                                : has(spv::ExecutionModeInputLines)              ? 2
                                : has(spv::ExecutionModeInputLinesAdjacency)     ? 4
                                : has(spv::ExecutionModeInputTrianglesAdjacency) ? 6
                                                                                 : 3;
  } else if (stage == Stage::tesc) {
    reflection.input_vertices = std::max(reader.patch_vertices_read(), reflection.output_vertices);
  } else if (stage == Stage::tese) {
    reflection.input_vertices = std::max(reader.patch_vertices_read(), has(spv::ExecutionModeQuads) ? 4U : 3U);
  }
}

void separate_locations(SpirV& module, Stage stage) {
  const ModuleIndex index(module);
  const InterfaceReader reader(index, stage);
  std::map<spv::StorageClass, Slot> next;
  for (const Variable& variable : index.variables()) {
    if (const auto location = index.find_decoration(variable.id, spv::DecorationLocation);
        location && is_input_or_output(variable)) {
      writable(module, *location).back() = next[variable.storage].location;
      std::vector<Slot> slots;
      reader.add_slots(reader.type_of(variable), next[variable.storage], slots);
    }
  }
}

}  // namespace shadergauge
