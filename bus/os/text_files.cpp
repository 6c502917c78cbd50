#include "bus/os/text_files.hpp"

#include <fmt/format.h>

#include "bus/os/files.hpp"

namespace sils::os {

std::string read_text_file(const std::filesystem::path& file, const std::string& shown_name,
                           const Encoding& encoding, TextKind kind) {
  return decode_text(read_file(file), shown_name, encoding, kind).text;
}

JsonDocument read_json_file(const std::filesystem::path& file, const std::string& shown_name,
                            const Encoding& encoding) {
  refuse_huge_file(file, shown_name);
  return parse_json(read_text_file(file, shown_name, encoding), shown_name);
}

CsvTable read_csv_file(const std::filesystem::path& file, const std::string& shown_name,
                       const Encoding& encoding) {
  return parse_csv(read_text_file(file, shown_name, encoding, TextKind::kTable), shown_name, std::nullopt);
}

void refuse_huge_file(const std::filesystem::path& file, const std::string& shown_name) {
  constexpr std::uintmax_t kMostMebibytes = 64;
  std::error_code unknown;
  const std::uintmax_t size = std::filesystem::file_size(file, unknown);
  if (!unknown && size > kMostMebibytes << 20U) {
    Origin{shown_name, 0, ""}.fail(fmt::format(
        "such a file can have at most {} MiB, but this file has {} MiB", kMostMebibytes, (size >> 20U) + 1));
  }
}

}  // namespace sils::os
