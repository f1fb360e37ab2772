#include "syntax/effects.hpp"

#include "system/text.hpp"

namespace shadergauge {
namespace {

bool is_writing_intrinsic(std::string_view name) {
  return name.starts_with("Interlocked") || name.starts_with("Store") || name.starts_with("atomic") ||
         contains(lower_case(name), "barrier") ||
         is_one_of(name,
                   "clip sincos modf frexp Append Consume IncrementCounter DecrementCounter GetDimensions imageStore");
}

}  // namespace

bool EffectFinder::is_outside(const Node& target, const Node& code) const {
  const Token* name = root_variable(target);
  const Symbol* symbol = name == nullptr ? nullptr : symbols_.resolve(*name);
  return symbol == nullptr || !code.contains(*symbol->name) || symbol->has("out") || symbol->has("inout") ||
         symbol->has("static") || !types_.of(*symbol).object.empty();
}

void EffectFinder::add_call(const Node& call, const Node& code, Effects& effects) const {
  const Token* name = called_name(call);
  const auto callees = symbols_.callees_of(call);
  if (name != nullptr && callees.empty()) {
    const auto arguments = arguments_of(call);
    const bool writes_only_locals = is_one_of(name->text, "sincos modf frexp GetDimensions") && !arguments.empty() &&
                                    !is_outside(*arguments.back(), code);
    effects.writes = effects.writes || (is_writing_intrinsic(name->text) && !writes_only_locals);
  }
  for (const Symbol* callee : callees) {
    const Effects inner = of_function(*callee);
    effects = {effects.writes || inner.writes, effects.accesses || inner.accesses, effects.loops || inner.loops};
  }
}

Effects EffectFinder::of(const Node& code) const {
  Effects effects;
  for (const Node& node : code.subtree()) {
    if (node.kind == NodeKind::for_statement || node.kind == NodeKind::loop) {
      effects.loops = true;
    } else if (node.kind == NodeKind::assignment || node.kind == NodeKind::update) {
      effects.writes = effects.writes || node.descendants == 0 || is_outside(*(&node + 1), code);
    } else if (node.kind == NodeKind::call) {
      add_call(node, code, effects);
    } else if (node.kind == NodeKind::name && node.role != Role::member) {
      const Symbol* symbol = symbols_.resolve(node.tokens.front());
      effects.writes = effects.writes || node.tokens.front() == "discard";
      effects.accesses = effects.accesses || (symbol != nullptr && symbol->kind <= SymbolKind::member &&
                                              (!types_.of(*symbol).object.empty() || symbol->has("groupshared")));
    }
  }
  return effects;
}

Effects EffectFinder::of_function(const Symbol& function) const {
  // The blank entry ends a recursion.
  if (const auto [known, is_new] = functions_.try_emplace(&function); !is_new) {
    return known->second;
  }
  return functions_[&function] = of(*function.declaration);
}

std::set<const Node*> reachable_functions(const Symbols& symbols, const Symbol& entry) {
  std::set<const Node*> reached{entry.declaration};
  std::vector<Tokens> unread{entry.qualifiers, entry.declaration->tokens};
  for (const Symbol& symbol : symbols.all()) {
    if (symbol.value != nullptr && symbol.is_global()) {
      unread.push_back(symbol.value->tokens);
    }
  }
  while (!unread.empty()) {
    const Tokens code = unread.back();
    unread.pop_back();
    for (size_t index = 0; index < code.size(); ++index) {
      // A hull shader names its patch function in a string.
      const std::string_view text = code[index].text;
      const bool is_string = code[index].kind == TokenKind::string && text.size() > 2;
      if (!is_string && (!code[index].is_identifier() || !is_one_of(text_at(code, index + 1), "( <"))) {
        continue;
      }
      for (const Symbol* symbol : symbols.named(is_string ? text.substr(1, text.size() - 2) : text)) {
        if (symbol->body() != nullptr && reached.insert(symbol->declaration).second) {
          unread.push_back(symbol->declaration->tokens);
        }
      }
    }
  }
  return reached;
}

}  // namespace shadergauge
