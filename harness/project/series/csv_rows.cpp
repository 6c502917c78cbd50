#include "bus/os/text_files.hpp"
#include "harness/project/series/table_rows.hpp"

namespace sils::project {

TableRows open_csv_rows(const std::filesystem::path& file, const Encoding& encoding) {
  os::refuse_huge_file(file, display_path(file));
  const auto table = std::make_shared<const CsvTable>(os::read_csv_file(file, display_path(file), encoding));
  return {table->shown_name, table->separator, [table]() -> NextRow {
            return [table, next = std::size_t{0}](CsvRow& row) mutable {
              if (next == table->rows.size()) return false;
              row = table->rows[next++];
              return true;
            };
          }};
}

}  // namespace sils::project
