#pragma once

// What running a piece of code involves, with the functions that it calls.

#include <set>

#include "syntax/types.hpp"

namespace shadergauge {

struct Effects {
  bool writes = false;    ///< To anything outside itself, or it discards or waits at a barrier.
  bool accesses = false;  ///< A texture, a buffer or shared memory.
  bool loops = false;

  /// A compiler can compute it twice, or when it is not needed, and end up with the same code.
  bool is_plain_arithmetic() const { return !writes && !accesses && !loops; }
};

class EffectFinder {
 public:
  EffectFinder(const Symbols& symbols, const Types& types) : symbols_(symbols), types_(types) {}

  Effects of(const Node& code) const;

 private:
  Effects of_function(const Symbol& function) const;
  void add_call(const Node& call, const Node& code, Effects& effects) const;
  bool is_outside(const Node& target, const Node& code) const;

  const Symbols& symbols_;
  const Types& types_;
  mutable std::unordered_map<const Symbol*, Effects> functions_;
};

/// The definitions of the functions that the entry point may reach, by name, its own among them.
std::set<const Node*> reachable_functions(const Symbols& symbols, const Symbol& entry);

}  // namespace shadergauge
