#pragma once

// A valid module's declarations, by id. Types that are newer than this code are passed over, never refused.

#include <set>
#include <unordered_map>

#include "frontend/spirv/words.hpp"

namespace shadergauge {

/// Newer than Debian 12's SPIR-V headers.
constexpr auto op_untyped_variable = static_cast<spv::Op>(4418);
constexpr auto op_type_cooperative_matrix = static_cast<spv::Op>(4456);

struct Variable {
  uint32_t id = 0;
  spv::StorageClass storage = spv::StorageClassPrivate;
  Instruction type;  ///< Of what it holds.
};

class ModuleIndex {
 public:
  /// It points into the module, which must have one entry point.
  explicit ModuleIndex(const SpirV& module);

  /// All that stands before the first function.
  const std::vector<Instruction>& declarations() const { return declarations_; }
  /// The instructions of the functions that the entry point can reach.
  const std::vector<Instruction>& code() const { return code_; }
  const std::vector<Variable>& variables() const { return variables_; }

  /// A type, a constant or a global variable; OpNop for any other id.
  Instruction definition(uint32_t id) const;
  /// A constant that is declared as another has both names.
  std::vector<std::string> names_of(uint32_t id) const;
  std::string name_of(uint32_t id) const;
  bool is_used(uint32_t variable) const { return used_.contains(variable); }

  /// The instruction that decorates the id, or one of its members. The decoration's value is its last word.
  std::optional<Instruction> find_decoration(uint32_t id, spv::Decoration decoration,
                                             std::optional<uint32_t> member = std::nullopt) const;
  std::optional<uint32_t> decoration(uint32_t id, spv::Decoration decoration,
                                     std::optional<uint32_t> member = std::nullopt) const;
  std::optional<Instruction> find_mode(spv::ExecutionMode mode) const;

  /// An integer or boolean constant, with specialization constants at their defaults. Throws Error for an operation
  /// that is not known here.
  uint64_t value_of(uint32_t constant) const;

 private:
  void read_code(const std::vector<Instruction>& instructions, uint32_t entry);
  uint64_t evaluate(const Instruction& operation) const;
  Instruction constituent(const Instruction& extraction) const;

  std::vector<Instruction> declarations_;
  std::vector<Instruction> code_;
  std::vector<Variable> variables_;
  std::unordered_map<uint32_t, Instruction> definitions_;
  std::unordered_map<uint32_t, std::vector<std::string>> names_;
  std::unordered_map<uint32_t, std::vector<Instruction>> decorations_;
  std::set<uint32_t> used_;
  mutable std::unordered_map<uint32_t, uint64_t> values_;
};

}  // namespace shadergauge
