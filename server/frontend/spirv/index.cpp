#include "frontend/spirv/index.hpp"

#include "system/error.hpp"

#include <algorithm>

namespace shadergauge {
namespace {

/// 0 for an instruction that declares nothing that is looked up by id.
uint32_t declared_id(const Instruction& instruction) {
  bool has_result = false;
  bool has_type = false;
  spv::HasResultAndType(instruction.operation, &has_result, &has_type);
  if (instruction.operation == op_untyped_variable || has_type) {
    return instruction[2];
  }
  return has_result || instruction.operation == op_type_cooperative_matrix ? instruction[1] : 0;
}

/// Where an instruction can name a variable. Elsewhere a word may be a literal that only looks like one.
std::span<const uint32_t> pointer_operands(const Instruction& instruction) {
  const auto range = [&](size_t first, size_t end) {
    end = std::min(end, instruction.words.size());
    return instruction.words.subspan(std::min(first, end), end - std::min(first, end));
  };
  constexpr auto op_untyped_access_chain = static_cast<spv::Op>(4419);
  const spv::Op operation = instruction.operation;
  if (operation == spv::OpStore || operation == spv::OpCopyMemory || operation == spv::OpAtomicStore) {
    return range(1, 3);
  }
  if (operation == spv::OpExtInst) {
    return range(5, instruction.words.size());
  }
  if (operation == spv::OpFunctionCall || operation == spv::OpSelect || operation == spv::OpPhi ||
      operation == op_untyped_access_chain) {
    return range(3, instruction.words.size());
  }
  const bool takes_pointer = operation == spv::OpLoad || operation == spv::OpCopyObject ||
                             (operation >= spv::OpAccessChain && operation <= spv::OpArrayLength) ||
                             (operation >= spv::OpAtomicLoad && operation <= spv::OpAtomicXor) ||
                             operation == spv::OpAtomicFAddEXT || operation == spv::OpAtomicFMinEXT ||
                             operation == spv::OpAtomicFMaxEXT;
  return range(3, takes_pointer ? 4 : 3);
}

std::optional<uint64_t> apply(spv::Op operation, uint64_t left, uint64_t right, uint32_t bits) {
  const auto as_signed = [bits](uint64_t value) { return static_cast<int64_t>(value << (64 - bits)) >> (64 - bits); };
  const int64_t a = as_signed(left);
  const int64_t b = as_signed(right);
  const int64_t remainder = b == 0 || b == -1 ? 0 : a % b;
  // clang-format off
  switch (operation) {
    case spv::OpUConvert: return left;
    case spv::OpSConvert: return a;
    case spv::OpSNegate: return 0 - left;
    case spv::OpNot: return ~left;
    case spv::OpIAdd: return left + right;
    case spv::OpISub: return left - right;
    case spv::OpIMul: return left * right;
    case spv::OpUDiv: return right == 0 ? 0 : left / right;
    case spv::OpSDiv: return b == 0 ? 0 : b == -1 ? 0 - left : static_cast<uint64_t>(a / b);
    case spv::OpUMod: return right == 0 ? 0 : left % right;
    case spv::OpSRem: return remainder;
    case spv::OpSMod: return remainder != 0 && (remainder < 0) != (b < 0) ? remainder + b : remainder;
    case spv::OpShiftLeftLogical: return left << right % bits;
    case spv::OpShiftRightLogical: return left >> right % bits;
    case spv::OpShiftRightArithmetic: return a >> right % bits;
    case spv::OpBitwiseOr: case spv::OpLogicalOr: return left | right;
    case spv::OpBitwiseAnd: case spv::OpLogicalAnd: return left & right;
    case spv::OpBitwiseXor: return left ^ right;
    case spv::OpLogicalNot: return left == 0;
    case spv::OpIEqual: case spv::OpLogicalEqual: return left == right;
    case spv::OpINotEqual: case spv::OpLogicalNotEqual: return left != right;
    case spv::OpULessThan: return left < right;
    case spv::OpULessThanEqual: return left <= right;
    case spv::OpUGreaterThan: return left > right;
    case spv::OpUGreaterThanEqual: return left >= right;
    case spv::OpSLessThan: return a < b;
    case spv::OpSLessThanEqual: return a <= b;
    case spv::OpSGreaterThan: return a > b;
    case spv::OpSGreaterThanEqual: return a >= b;
    default: return std::nullopt;
  }
  // clang-format on
}

[[noreturn]] void refuse_size() {
  throw Error("a size comes from specialization constants through an operation that cannot be worked out here");
}

}  // namespace

ModuleIndex::ModuleIndex(const SpirV& module) {
  const std::vector<Instruction> instructions = instructions_of(module);
  declarations_.assign(instructions.begin(), std::ranges::find(instructions, spv::OpFunction, &Instruction::operation));
  uint32_t entry = 0;
  for (const Instruction& instruction : declarations_) {
    if (const uint32_t id = declared_id(instruction); id != 0) {
      definitions_[id] = instruction;
    }
    if (instruction.operation == spv::OpEntryPoint) {
      entry = instruction[2];
    } else if (instruction.operation == spv::OpName) {
      names_[instruction[1]].push_back(instruction.string_at(2));
    } else if (instruction.operation == spv::OpDecorate || instruction.operation == spv::OpMemberDecorate) {
      decorations_[instruction[1]].push_back(instruction);
    } else if (instruction.operation == spv::OpVariable || instruction.operation == op_untyped_variable) {
      const uint32_t type = instruction.operation == spv::OpVariable ? definition(instruction[1])[3] : instruction[4];
      variables_.push_back({instruction[2], static_cast<spv::StorageClass>(instruction[3]), definition(type)});
    }
  }
  read_code(instructions, entry);
}

void ModuleIndex::read_code(const std::vector<Instruction>& instructions, uint32_t entry) {
  std::unordered_map<uint32_t, size_t> unread;
  for (size_t index = declarations_.size(); index < instructions.size(); ++index) {
    if (instructions[index].operation == spv::OpFunction) {
      unread[instructions[index][2]] = index;
    }
  }
  for (std::vector<uint32_t> called{entry}; !called.empty();) {
    const auto function = unread.extract(called.back());
    called.pop_back();
    for (size_t index = function ? function.mapped() : instructions.size();
         index < instructions.size() && instructions[index].operation != spv::OpFunctionEnd; ++index) {
      const Instruction& instruction = code_.emplace_back(instructions[index]);
      if (instruction.operation == spv::OpFunctionCall) {
        called.push_back(instruction[3]);
      }
      for (const uint32_t operand : pointer_operands(instruction)) {
        if (definitions_.contains(operand)) {
          used_.insert(operand);
        }
      }
    }
  }
}

Instruction ModuleIndex::definition(uint32_t id) const {
  const auto found = definitions_.find(id);
  return found == definitions_.end() ? Instruction{} : found->second;
}

std::string ModuleIndex::name_of(uint32_t id) const {
  const auto found = names_.find(id);
  return found == names_.end() ? "" : found->second.front();
}

std::vector<std::string> ModuleIndex::names_of(uint32_t id) const {
  const auto found = names_.find(id);
  return found == names_.end() ? std::vector<std::string>() : found->second;
}

std::optional<Instruction> ModuleIndex::find_decoration(uint32_t id, spv::Decoration decoration,
                                                        std::optional<uint32_t> member) const {
  const auto all = decorations_.find(id);
  if (all == decorations_.end()) {
    return std::nullopt;
  }
  const auto found = std::ranges::find_if(all->second, [&](const Instruction& instruction) {
    return instruction.operation == spv::OpDecorate ? !member && instruction[2] == decoration
                                                    : member == instruction[2] && instruction[3] == decoration;
  });
  return found == all->second.end() ? std::nullopt : std::optional(*found);
}

std::optional<uint32_t> ModuleIndex::decoration(uint32_t id, spv::Decoration decoration,
                                                std::optional<uint32_t> member) const {
  const auto found = find_decoration(id, decoration, member);
  return found ? std::optional(found->words.back()) : std::nullopt;
}

std::optional<Instruction> ModuleIndex::find_mode(spv::ExecutionMode mode) const {
  const auto found = std::ranges::find_if(declarations_, [mode](const Instruction& instruction) {
    return (instruction.operation == spv::OpExecutionMode || instruction.operation == spv::OpExecutionModeId) &&
           instruction[2] == mode;
  });
  return found == declarations_.end() ? std::nullopt : std::optional(*found);
}

uint64_t ModuleIndex::value_of(uint32_t constant) const {
  if (const auto known = values_.find(constant); known != values_.end()) {
    return known->second;
  }
  const Instruction instruction = definition(constant);
  const Instruction type = definition(instruction[1]);
  uint64_t value = 0;
  if (instruction.operation == spv::OpSpecConstantOp) {
    value = evaluate(instruction);
  } else if (instruction.operation == spv::OpConstantTrue || instruction.operation == spv::OpSpecConstantTrue) {
    value = 1;
  } else {
    value = instruction[3] | uint64_t{instruction[4]} << 32;
  }
  return values_[constant] =
             type.operation == spv::OpTypeInt && type[2] < 64 ? value % (uint64_t{1} << type[2]) : value;
}

Instruction ModuleIndex::constituent(const Instruction& extraction) const {
  Instruction part = definition(extraction[4]);
  for (const uint32_t index : extraction.words.subspan(5)) {
    if (part.operation != spv::OpSpecConstantComposite && part.operation != spv::OpConstantComposite) {
      refuse_size();
    }
    part = definition(part[3 + index]);
  }
  return part;
}

uint64_t ModuleIndex::evaluate(const Instruction& operation) const {
  const auto kind = static_cast<spv::Op>(operation[3]);
  if (kind == spv::OpCompositeExtract) {
    return value_of(constituent(operation)[2]);
  }
  if (kind == spv::OpSelect) {
    return value_of(operation[value_of(operation[4]) != 0 ? 5 : 6]);
  }
  const Instruction operand_type = definition(definition(operation[4])[1]);
  const auto value = apply(kind, value_of(operation[4]), operation.words.size() > 5 ? value_of(operation[5]) : 0,
                           operand_type.operation == spv::OpTypeInt ? operand_type[2] : 64);
  if (!value) {
    refuse_size();
  }
  return *value;
}

}  // namespace shadergauge
