#pragma once

#include <map>
#include <string>
#include <vector>

#include "harness/assurance/ledger/store/ledger.hpp"

/// A mutant or a gap in the coverage has an id that comes from its code, and not from its line number. So a
/// ledger record about the id follows the code when lines move, and ends when that code changes.
namespace sils::adequacy {

/// Returns an id for each description. Equal descriptions get different ids, by their order.
std::vector<std::string> stable_ids(std::vector<std::string> descriptions);

/// Returns the latest record of that kind for each id.
template <class Kind>
std::map<std::string, Kind> records_by_id(const assurance::Ledger& ledger) {
  std::map<std::string, Kind> records;
  for (const Kind& record : ledger.all<Kind>()) {
    if (!record.reason.empty()) records[record.subject()] = record;
  }
  return records;
}

}  // namespace sils::adequacy
