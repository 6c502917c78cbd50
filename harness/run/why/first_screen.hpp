#pragma once

#include "harness/run/why/explanation.hpp"

namespace sils::run {

/// The causes that a user sees first, as positions in `Explanation::causes`.
struct FirstScreen {
  /// This is the statement that wrote or passed the value last, if there is one.
  std::vector<std::size_t> last;
  std::vector<std::size_t> suspects;
  /// The nearest comes first. A skipped assignment stands for its condition too.
  std::vector<std::size_t> steps;
  std::vector<std::size_t> sources;

  /// Returns all of them in the order in which they are shown.
  [[nodiscard]] std::vector<std::size_t> all() const;
};

FirstScreen first_screen_of(const Explanation& explanation);

}  // namespace sils::run
