#pragma once

#include <optional>

#include "vecu/rewrite/tokens.hpp"

namespace sils::rewrite {

/// A declaration or definition of a function, outside other functions.
struct FunctionSource {
  At first = 0;
  At name = 0;
  /// This is the opening brace of a definition.
  std::optional<At> body;
  bool is_in_class = false;
};

/// Only brackets and a few keywords are understood, which is enough after the preprocessor.
std::vector<FunctionSource> find_functions(const Tokens& tokens);

/// Makes the function an external one without a body, so that a stub can stand in for it.
void remove_definition(const FunctionSource& function, Tokens& tokens);

/// Removes these attributes from the tokens. `names` has a space before and after each name.
void remove_attributes(std::string_view names, At first, At limit, Tokens& tokens);

}  // namespace sils::rewrite
