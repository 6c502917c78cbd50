#pragma once

#include <functional>
#include <optional>
#include <string>

#include "bus/formula/formula.hpp"

namespace sils::formula {

struct Dialect {
  /// Version 1.60 is 160. The value 0 means that the version is unknown.
  int asap2_version = 160;
  /// Returns the value for `sysc(name)`, or nothing if there is none.
  std::function<std::optional<double>(const std::string&)> system_constant = [](const std::string&) {
    return std::nullopt;
  };
};

/// Throws `InputError` with a message that has the formula, but no file name.
Formula parse(const std::string& text, const Dialect& dialect = {});

}  // namespace sils::formula
