#pragma once

#include "harness/project/series/series_file.hpp"
#include "harness/project/series/table_rows.hpp"

namespace sils::project {

std::unique_ptr<SeriesFile> open_table_series(TableRows rows, const SeriesOptions& options);

}  // namespace sils::project
