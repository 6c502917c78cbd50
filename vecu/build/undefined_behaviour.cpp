#include "vecu/build/undefined_behaviour.hpp"

#include <sstream>

#include "bus/base/text.hpp"

namespace sils::build {
namespace {

/// These are the names of the warnings in GCC and in clang.
constexpr std::string_view kUndefinedBehaviour =
    " uninitialized maybe-uninitialized sometimes-uninitialized uninitialized-const-reference return-type "
    "array-bounds aggressive-loop-optimizations stringop-overflow stringop-overread fortify-source "
    "sequence-point unsequenced div-by-zero division-by-zero shift-count-overflow shift-count-negative "
    "integer-overflow return-local-addr return-stack-address dangling-pointer use-after-free "
    "free-nonheap-object nonnull null-dereference ";

}  // namespace

std::vector<std::string> undefined_behaviour_flags(const Compiler& compiler) {
  std::vector<std::string> flags;
  // A target's own -Werror must not fail for a warning that the target did not ask for.
  for (const std::string name : {"uninitialized", "return-type", "array-bounds", "sequence-point",
                                 compiler.is_clang ? "sometimes-uninitialized" : "maybe-uninitialized"})
    flags.insert(flags.end(), {"-W" + name, "-Wno-error=" + name});
  if (compiler.is_clang || compiler.gcc_version >= 12) flags.emplace_back("-ftrivial-auto-var-init=pattern");
  return flags;
}

std::optional<std::vector<std::string>> analysis_flags(const Compiler& compiler) {
  if (compiler.is_clang) return std::nullopt;
  return {{"-Og", "-g0", "-fno-tree-ccp", "-fno-tree-fre", "-Wno-error", "-S", "-o", "/dev/null"}};
}

std::vector<std::string> find_undefined_behaviour(const std::string& messages) {
  std::vector<std::string> warnings;
  std::istringstream lines(messages);
  for (std::string line; std::getline(lines, line);) {
    const std::size_t option = line.rfind(" [-W");
    if (option == std::string::npos || !contains(line, ": warning: ")) continue;
    const std::string name = line.substr(option + 4, line.find_first_of("=],", option) - option - 4);
    // GCC has one name for signed overflow and for conversions that are well defined.
    if (is_in_list(name, kUndefinedBehaviour) || (name == "overflow" && contains(line, "integer overflow")))
      warnings.push_back(line);
  }
  return warnings;
}

}  // namespace sils::build
