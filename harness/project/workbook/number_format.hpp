#pragma once

#include <cstdint>
#include <string>

/// These functions show a cell's value as Excel does, by the format codes of ECMA-376 part 1, 18.8.31. The
/// language is English.
namespace sils::project {

/// Returns the code of a format that workbooks use without defining it.
std::string builtin_number_format(unsigned id);

enum class NumberMeaning : std::uint8_t { kNumber, kDate, kTime };

/// A date and a time are stored as a number of days. A format with both is a time.
NumberMeaning meaning_of_format(unsigned id, const std::string& format);

struct ShownNumber {
  std::string text;
  /// If the format cannot be applied, the text is the plain number.
  bool is_as_in_excel = true;
};

ShownNumber show_number(double value, const std::string& format, bool counts_from_1904);
std::string show_text(const std::string& text, const std::string& format);

}  // namespace sils::project
