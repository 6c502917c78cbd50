#pragma once

#include <map>

#include "vecu/rewrite/outline.hpp"
#include "vecu/rewrite/tokens.hpp"

namespace sils::rewrite {

/// Turns each instruction of inline assembly into a call of a C function.
///
/// The name is asm_ and the instruction's words, as in asm_cpsid_i. Operands and numbers are the arguments,
/// and a memory operand gives its address. If the first operand is an output, it receives the result.
class AssemblyRewriter {
 public:
  explicit AssemblyRewriter(Tokens& tokens) : tokens_(&tokens) {}

  /// Rewrites the statement that starts with an asm keyword, up to its semicolon.
  void rewrite(At keyword, At semicolon, std::string_view function);

  /// Returns the declarations of the functions, on one line.
  [[nodiscard]] const std::string& declarations() const { return declarations_; }
  [[nodiscard]] std::vector<AssemblyUse> take_uses() { return std::move(uses_); }

 private:
  struct Operand {
    std::string name;
    std::string constraint;
    std::string expression;

    [[nodiscard]] bool is_in_memory() const;
    [[nodiscard]] bool is_output() const;
  };

  [[nodiscard]] std::vector<Operand> read_operands(At first, At limit) const;
  std::string call_for(const std::string& instruction, const std::vector<Operand>& operands, AssemblyUse use);
  /// Returns the name to call.
  std::string declare(const std::string& symbol, bool has_result, std::size_t argument_count);

  Tokens* tokens_;
  /// The key is a symbol with its prototype.
  std::map<std::string, std::string> declared_;
  std::string declarations_;
  std::vector<AssemblyUse> uses_;
};

}  // namespace sils::rewrite
