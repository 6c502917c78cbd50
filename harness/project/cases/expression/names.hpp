#pragma once

#include <map>

#include "harness/project/cases/expression/expression.hpp"
#include "harness/project/cases/expression/syntax.hpp"

namespace sils::project {

/// Decides whether each name in one expression is a signal or an enum name, and resolves it.
class ExpressionNames {
 public:
  /// All arguments must outlive this object.
  ExpressionNames(const ExpressionText& source, CaseScope& scope, const NameCompletion& complete)
      : source_(&source), scope_(&scope), complete_(&complete) {}

  [[nodiscard]] Vocabulary vocabulary();
  /// An enum name is looked for in the signals of the `comparison` around it, and then in all of the target.
  Operand resolve(const Syntax& name, const Syntax& comparison);
  [[nodiscard]] std::string completed_text() const;

 private:
  [[nodiscard]] std::string completed(const std::string& name) const;
  std::optional<SignalId> find_signal(const Syntax& name);
  void add_signals(const Syntax& part, const Syntax& left_out, std::vector<SignalId>& signals);
  std::optional<Operand> find_enum_name(const Syntax& name, const std::vector<SignalId>& signals);
  [[noreturn]] void fail_unknown(const Syntax& name, const std::vector<SignalId>& near) const;

  const ExpressionText* source_;
  CaseScope* scope_;
  const NameCompletion* complete_;
  /// This maps the offset of a short name to its length and its full name.
  std::map<std::size_t, std::pair<std::size_t, std::string>> completions_;
};

}  // namespace sils::project
