#include "harness/project/workbook/file_format.hpp"

#include <algorithm>
#include <array>

#include <boost/algorithm/string/predicate.hpp>

#include "bus/base/text.hpp"
#include "bus/mdf/mdf_file.hpp"
#include "bus/os/random_access_file.hpp"
#include "bus/os/zip_archive.hpp"

namespace sils::project {
namespace {

struct FileSignature {
  std::string_view start;
  std::string_view description;
};

/// No table starts like this, in any letter case.
constexpr auto kClearSignatures = std::to_array<FileSignature>({
    {"%PDF-", "a PDF document"},
    {"MATLAB 5.0 MAT-file", "a MATLAB data file (.mat)"},
    {"MATLAB 7.3 MAT-file", "a MATLAB data file (.mat)"},
    {"SILSTRC\n", "a sils trace"},
    {"version https://git-lfs.", "a Git LFS pointer, whose content has not been fetched"},
    {"<?xml", "an XML document"},
    {"<!DOCTYPE", "an HTML or XML document"},
    {"<html", "an HTML document"},
    {"<table", "an HTML document"},
    {"{\\rtf", "an RTF document"},
    {"{\"", "a JSON document"},
    {"{\n", "a JSON document"},
    {"{\r\n", "a JSON document"},
});

/// A heading could also start like this.
constexpr auto kBinarySignatures = std::to_array<FileSignature>({
    {"PAR1", "a Parquet file"},
    {"ARROW1", "an Arrow file"},
    {"TDSm", "a TDMS file"},
    {"LOGG", "a BLF log of a bus"},
    {"\x89HDF", "an HDF5 file"},
    {"\x93NUMPY", "a NumPy array"},
    {"SQLite format 3", "an SQLite database"},
    {"\x1F\x8B", "compressed with gzip"},
    {"\x28\xB5\x2F\xFD", "compressed with zstd"},
    {"7z\xBC\xAF", "a 7z archive"},
    {"Rar!", "a RAR archive"},
    {"\x89PNG", "a PNG image"},
    {"\xFF\xD8\xFF", "a JPEG image"},
});

/// The key is the end of an entry's name.
constexpr auto kZipSignatures = std::to_array<FileSignature>({
    {"workbook.bin", "a binary Excel workbook (.xlsb)"},
    {"META-INF/manifest.xml", "an OpenDocument file, such as .ods"},
    {"word/document.xml", "a Word document"},
    {"modelDescription.xml", "an FMU"},
    {"simulink/blockdiagram.xml", "a Simulink model"},
    {".npy", "a NumPy archive"},
});

FileFormat identify_archive(const std::filesystem::path& file) {
  const os::ZipArchive archive(os::ZipArchive::OnDisk{file});
  const auto has = [&](std::string_view end) {
    return std::ranges::any_of(archive.entries(),
                               [&](const auto& entry) { return entry.name.ends_with(end); });
  };
  for (const FileSignature& signature : kZipSignatures) {
    if (has(signature.start) && !has("workbook.xml"))
      return {FileFormat::Kind::kOther, signature.description};
  }
  if (has("workbook.xml") || (has("_rels/.rels") && has("sheet1.xml")))
    return {FileFormat::Kind::kXlsx, "an Excel workbook"};
  return {FileFormat::Kind::kOther, "a zip archive"};
}

bool is_binary_start(std::string_view start) {
  if (start.starts_with("\xFF\xFE") || start.starts_with("\xFE\xFF")) return false;
  // Text in UTF-16 has many zero bytes, also in its line ends, but no character that is zero.
  const bool has_wide_line_end =
      contains(start, std::string_view("\n\0", 2)) || contains(start, std::string_view("\0\n", 2));
  if (has_wide_line_end && std::ranges::count(start, '\0') * 16 > std::ssize(start) &&
      !contains(start, std::string_view("\0\0\0", 3)))
    return false;
  const auto controls = std::ranges::count_if(start, [](unsigned char byte) {
    return byte < ' ' && !contains("\t\n\v\f\r\x1A\x1B", std::string(1, static_cast<char>(byte)));
  });
  return controls > 1 && controls * 50 > std::ssize(start);
}

bool is_bus_log(std::string_view start) {
  const std::string_view line = start.substr(0, start.find('\n'));
  const bool is_asc =
      line.starts_with("date ") && (contains(start, "\nbase hex") || contains(start, "\nbase dec"));
  const bool is_candump = line.starts_with('(') &&
                          line.find_first_not_of("0123456789.", 1) == line.find(") ") && contains(line, "#");
  return is_asc || is_candump;
}

}  // namespace

FileFormat identify_file(const std::filesystem::path& file) {
  using enum FileFormat::Kind;
  const os::RandomAccessFile opened(file);
  const std::string start = opened.read(0, std::min<std::uint64_t>(opened.size(), 4096));
  if (start.starts_with("PK\x03\x04") || start.starts_with("PK\x05\x06")) return identify_archive(file);
  if (start.starts_with("\xD0\xCF\x11\xE0"))
    return {kXls, "an old Office file, such as .xls, or a workbook with a password"};
  if (mdf::is_mdf(start)) return {kMdf, "an MDF file"};
  const std::string_view text = std::string_view(start).substr(start.starts_with("\uFEFF") ? 3 : 0);
  for (const FileSignature& signature : kClearSignatures) {
    if (boost::algorithm::istarts_with(text, signature.start)) return {kOther, signature.description};
  }
  if (is_bus_log(text)) return {kOther, "a log of a bus"};
  if (!is_binary_start(start)) return {kText, "text"};
  for (const FileSignature& signature : kBinarySignatures) {
    if (start.starts_with(signature.start)) return {kOther, signature.description};
  }
  return {kOther, "a binary file of an unknown format"};
}

}  // namespace sils::project
