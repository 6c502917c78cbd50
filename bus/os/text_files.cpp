#include "bus/os/text_files.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "bus/os/files.hpp"
#include "bus/os/random_access_file.hpp"

namespace sils::os {
namespace {

class TextPieces {
 public:
  TextPieces(const std::filesystem::path& file, std::string shown_name, Encoding encoding, TextKind kind)
      : file_(file), shown_name_(std::move(shown_name)), encoding_(std::move(encoding)), kind_(kind) {}

  std::string next() {
    const std::string bytes = read_lines();
    DecodedText decoded = decode(bytes);
    // Only the first piece has the byte-order mark.
    if (decoded.encoding.starts_with("UTF-16")) encoding_.name = decoded.encoding;
    if (line_end_.empty()) line_end_ = DecodedText{"", decoded.encoding}.encode("\n", shown_name_);
    lines_ += static_cast<std::size_t>(std::ranges::count(decoded.text, '\n'));
    // DOS programs mark the end of a file with this character.
    if (position_ == file_.size() && decoded.text.ends_with('\x1A')) decoded.text.pop_back();
    return std::move(decoded.text);
  }

 private:
  std::string read_lines() {
    constexpr std::size_t kPiece = std::size_t{256} << 10U;
    constexpr std::size_t kLongestLine = std::size_t{16} << 20U;
    for (std::size_t size = kPiece; size <= kLongestLine; size *= 2) {
      std::string bytes = file_.read(position_, std::min<std::uint64_t>(size, file_.size() - position_));
      if (position_ + bytes.size() != file_.size()) bytes.resize(size_of_whole_lines(bytes));
      position_ += bytes.size();
      if (!bytes.empty() || position_ == file_.size()) return bytes;
    }
    Origin{shown_name_, lines_ + 1, ""}.fail(
        fmt::format("a line can have at most {} MiB", kLongestLine >> 20U));
  }

  /// In UTF-16, a line end has a zero byte, before or after it.
  static std::size_t size_of_whole_lines(std::string_view bytes) {
    const char end = contains(bytes, "\n") ? '\n' : '\r';
    const bool is_wide = contains(bytes, std::string{end, '\0'});
    for (std::size_t at = bytes.size(); at-- > 0;) {
      if (bytes[at] == end && (!is_wide || bytes[at ^ 1U] == '\0')) return is_wide ? (at | 1U) + 1 : at + 1;
    }
    return 0;
  }

  [[nodiscard]] DecodedText decode(const std::string& bytes) const {
    try {
      return decode_text(bytes, shown_name_, encoding_, kind_);
    } catch (const InputError&) {
      // With an empty line for each earlier line, the error has the right line number.
      std::string padding;
      for (std::size_t line = 0; line < lines_; ++line) padding += line_end_;
      decode_text(padding + bytes, shown_name_, encoding_, kind_);
      throw;
    }
  }

  RandomAccessFile file_;
  std::string shown_name_;
  Encoding encoding_;
  TextKind kind_;
  std::string line_end_;
  std::uint64_t position_ = 0;
  std::size_t lines_ = 0;
};

}  // namespace

std::function<std::string()> open_text_in_pieces(const std::filesystem::path& file,
                                                 const std::string& shown_name, const Encoding& encoding,
                                                 TextKind kind) {
  return [pieces = std::make_shared<TextPieces>(file, shown_name, encoding, kind)] { return pieces->next(); };
}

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
