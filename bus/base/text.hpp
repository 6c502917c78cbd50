#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace sils::inline base {

/// Returns the number of bytes at the start that are valid UTF-8.
std::size_t valid_utf8_length(std::string_view text);

/// Writes malformed UTF-8 and control characters, except tab and line feed, as \xNN. The result is safe in a
/// terminal and in XML.
std::string printable(std::string_view text);

std::string_view trim(std::string_view text);

inline bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

/// `words` has a space before and after each word.
inline bool is_in_list(std::string_view word, std::string_view words) {
  return contains(words, " " + std::string(word) + " ");
}

}  // namespace sils::inline base
