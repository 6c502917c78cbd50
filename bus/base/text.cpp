#include "bus/base/text.hpp"

#include <optional>

#include <boost/locale/utf.hpp>
#include <fmt/format.h>

namespace sils::inline base {
namespace {

namespace utf = boost::locale::utf;

/// Takes one character, or one malformed byte, off the front.
std::optional<utf::code_point> take_character(std::string_view& text) {
  const auto* position = text.begin();
  const utf::code_point code = utf::utf_traits<char>::decode(position, text.end());
  const bool malformed = code == utf::illegal || code == utf::incomplete;
  text.remove_prefix(malformed ? 1 : static_cast<std::size_t>(position - text.begin()));
  return malformed ? std::nullopt : std::optional(code);
}

}  // namespace

std::size_t valid_utf8_length(std::string_view text) {
  for (std::string_view rest = text; !rest.empty();) {
    const std::size_t position = text.size() - rest.size();
    if (static_cast<unsigned char>(rest.front()) < 0x80) {
      rest.remove_prefix(1);
    } else if (!take_character(rest)) {
      return position;
    }
  }
  return text.size();
}

std::string printable(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    const std::string_view before = text;
    const utf::code_point code = take_character(text).value_or(0);
    const std::string_view bytes = before.substr(0, before.size() - text.size());
    const bool is_control = (code < 0x20 && code != '\n' && code != '\t') || (code >= 0x7F && code < 0xA0);
    const bool reorders_text = (code >= 0x202A && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
    if (!is_control && !reorders_text && code != 0xFFFE && code != 0xFFFF) {
      result += bytes;
      continue;
    }
    for (const char byte : bytes) result += fmt::format("\\x{:02x}", static_cast<unsigned char>(byte));
  }
  return result;
}

std::string_view trim(std::string_view text) {
  constexpr std::string_view kSpace = " \t\r\n";
  const std::size_t first = text.find_first_not_of(kSpace);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(kSpace) - first + 1);
}

}  // namespace sils::inline base
