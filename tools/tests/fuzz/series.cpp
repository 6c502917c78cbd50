#include "bus/tests/fuzz/fuzzing.hpp"
#include "harness/project/series/series_file.hpp"

void sils::fuzz::try_input(std::string_view bytes) {
  for (const project::SeriesSheet& sheet : project::list_series_sheets(as_file(bytes))) {
    project::SeriesOptions options{.encoding = Encoding::as_in_format_1()};
    std::unique_ptr<project::SeriesFile> file = sheet.open(options);
    if (!file) continue;
    if (const auto axis = file->suggest_time_axis()) {
      options.time_column = {axis->heading, {}};
      file = sheet.open(options);
    }
    if (!file) continue;
    std::vector<project::ColumnChoice> choices(file->columns().size());
    for (std::size_t index = 0; index < choices.size(); ++index) choices[index].index = index;
    for (const auto reader = file->select(choices)(); reader->next();) {
    }
  }
}
