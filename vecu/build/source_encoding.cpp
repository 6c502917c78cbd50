#include "vecu/build/source_encoding.hpp"

#include <algorithm>
#include <sstream>

#include <fmt/format.h>

#include "bus/base/assumed_encodings.hpp"
#include "bus/base/input_error.hpp"
#include "bus/base/text.hpp"
#include "bus/os/files.hpp"

namespace sils::build {
namespace {

class SourceBytes {
 public:
  SourceBytes(const std::string& bytes, const std::string& shown_name)
      : bytes_(bytes), shown_name_(&shown_name) {}

  /// Returns the offsets of the backslashes that could be the second byte of a character.
  [[nodiscard]] std::vector<std::size_t> doubtful_backslashes() const {
    std::vector<std::size_t> offsets;
    for (std::size_t at = 0; (at = bytes_.find('\\', at + 1)) != std::string_view::npos;) {
      if (static_cast<unsigned char>(bytes_[at - 1]) > 127) offsets.push_back(at);
    }
    return offsets.empty() || is_utf8(bytes_) ? std::vector<std::size_t>() : offsets;
  }

  [[nodiscard]] bool is_inside_character(std::size_t offset, const std::string& encoding) const {
    const std::size_t start = bytes_.rfind('\n', offset) + 1;
    return !convert_to_utf8(bytes_.substr(start, offset - start), encoding) &&
           convert_to_utf8(bytes_.substr(start, offset + 1 - start), encoding);
  }

  /// Kana and the common kanji start with bytes that Latin-1 does not use.
  [[nodiscard]] bool has_japanese_line() const {
    return find_line([](std::string_view line) {
             const auto leads = [](unsigned char byte) { return byte >= 0x81 && byte <= 0x9F; };
             return std::ranges::any_of(line, leads) && !is_utf8(line) && convert_to_utf8(line, "CP932");
           })
        .has_value();
  }

  /// Other encodings hardly ever form a UTF-8 character of three bytes.
  void refuse_lines_in_utf8(const std::string& encoding) const {
    const auto offset = find_line([](std::string_view line) {
      return std::ranges::any_of(line, [](unsigned char byte) { return byte >= 0xE0; }) && is_utf8(line);
    });
    if (!offset) return;
    place_of(*offset).fail(
        fmt::format("the source mixes encodings: this line is UTF-8, but other lines are {}, and the "
                    "compiler could lose a line; save the whole file in one encoding",
                    encoding));
  }

  [[nodiscard]] bool ends_line(std::size_t offset) const {
    const std::size_t next = bytes_.find_first_not_of(" \t\r", offset + 1);
    return next == std::string_view::npos || bytes_[next] == '\n';
  }

  /// In a comment, a backslash matters only if it continues a line of //.
  [[nodiscard]] bool are_harmless(const std::vector<std::size_t>& offsets) const {
    std::size_t harmless = 0;
    for (std::size_t at = 0; (at = bytes_.find_first_of("/\"'", at)) != std::string_view::npos;) {
      const std::string_view start = bytes_.substr(at, 2);
      const std::size_t end = start == "/*" ? bytes_.find("*/", at + 2) : end_of_piece(at);
      for (auto offset = std::ranges::upper_bound(offsets, at); offset != offsets.end() && *offset < end;
           ++offset)
        harmless += start == "/*" || (start == "//" && !ends_line(*offset)) ? 1U : 0U;
      at = std::min(end, bytes_.size()) + (start == "/*" ? 2 : 1);
    }
    return harmless == offsets.size();
  }

  [[nodiscard]] Origin place_of(std::size_t offset) const {
    return place_after(bytes_.substr(0, offset), *shown_name_);
  }

 private:
  /// Returns the last byte of the literal or the // comment that starts here.
  [[nodiscard]] std::size_t end_of_piece(std::size_t start) const {
    if (bytes_[start] == '/') return bytes_.substr(start, 2) == "//" ? bytes_.find('\n', start) : start;
    std::size_t at = start + 1;
    while (at < bytes_.size() && bytes_[at] != bytes_[start] && bytes_[at] != '\n')
      at += bytes_[at] == '\\' ? 2U : 1U;
    return at;
  }

  [[nodiscard]] std::optional<std::size_t> find_line(bool (*fits)(std::string_view)) const {
    for (std::size_t start = 0, end = 0; start < bytes_.size(); start = end + 1) {
      end = std::min(bytes_.find('\n', start), bytes_.size());
      if (fits(bytes_.substr(start, end - start))) return start;
    }
    return std::nullopt;
  }

  std::string_view bytes_;
  const std::string* shown_name_;
};

}  // namespace

FalseBackslashes find_false_backslashes(const std::string& bytes, const std::string& shown_name,
                                        const Encoding& encoding) {
  const SourceBytes source(bytes, shown_name);
  FalseBackslashes found{encoding.name, source.doubtful_backslashes()};
  if (found.offsets.empty()) return {};
  if (found.encoding.empty()) {
    const bool is_japanese = source.has_japanese_line();
    const auto could_join_lines = [&](std::size_t offset) { return source.ends_line(offset); };
    if (!encoding.assumed || (!is_japanese && std::ranges::any_of(found.offsets, could_join_lines))) {
      source.place_of(found.offsets.front())
          .fail(fmt::format(
              "the source is not UTF-8, and its encoding decides whether this line has a backslash; {}",
              encoding.advice));
    }
    found.encoding = is_japanese ? "CP932" : "CP1252";
    encoding.assumed->add(shown_name, {found.encoding, TextKind::kCode}, encoding.advice);
    if (!is_japanese) return {};
  }
  // The line with the backslash may itself be the one that is not valid.
  const bool is_valid = convert_to_utf8(bytes, found.encoding).has_value();
  found.are_harmless = source.are_harmless(found.offsets);
  if (!is_valid && found.are_harmless) return {};
  std::erase_if(found.offsets,
                [&](std::size_t offset) { return !source.is_inside_character(offset, found.encoding); });
  if (is_valid && found.offsets.empty()) return {};
  source.refuse_lines_in_utf8(found.encoding);
  // This reports the first line that is not valid.
  decode_text(bytes, shown_name, {found.encoding});
  if (!found.offsets.empty()) found.first = source.place_of(found.offsets.front());
  return found;
}

std::string without_false_backslashes(std::string bytes, const std::string& shown_name,
                                      const Encoding& encoding) {
  for (const std::size_t offset : find_false_backslashes(bytes, shown_name, encoding).offsets)
    bytes[offset] = '\x7F';
  return bytes;
}

std::string read_source(const std::filesystem::path& file, const Encoding& encoding) {
  std::string bytes = std::filesystem::is_regular_file(file) ? os::read_file(file) : "";
  try {
    return decode_text(bytes, display_path(file), encoding, TextKind::kCode).text;
  } catch (const InputError&) {
    return bytes;
  }
}

std::vector<std::string> read_source_lines(const std::filesystem::path& file, const Encoding& encoding) {
  std::vector<std::string> lines;
  std::istringstream text(read_source(file, encoding));
  for (std::string line; std::getline(text, line);) lines.push_back(std::move(line));
  return lines;
}

}  // namespace sils::build
