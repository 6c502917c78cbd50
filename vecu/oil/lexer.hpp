#pragma once

#include <optional>
#include <string_view>

#include "vecu/oil/tokens.hpp"

namespace sils::oil {

/// Splits the text of one file. Errors throw `InputError`.
class Lexer {
 public:
  /// The text must outlive the lexer.
  Lexer(std::string_view text, std::string shown_name, std::uint32_t file);

  Token next();
  /// Returns nothing at the end of the line.
  std::optional<Token> next_in_line();
  /// Returns the rest of the line as it is, up to a comment.
  std::string rest_of_line();
  /// Passes over text that a condition leaves out. Returns the next "#", or the end.
  Token next_directive();

  [[nodiscard]] Origin origin() const { return {shown_name_, line_, ""}; }

 private:
  void advance(std::size_t length);
  void skip_blanks(bool stays_in_line);
  [[nodiscard]] std::size_t word_length() const;
  [[nodiscard]] std::size_t string_length() const;

  std::string_view rest_;
  std::string shown_name_;
  std::uint32_t file_;
  std::uint32_t line_ = 1;
};

bool is_name(std::string_view word);
/// Reads a decimal or hexadecimal number.
std::optional<std::uint64_t> whole_number(std::string_view word);

}  // namespace sils::oil
