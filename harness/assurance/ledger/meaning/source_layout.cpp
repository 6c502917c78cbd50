#include "harness/assurance/ledger/meaning/source_layout.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

#include <boost/algorithm/string/replace.hpp>

#include "bus/base/input_error.hpp"
#include "bus/base/text.hpp"
#include "vecu/build/source_encoding.hpp"

namespace sils::assurance {
namespace {

bool is_word(char letter) {
  const auto byte = static_cast<unsigned char>(letter);
  return std::isalnum(byte) != 0 || byte > 127 ||
         std::string_view("_.\"'").find(letter) != std::string_view::npos;
}

/// Returns true if two characters could be read as one token without the space between them.
bool could_join(char left, char right) {
  constexpr std::string_view kSingleCharacterTokens = "(){}[],;\n";
  if (kSingleCharacterTokens.find(left) != std::string_view::npos ||
      kSingleCharacterTokens.find(right) != std::string_view::npos)
    return false;
  return is_word(left) == is_word(right) &&
         (is_word(left) || left == right || right == '=' || right == '>' || left == '/');
}

std::size_t end_of_literal(std::string_view code, std::size_t open) {
  std::size_t at = open + 1;
  while (at < code.size() && code[at] != code[open] && code[at] != '\n') at += code[at] == '\\' ? 2U : 1U;
  return std::min(at + 1, code.size());
}

std::size_t end_of_comment(std::string_view code, std::size_t open) {
  const std::size_t end =
      code[open + 1] == '/' ? code.find('\n', open) : std::min(code.find("*/", open + 2), code.size()) + 2;
  return std::min(end, code.size());
}

/// Finds a raw string or a digit separator by the word before the quote.
bool is_unusual_literal(std::string_view before, char quote) {
  const auto is_name = [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; };
  const std::string word(std::ranges::find_if_not(std::views::reverse(before), is_name).base(), before.end());
  return quote == '"' ? is_in_list(word, " R LR uR UR u8R ")
                      : !word.empty() && !is_in_list(word, " L u U u8 ");
}

struct StrippedCode {
  std::string text;
  bool is_certain = true;
};

/// Each directive keeps a line of its own, and single spaces, since they can matter there.
StrippedCode strip_layout(std::string code) {
  for (std::size_t at = 0; (at = code.find("\\\n", at)) != std::string::npos;) code.erase(at, 2);
  StrippedCode result;
  std::string& text = result.text = "\n";
  bool is_directive = false;
  bool follows_space = false;
  for (std::size_t at = 0, end = 1; at < code.size(); at = end++) {
    const char letter = code[at];
    const bool is_comment = code.compare(at, 2, "//") == 0 || code.compare(at, 2, "/*") == 0;
    if (is_comment) end = end_of_comment(code, at);
    if (is_comment || std::isspace(static_cast<unsigned char>(letter)) != 0) {
      if (letter == '\n' && std::exchange(is_directive, false)) text += '\n';
      follows_space = true;
      continue;
    }
    if (letter == '#' && !std::exchange(is_directive, true) && text.back() != '\n') text += '\n';
    if (std::exchange(follows_space, false) && text.back() != '\n' &&
        (is_directive || could_join(text.back(), letter)))
      text += ' ';
    if (letter == '"' || letter == '\'') {
      if (is_unusual_literal(text, letter)) result.is_certain = false;
      end = end_of_literal(code, at);
    }
    text.append(code, at, end - at);
  }
  return result;
}

/// Compilers and their options disagree about a trigraph, and about white space after a backslash.
bool has_doubtful_line_end(std::string_view code) {
  for (std::size_t at = 0; (at = code.find('\\', at)) != std::string_view::npos; ++at) {
    const std::size_t next = code.find_first_not_of(" \t\f\v", at + 1);
    if (next != at + 1 && next != std::string_view::npos && code[next] == '\n') return true;
  }
  return contains(code,
                  "?"
                  "?/") ||
         contains(code,
                  "?"
                  "?'");
}

}  // namespace

std::string without_layout(const std::string& bytes, const Encoding& encoding) {
  std::string code;
  try {
    code = build::without_false_backslashes(bytes, "", {encoding.name.empty() ? "CP932" : encoding.name});
  } catch (const InputError&) {
    return bytes;
  }
  boost::replace_all(code, "\r\n", "\n");
  std::ranges::replace(code, '\r', '\n');
  const StrippedCode stripped = strip_layout(code);
  return stripped.is_certain && !has_doubtful_line_end(code) && !contains(stripped.text, "__LINE__")
             ? stripped.text
             : code;
}

std::string without_layout_in_scheme_1(std::string code) {
  std::erase(code, '\r');
  return contains(code, "R\"") ? code : strip_layout(code).text;
}

}  // namespace sils::assurance
