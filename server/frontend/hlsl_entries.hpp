#pragma once

#include <optional>
#include <string>

#include "frontend/tokens.hpp"
#include "model/stage.hpp"

namespace shadergauge {

struct HlslFunction {
  const Token* name = nullptr;
  /// It is `main`, or has an entry point's attributes, or has semantics on all that it takes and returns and no caller.
  bool is_entry_point = false;
  std::optional<Stage> stage;  ///< What its attributes and semantics prove.
};

/// The functions that preprocessed HLSL defines at its top level, in order. `tokens` must hold no directives.
std::vector<HlslFunction> find_hlsl_functions(Tokens tokens);

}  // namespace shadergauge
