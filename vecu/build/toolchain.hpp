#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace sils::build {

enum class Language : std::uint8_t { kC, kCxx };

enum class DataModel : std::uint8_t { kLp64, kIlp32 };

/// What ECU code is built for. The worker that runs it must match.
struct BuildProfile {
  DataModel data_model = DataModel::kLp64;
  /// With AddressSanitizer and UndefinedBehaviorSanitizer.
  bool sanitize = false;
  /// The hooks of firmware exclude AddressSanitizer.
  bool is_firmware = false;
  /// The code logs each access to memory and each branch, for `sils why`.
  bool is_observed = false;
};

/// The file's extension decides. Returns nothing if the file is not a C or C++ source.
std::optional<Language> language_of(const std::filesystem::path& source);

/// These environment variables choose the compilers for C and for C++.
inline constexpr std::array kCompilerVariables = {"CC", "CXX"};

struct Compiler {
  /// The command comes from CC or CXX. The defaults are cc and c++.
  std::vector<std::string> command;
  bool is_clang = false;
  /// Changes when the compiler is replaced or upgraded.
  std::string identity;
  /// This is the major version, or 0 for clang.
  int gcc_version = 0;
  /// The compiler is installed below these folders, such as /usr.
  std::vector<std::filesystem::path> prefixes;

  /// Returns whether a header or library belongs to the system or to the compiler.
  [[nodiscard]] bool supplies(const std::filesystem::path& file) const;
};

/// These programs take precedence over CC and CXX.
struct CompilerNames {
  std::string c;
  std::string cxx;
};

/// Throws `InputError` if it is not installed.
Compiler find_compiler(Language language, const std::optional<CompilerNames>& names = {});

/// These flags come before the target's own flags, which can therefore override them.
std::vector<std::string> default_compile_flags(const Compiler& compiler, Language language);

/// These flags come last. They make the code call a hook before each access to memory.
std::vector<std::string> firmware_flags(const Compiler& compiler);

/// These flags are used for compiling and for linking.
std::vector<std::string> profile_flags(const Compiler& compiler, const BuildProfile& profile);

/// The libraries that a process must load first to run sanitized code. Throws `InputError` if they are
/// missing.
std::vector<std::string> sanitizer_runtimes(const Compiler& compiler, DataModel data_model);

/// How to get what 32-bit code needs.
inline constexpr std::string_view kInstallMultilib = "32-bit support is not installed: install g++-multilib";

}  // namespace sils::build
