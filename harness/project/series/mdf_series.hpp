#pragma once

#include "harness/project/series/series_file.hpp"

namespace sils::project {

std::unique_ptr<SeriesFile> open_mdf_series(const std::filesystem::path& file, const SeriesOptions& options);

}  // namespace sils::project
