#pragma once

#include <map>
#include <spirv/unified1/spirv.hpp>
#include <string_view>
#include <vector>

#include "model/module.hpp"

namespace shadergauge {

/// Writes a SPIR-V 1.4 module of one function, `main`, with no control flow.
class SpirVWriter {
 public:
  using Id = uint32_t;
  using Words = std::vector<uint32_t>;

  explicit SpirVWriter(spv::ExecutionModel model) : model_(model) {}

  void capability(spv::Capability capability);
  void extension(std::string_view name);
  void mode(spv::ExecutionMode mode, const Words& operands = {});
  void decorate(Id target, spv::Decoration decoration, const Words& operands = {});
  void decorate_member(Id structure, uint32_t member, spv::Decoration decoration, uint32_t operand);

  /// Asking twice for one type or constant gives one id.
  Id type(spv::Op operation, const Words& operands);
  Id scalar_type(ScalarKind kind, uint32_t bits);
  Id constant(uint32_t value);
  Id pointer_type(spv::StorageClass storage, Id pointee) { return type(spv::OpTypePointer, {storage, pointee}); }
  Id variable(spv::StorageClass storage, Id pointee);

  /// An instruction of `main` that has a result.
  Id value(spv::Op operation, Id result_type, const Words& operands);
  void statement(spv::Op operation, const Words& operands);

  SpirV finish();

 private:
  static void append(Words& section, spv::Op operation, const Words& operands);

  static constexpr Id main_id = 1;
  spv::ExecutionModel model_;
  Id next_id_ = main_id + 1;
  std::map<Words, Id> declared_;
  Words interface_;
  Words capabilities_;
  Words extensions_;
  Words modes_;
  Words decorations_;
  Words globals_;
  Words body_;
};

}  // namespace shadergauge
