#pragma once

#include <string>
#include <vector>

#include "harness/project/cases/test_case.hpp"

namespace sils::assurance {

/// These problems of a valid case are found automatically, before a review. Each message includes its
/// location.
struct Objections {
  /// Flags block the approval. They are wrong quotes, and checks that cannot fail.
  std::vector<std::string> flags;
  /// The reviewer decides whether a note matters.
  std::vector<std::string> notes;
};

/// `runs` are the rows of one case, or just one case without rows.
Objections find_objections(std::span<const project::TestCase* const> runs, const project::Target& target);

}  // namespace sils::assurance
