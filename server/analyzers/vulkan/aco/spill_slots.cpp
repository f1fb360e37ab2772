#include "analyzers/vulkan/aco/spill_slots.hpp"

#include <map>

namespace shadergauge {
namespace {

class Separator {
 public:
  explicit Separator(IrProgram& program) : program_(program), last_spills_(program.blocks.size()) {}

  void separate() {
    for (size_t block = 0; block < program_.blocks.size(); ++block) {
      for (IrInstruction& instruction : program_.blocks[block].instructions) {
        if (instruction.is_spill()) {
          last_spills_[block][*instruction.spill_slot] = new_use();
        }
        if (instruction.spill_slot) {
          instruction.spill_slot = use_in(block, *instruction.spill_slot);
        }
      }
    }
    while (!unjoined_.empty()) {
      const auto [block, place] = unjoined_.back();
      unjoined_.pop_back();
      for (const int predecessor : program_.blocks[block].logical_predecessors) {
        const int earlier = root_of(use_in(static_cast<size_t>(predecessor), place));
        parents_[static_cast<size_t>(earlier)] = root_of(at_start_.at({block, place}));
      }
    }
    for (IrBlock& block : program_.blocks) {
      for (IrInstruction& instruction : block.instructions) {
        instruction.spill_slot =
            instruction.spill_slot ? std::optional(root_of(*instruction.spill_slot)) : std::nullopt;
      }
    }
    program_.spill_slots = static_cast<int>(parents_.size());
  }

 private:
  int new_use() { return parents_.emplace_back(static_cast<int>(parents_.size())); }

  int root_of(int use) {
    while (parents_[static_cast<size_t>(use)] != use) {
      int& parent = parents_[static_cast<size_t>(use)];
      use = parent = parents_[static_cast<size_t>(parent)];
    }
    return use;
  }

  /// That of the block's last spill to the place so far, or else the one that reaches the block's start.
  int use_in(size_t block, int place) {
    if (const auto spill = last_spills_[block].find(place); spill != last_spills_[block].end()) {
      return spill->second;
    }
    const auto [use, is_new] = at_start_.emplace(std::pair(block, place), 0);
    if (is_new) {
      use->second = new_use();
      unjoined_.push_back(use->first);
    }
    return use->second;
  }

  IrProgram& program_;
  std::vector<int> parents_;
  std::vector<std::map<int, int>> last_spills_;
  std::map<std::pair<size_t, int>, int> at_start_;
  std::vector<std::pair<size_t, int>> unjoined_;
};

}  // namespace

void separate_spill_slots(IrProgram& program) {
  Separator(program).separate();
}

}  // namespace shadergauge
