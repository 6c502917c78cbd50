#pragma once

#include <functional>
#include <string>
#include <vector>

#include "bus/base/input_error.hpp"
#include "bus/base/number.hpp"

/// The grammar of a condition that is written as text. docs/expressions.md describes it.
namespace sils::project {

struct Syntax {
  /// A bare name is a signal or an enum name. In backquotes it is a signal, and in quotes an enum name.
  enum class Kind : std::uint8_t { kNumber, kName, kSignalName, kEnumName, kOperator, kCall };

  Kind kind = Kind::kNumber;
  /// These bytes of the text are the number, the name or the operator.
  std::size_t offset = 0;
  std::size_t length = 0;
  /// This is the name, or the operator as C writes it. The conditional operator is "?".
  std::string text;
  Number number = 0;
  std::vector<Syntax> of;
  bool is_enclosed = false;
  int depth = 0;

  [[nodiscard]] bool is(std::string_view symbol) const { return kind == Kind::kOperator && text == symbol; }
  [[nodiscard]] bool is_comparison() const;
  [[nodiscard]] bool is_logical() const { return is("&&") || is("||") || is("!"); }
};

/// The text of an expression, and the place of the string in its file.
struct ExpressionText {
  std::string_view text;
  Origin origin;

  /// Columns count characters, and start at 1.
  [[nodiscard]] Origin origin_at(std::size_t offset) const;
};

/// Names can contain characters that are operators elsewhere, so the parser asks which names exist.
struct Vocabulary {
  std::function<bool(const std::string& name)> is_signal;
  std::function<std::vector<std::string>(const Syntax& signal)> enum_names_of;
};

/// Returns whether a name of the form `component.path` may start anywhere in the text.
bool mentions_member(std::string_view text, const std::string& component);

/// Throws `InputError` with the column.
Syntax parse_expression(const ExpressionText& source, const Vocabulary& vocabulary);

}  // namespace sils::project
