#include "harness/run/suite/drawn_case.hpp"

#include "harness/project/cases/rows/rows.hpp"

namespace sils::run {

project::CaseFile with_values_of(const CaseResult& result, const project::CaseFile& found, TimeBase time) {
  if (!result.row || !result.row->seed || !found.row || !found.row->draw) return found;
  project::CaseFile fixed = project::with_drawn_values(found, *result.row->seed, time);
  if (fixed.row) fixed.row->draw.reset();
  return fixed;
}

}  // namespace sils::run
