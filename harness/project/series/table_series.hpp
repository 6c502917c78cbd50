#pragma once

#include "harness/project/series/series_file.hpp"
#include "harness/project/series/table_rows.hpp"

namespace sils::project {

std::unique_ptr<SeriesFile> open_table_series(TableRows rows, const SeriesOptions& options);

/// Is false for a table such as a cover sheet, which has no heading for the time above rows of numbers.
bool has_times_and_values(const TableRows& rows, const SeriesOptions& options);

}  // namespace sils::project
