#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "bus/base/encoding.hpp"
#include "bus/base/input_error.hpp"

namespace sils::oil {

struct ReadOptions {
  std::vector<std::filesystem::path> include_folders;
  /// These macros of the compiler's command line count in conditions, and as values.
  std::map<std::string, std::string> macros;
  Encoding encoding;
  /// If this is set, it is called before an included file is read, and may throw.
  std::function<void(const std::filesystem::path&, const Origin&)> check_access;
};

struct Token {
  enum class Kind : std::uint8_t { kWord, kString, kSign, kEnd };

  Kind kind = Kind::kEnd;
  /// A word is a name or a number. A string has no quotes here.
  std::string text;
  /// This is a position in `Tokens::files`.
  std::uint32_t file = 0;
  std::uint32_t line = 0;
};

/// An OIL file after its preprocessor. The last token is the end.
struct Tokens {
  std::vector<Token> list;
  std::vector<std::filesystem::path> files;
  std::vector<std::string> shown_files;
  /// These files of the vendor's were not found.
  std::set<std::string> missing_files;

  [[nodiscard]] Origin origin(const Token& token) const {
    return {shown_files.at(token.file), token.line, ""};
  }
};

/// Throws `InputError`.
Tokens read_tokens(const std::filesystem::path& file, const ReadOptions& options);

}  // namespace sils::oil
