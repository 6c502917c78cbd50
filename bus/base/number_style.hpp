#pragma once

#include "bus/base/csv_table.hpp"

namespace sils::inline base {

/// Decides whether "." or "," is a table's decimal mark. The other character may then separate thousands.
class NumberStyle {
 public:
  /// Until a cell decides, a table with semicolons has a decimal comma, and a table with commas has a decimal
  /// point.
  explicit NumberStyle(char separator);

  /// The first unambiguous cell decides.
  void learn(const CsvRow& row);
  [[nodiscard]] bool is_certain() const { return is_certain_; }
  /// Returns nothing if the cell is not a number in this style.
  [[nodiscard]] std::optional<Number> read(std::string cell) const;
  /// Returns an error message with both possible values if a cell such as 1.500 is ambiguous.
  [[nodiscard]] std::optional<std::string> find_ambiguity(const std::string& cell) const;
  /// Returns a text such as " with a decimal comma, as in other rows", or "".
  [[nodiscard]] std::string_view hint() const;

 private:
  /// This is 0 if the mark is unknown.
  char mark_ = 0;
  bool is_certain_ = false;
};

}  // namespace sils::inline base
