#pragma once

#include "harness/assurance/ledger/meaning/meaning.hpp"

namespace sils::assurance {

struct RowMeaning {
  std::string id;
  const project::Row* row = nullptr;
  const Meaning* meaning = nullptr;
};

/// Returns what the one approval of a case with a table or draws covers. It does not depend on a seed.
Meaning meaning_of_rows(std::span<const RowMeaning> rows);

}  // namespace sils::assurance
