#include "vecu/oil/lexer.hpp"

#include <algorithm>
#include <charconv>

#include <fmt/format.h>

#include "bus/base/text.hpp"

namespace sils::oil {
namespace {

constexpr std::size_t kLongestWord = 200;
/// Some editors for DOS end a file with the last of these.
constexpr std::string_view kBlanks = " \t\r\f\v\x1A";

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

bool is_name_letter(char letter) {
  return is_digit(letter) || letter == '_' || (letter >= 'a' && letter <= 'z') ||
         (letter >= 'A' && letter <= 'Z');
}

}  // namespace

bool is_name(std::string_view word) {
  return !word.empty() && !is_digit(word.front()) && std::ranges::all_of(word, is_name_letter);
}

std::optional<std::uint64_t> whole_number(std::string_view word) {
  if (word.starts_with('+')) word.remove_prefix(1);
  while (word.ends_with('U') || word.ends_with('u') || word.ends_with('L')) word.remove_suffix(1);
  const bool is_hexadecimal = word.starts_with("0x") || word.starts_with("0X");
  if (is_hexadecimal) word.remove_prefix(2);
  std::uint64_t number = 0;
  const auto [end, error] = std::from_chars(word.begin(), word.end(), number, is_hexadecimal ? 16 : 10);
  return error == std::errc() && end == word.end() ? std::optional(number) : std::nullopt;
}

Lexer::Lexer(std::string_view text, std::string shown_name, std::uint32_t file)
    : rest_(text), shown_name_(std::move(shown_name)), file_(file) {}

void Lexer::advance(std::size_t length) {
  const std::string_view passed = rest_.substr(0, length);
  line_ += static_cast<std::uint32_t>(std::ranges::count(passed, '\n'));
  rest_.remove_prefix(passed.size());
}

void Lexer::skip_blanks(bool stays_in_line) {
  while (!rest_.empty()) {
    if (contains(kBlanks, rest_.substr(0, 1)) || (rest_.front() == '\n' && !stays_in_line)) {
      advance(1);
    } else if (rest_.starts_with("\\\n") || rest_.starts_with("\\\r\n")) {
      advance(rest_.find('\n') + 1);
    } else if (rest_.starts_with("//")) {
      advance(rest_.find('\n'));
    } else if (rest_.starts_with("/*")) {
      const std::size_t end = rest_.find("*/", 2);
      if (end == std::string_view::npos) origin().fail("this comment has no end");
      advance(end + 2);
    } else {
      return;
    }
  }
}

/// A number may have a sign, a point and an exponent. Two points are those of a range.
std::size_t Lexer::word_length() const {
  const auto is_digit_at = [this](std::size_t index) {
    return index < rest_.size() && is_digit(rest_[index]);
  };
  const auto is_sign_at = [&](std::size_t index) {
    return (rest_[index] == '-' || rest_[index] == '+') && is_digit_at(index + 1);
  };
  std::size_t length = is_sign_at(0) ? 1 : 0;
  const bool is_number = is_digit_at(length);
  for (; length < rest_.size(); ++length) {
    const bool is_in_number =
        is_number && ((rest_[length] == '.' && is_digit_at(length + 1) && rest_[length - 1] != '.') ||
                      (is_sign_at(length) && contains("eE", rest_.substr(length - 1, 1))));
    if (!is_name_letter(rest_[length]) && !is_in_number) break;
  }
  return length;
}

/// OIL has no escapes, and a path may end in a backslash. But some tools write \" inside a string.
std::size_t Lexer::string_length() const {
  for (std::size_t end = rest_.find('"', 1); end != std::string_view::npos; end = rest_.find('"', end + 1)) {
    const std::size_t after = rest_.find_first_not_of(" \t", end + 1);
    if (rest_[end - 1] != '\\' || after == std::string_view::npos || contains(";:{", rest_.substr(after, 1)))
      return end + 1;
  }
  origin().fail("this string has no end");
}

Token Lexer::next() {
  skip_blanks(false);
  Token token{Token::Kind::kEnd, "", file_, line_};
  if (rest_.empty()) return token;
  std::size_t length = word_length();
  if (length > kLongestWord)
    origin().fail(fmt::format("a name may have at most {} characters", kLongestWord));
  if (length != 0) {
    token.kind = Token::Kind::kWord;
    token.text = rest_.substr(0, length);
  } else if (rest_.front() == '"') {
    length = string_length();
    token.kind = Token::Kind::kString;
    token.text = rest_.substr(1, length - 2);
  } else if (rest_.front() > ' ' && rest_.front() < '\x7F') {
    length = 1;
    token.kind = Token::Kind::kSign;
    token.text = rest_.substr(0, 1);
  } else {
    origin().fail("outside comments and strings, an OIL file may have only ASCII text");
  }
  advance(length);
  return token;
}

std::optional<Token> Lexer::next_in_line() {
  skip_blanks(true);
  return rest_.empty() || rest_.front() == '\n' ? std::nullopt : std::optional(next());
}

std::string Lexer::rest_of_line() {
  skip_blanks(true);
  bool is_quoted = false;
  std::size_t length = 0;
  for (; length < rest_.size() && rest_[length] != '\n'; ++length) {
    const std::string_view pair = rest_.substr(length, 2);
    if (!is_quoted && (pair == "//" || pair == "/*")) break;
    if (pair.front() == '"') is_quoted = !is_quoted;
  }
  const std::string_view line = rest_.substr(0, length);
  advance(length);
  return std::string(trim(line));
}

Token Lexer::next_directive() {
  for (skip_blanks(false); !rest_.empty() && rest_.front() != '#'; skip_blanks(false)) rest_of_line();
  return next();
}

}  // namespace sils::oil
