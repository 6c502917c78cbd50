#pragma once

#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "bus/base/input_error.hpp"
#include "vecu/debug/c_type.hpp"

namespace sils::debug {

/// A variable or function of the source, merged from all its entries in the debug info.
struct Definition {
  Die die;
  std::string_view name;
  /// The file that was compiled.
  std::string_view unit;
  /// The namespaces, classes and function around it, outermost first.
  std::vector<std::string_view> scopes;
  bool is_external = false;
  bool is_in_function = false;
  /// This is false if the library has only a declaration.
  bool is_defined = false;
  /// A variable has one address. A function has the start address of each piece of its code.
  std::vector<std::uint64_t> addresses;
  /// This entry has the code and the local variables of a function.
  std::optional<Die> body;

  [[nodiscard]] bool is_function() const;
  /// Returns the file and line of the declaration.
  [[nodiscard]] Origin origin() const;
  /// Returns the linker's name for the definition.
  [[nodiscard]] std::string_view symbol() const;
  /// Returns a name that distinguishes this definition from all others with the same name.
  [[nodiscard]] std::string qualified_name() const;
};

/// Everything in a library's debug info that has a name, in the order of the sources.
struct DebugIndex {
  std::vector<Definition> variables;
  std::vector<Definition> functions;
  /// Built-in types, typedefs, structs, unions and enums.
  std::unordered_multimap<std::string_view, Die> types;
};

DebugIndex index_debug_info(Dwarf* dwarf);

}  // namespace sils::debug
