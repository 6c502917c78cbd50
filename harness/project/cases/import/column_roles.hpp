#pragma once

#include "harness/project/series/series_file.hpp"
#include "harness/project/target/rig_scope.hpp"

namespace sils::project {

/// Says what a column of test vectors is for the rig.
struct ColumnRole {
  SeriesColumn column;
  /// If there is no signal, the column is not used.
  std::optional<Signal> signal;
  bool is_input = false;
  /// Says why the column is not used.
  std::string reason;

  void drop(std::string why) {
    signal.reset();
    reason = std::move(why);
  }
};

/// Finds the signal of each column by its name. `given` has pairs of a signal and a column, which go first.
std::vector<ColumnRole> find_column_roles(const SeriesFile& file, RigScope& rig,
                                          const std::vector<std::pair<std::string, std::string>>& given);

}  // namespace sils::project
