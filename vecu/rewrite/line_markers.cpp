#include "vecu/rewrite/line_markers.hpp"

#include <algorithm>
#include <charconv>

namespace sils::rewrite {

LineMarkers::LineMarkers(std::string_view preprocessed) {
  std::size_t number = 0;
  for (std::size_t start = 0, end = 0; start < preprocessed.size(); start = end + 1) {
    end = std::min(preprocessed.find('\n', start), preprocessed.size());
    const std::string_view line = preprocessed.substr(start, end - start);
    Marker marker{++number};
    if (!line.starts_with("# ") ||
        std::from_chars(line.begin() + 2, line.end(), marker.next_line).ec != std::errc())
      continue;
    marker.file = unquote(line);
    markers_.push_back(std::move(marker));
  }
}

LineMarkers::Place LineMarkers::place_of(std::size_t line) const {
  const auto after = std::ranges::upper_bound(markers_, line, {}, &Marker::own_line);
  if (after == markers_.begin() || std::prev(after)->own_line == line) return {};
  const Marker& marker = *std::prev(after);
  return {marker.file, marker.next_line + (line - marker.own_line - 1)};
}

std::string unquote(std::string_view literal) {
  constexpr std::string_view kLetters = "nrt";
  constexpr std::string_view kControls = "\n\r\t";
  std::string text;
  const std::size_t end = literal.rfind('"');
  for (std::size_t at = literal.find('"') + 1; end != std::string_view::npos && at < end; ++at) {
    if (literal[at] != '\\') {
      text += literal[at];
      continue;
    }
    const std::string_view digits = literal.substr(++at, 3);
    unsigned char byte = 0;
    if (const auto octal = std::from_chars(digits.begin(), digits.end(), byte, 8); octal.ec == std::errc()) {
      text += static_cast<char>(byte);
      at += static_cast<std::size_t>(octal.ptr - digits.begin()) - 1;
    } else {
      const std::size_t control = kLetters.find(literal[at]);
      text += control != std::string_view::npos ? kControls[control] : literal[at];
    }
  }
  return text;
}

}  // namespace sils::rewrite
