#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace sils {

enum class Language : std::uint8_t { kC, kCxx };

/// By the file's extension, or nothing if it is not a source that can be compiled.
std::optional<Language> language_of(const std::filesystem::path& source);

struct Compiler {
  /// From CC or CXX, or else cc or c++.
  std::vector<std::string> command;
  bool is_clang = false;
  /// Changes when the compiler is replaced or upgraded.
  std::string identity;
};

/// Throws `InputError` if it is not installed.
Compiler find_compiler(Language language);

/// They come before the target's own flags, which can therefore override them.
std::vector<std::string> default_compile_flags(const Compiler& compiler, Language language);

}  // namespace sils
