#pragma once

#include <string>
#include <vector>

#include "harness/cases/test_case.hpp"

namespace sils {

/// What code can find wrong with a valid case before anyone reviews it. Each message has its place.
struct Objections {
  /// These bar approval: misquotes, and checks that cannot fail.
  std::vector<std::string> flags;
  /// These are for the reviewer to weigh.
  std::vector<std::string> notes;
};

Objections find_objections(const TestCase& test, const Target& target);

}  // namespace sils
