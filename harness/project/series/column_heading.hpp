#pragma once

#include <optional>
#include <string>
#include <utility>

#include "harness/project/series/series_file.hpp"

namespace sils::project {

/// Splits "v [km/h]" and "v (km/h)". An index, as in "v[2]", belongs to the name.
SeriesColumn split_column_heading(const std::string& heading);

/// Is true for the name of the column in any letter case, with or without its unit.
bool names_column(const std::string& name, const SeriesColumn& column);

/// Simulink writes cells such as "Unit: m/s" and "AbsTol: 0.1" below a name. Returns the label and the value.
std::optional<std::pair<std::string, std::string>> read_column_property(const std::string& cell);

/// People write a dash where a column has no value.
inline bool is_empty_cell(const std::string& cell) { return cell.empty() || cell == "-"; }

}  // namespace sils::project
