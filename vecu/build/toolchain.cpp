#include "vecu/build/toolchain.hpp"

#include <iterator>
#include <sstream>

#include <fmt/format.h>

#include "bus/input/input_error.hpp"
#include "bus/os/process.hpp"
#include "vecu/runtime/loaded_library.hpp"

namespace sils {

std::optional<Language> language_of(const std::filesystem::path& source) {
  const std::string extension = source.extension().string();
  if (extension == ".c") return Language::kC;
  for (const char* known : {".cpp", ".cc", ".cxx", ".c++", ".C", ".CPP"}) {
    if (extension == known) return Language::kCxx;
  }
  return std::nullopt;
}

Compiler find_compiler(Language language) {
  const bool is_c = language == Language::kC;
  const char* variable = is_c ? "CC" : "CXX";
  std::istringstream words(os::environment_variable(variable).value_or(""));
  Compiler compiler;
  compiler.command.assign(std::istream_iterator<std::string>(words), {});
  if (compiler.command.empty()) compiler.command = {is_c ? "cc" : "c++"};
  if (!os::find_program(compiler.command.front())) {
    throw InputError(fmt::format("cannot find the compiler \"{}\"; install {}, or name another in {}",
                                 compiler.command.front(), is_c ? "gcc" : "g++", variable));
  }
  for (const std::string& word : compiler.command) {
    const auto program = os::find_program(word);
    if (!program) continue;
    const std::filesystem::path real = std::filesystem::canonical(*program);
    compiler.identity += real.string() + file_stamp(real);
    compiler.is_clang =
        compiler.is_clang || (word + real.filename().string()).find("clang") != std::string::npos;
  }
  return compiler;
}

std::vector<std::string> default_compile_flags(const Compiler& compiler, Language language) {
  std::vector<std::string> flags = {
      "-g",
      "-fno-builtin",                     // the ECU's own abs or round must not be taken for libc's
      "-ffp-contract=off",                // the same arithmetic on every processor
      "-fno-strict-aliasing",             // embedded code puns types
      "-fno-optimize-sibling-calls",      // every caller shows in a backtrace
      "-fno-delete-null-pointer-checks",  // a null access crashes where it is written
      "-fstack-clash-protection",         // a large frame cannot jump past the stack's guard
      "-fstack-protector-strong",
  };
  if (compiler.is_clang) {
    // No flag of clang's keeps its optimiser from folding statics that only the host writes.
    flags.insert(flags.end(), {"-O0", "-fstandalone-debug"});
  } else {
    flags.insert(flags.end(), {"-O2", "-fno-toplevel-reorder", "-fno-ipa-icf"});
    // Unique symbols would be shared by two instances of one library.
    if (language == Language::kCxx) flags.emplace_back("-fno-gnu-unique");
  }
  return flags;
}

}  // namespace sils
