#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "bus/base/encoding.hpp"
#include "bus/base/input_error.hpp"

namespace sils::build {

/// In Shift-JIS and some other encodings, a character can end in the byte of a backslash. If such a character
/// ends a // comment, a compiler that reads bytes silently ignores the next line.
struct FalseBackslashes {
  std::string encoding;
  std::vector<std::size_t> offsets;
  Origin first;
  /// They are all in comments and hide no line, so a compiler may also read the source as bytes.
  bool are_harmless = false;
};

/// A source needs an encoding only if a backslash follows a byte that is not ASCII. Throws `InputError` if
/// such a source has no known encoding, or mixes encodings where that matters.
FalseBackslashes find_false_backslashes(const std::string& bytes, const std::string& shown_name,
                                        const Encoding& encoding);

/// Returns the source with another byte in the place of each false backslash. Throws in the same way.
std::string without_false_backslashes(std::string bytes, const std::string& shown_name,
                                      const Encoding& encoding);

/// Returns a source to show it. The compiler has accepted the file, so bytes that cannot be decoded stay.
std::string read_source(const std::filesystem::path& file, const Encoding& encoding);
std::vector<std::string> read_source_lines(const std::filesystem::path& file, const Encoding& encoding);

}  // namespace sils::build
