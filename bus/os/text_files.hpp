#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>

#include "bus/base/csv_table.hpp"
#include "bus/base/encoding.hpp"
#include "bus/base/json_document.hpp"
#include "bus/base/text.hpp"

/// Reads the files that users write. Failures throw `InputError`, with `shown_name` as the file name.
namespace sils::os {

std::string read_text_file(const std::filesystem::path& file, const std::string& shown_name,
                           const Encoding& encoding = {}, TextKind kind = TextKind::kDocument);

/// Each call of the result returns the next whole lines of a file of any size, and an empty text at its end.
std::function<std::string()> open_text_in_pieces(const std::filesystem::path& file,
                                                 const std::string& shown_name, const Encoding& encoding,
                                                 TextKind kind);

JsonDocument read_json_file(const std::filesystem::path& file, const std::string& shown_name,
                            const Encoding& encoding = {});

CsvTable read_csv_file(const std::filesystem::path& file, const std::string& shown_name,
                       const Encoding& encoding = {});

/// Rejects a file of more than 64 MiB without reading it.
void refuse_huge_file(const std::filesystem::path& file, const std::string& shown_name);

}  // namespace sils::os
