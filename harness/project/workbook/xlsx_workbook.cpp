#include <map>

#include <fmt/format.h>

#include "bus/base/text.hpp"
#include "bus/os/zip_archive.hpp"
#include "harness/project/workbook/xlsx_cells.hpp"

namespace sils::project {
namespace {

namespace fs = std::filesystem;

/// The XML library parses only whole documents. So this cuts a sheet's XML between rows, and parses each
/// batch of rows as a document.
class XlsxSheetReader : public SheetReader {
 public:
  /// Each reader opens the archive again, because an archive serves only one thread.
  XlsxSheetReader(const fs::path& file, const std::string& part, std::string shown_name,
                  const XlsxCells& cells, CellView view)
      : archive_(os::ZipArchive::OnDisk{file}),
        next_piece_(archive_.open_entry(archive_.entry_named(part), budget_)),
        origin_{std::move(shown_name), 0, ""},
        cells_(&cells),
        view_(view) {
    skip_to_rows();
  }

  bool next(WorkbookRow& row) override {
    for (row.cells.clear(); row.cells.empty();) {
      if (next_row_ != rows_.size()) {
        cells_->read_row(rows_[next_row_++], view_, origin_, row);
      } else if (has_rows_left_) {
        parse_batch();
      } else {
        return false;
      }
    }
    return true;
  }

  std::vector<MergedCells> read_merged_cells() override {
    while (read_more()) {
    }
    const XmlFile rest = parse("<" + prefix_ + "worksheet>" + text_);
    const Origin sheet{origin_.file, 0, ""};
    std::vector<MergedCells> merged;
    for (const pugi::xml_node merge : xml_children(xml_child(rest.root(), "mergeCells"), "mergeCell")) {
      const std::string range = xml_attribute(merge, "ref");
      merged.push_back({read_cell_place(range.substr(0, range.find(':')), sheet),
                        read_cell_place(range.substr(range.find(':') + 1), sheet)});
    }
    return merged;
  }

 private:
  static constexpr std::string_view kRows = "sheetData";

  [[nodiscard]] XmlFile parse(std::string xml) const { return {std::move(xml), origin_.file + "[XML]", {}}; }

  /// Doubles the text, so that searching it again and again takes linear time.
  bool read_more() {
    constexpr std::size_t kMostBytes = std::size_t{256} << 20U;
    const std::size_t size = text_.size();
    if (size > kMostBytes) origin_.fail("a part of the sheet's XML is larger than the limit of 256 MiB");
    for (std::string piece = "?"; !piece.empty() && text_.size() <= 2 * size; text_ += piece)
      piece = next_piece_();
    return text_.size() > size;
  }

  void skip_to_rows() {
    read_more();
    if (contains(std::string_view(text_).substr(0, 4), std::string_view("\0", 1))) {
      while (read_more()) {
      }
      text_ = decode_xml(std::move(text_), origin_.file, {});
    }
    std::size_t end = 0;
    while ((end = text_.find('>', text_.find(kRows))) == std::string::npos) {
      if (read_more()) continue;
      // A sheet that is a chart has no rows.
      text_ = "</worksheet>";
      return;
    }
    const std::size_t name = text_.find(kRows);
    const std::size_t start = text_.rfind('<', name) + 1;
    prefix_ = text_.substr(start, name - start);
    has_rows_left_ = text_[end - 1] != '/';
    text_.erase(0, end + 1);
  }

  [[nodiscard]] std::size_t start_of_last_row() const {
    std::size_t start = 0;
    for (const char* next : {" ", ">", "\n", "\r"}) {
      const std::size_t found = std::string_view(text_).substr(start).rfind("<" + prefix_ + "row" + next);
      if (found != std::string::npos) start += found;
    }
    return start;
  }

  void parse_batch() {
    const bool has_more = read_more();
    const std::size_t end = text_.find("</" + prefix_ + std::string(kRows));
    const std::size_t after = text_.find('>', end);
    has_rows_left_ = after == std::string::npos;
    if (has_rows_left_ && !has_more) origin_.fail("broken XML: the sheet ends before its last row does");
    const std::size_t size = has_rows_left_ ? start_of_last_row() : end;
    batch_.emplace("<rows>" + text_.substr(0, size) + "</rows>", origin_.file + "[XML]", Encoding());
    text_.erase(0, has_rows_left_ ? size : after + 1);
    rows_ = xml_children(batch_->root(), "row");
    next_row_ = 0;
  }

  os::ZipArchive archive_;
  os::ZipArchive::Budget budget_{std::uint64_t{4} << 30U};
  std::function<std::string()> next_piece_;
  Origin origin_;
  const XlsxCells* cells_;
  CellView view_;
  /// This is the XML that is not parsed yet.
  std::string text_;
  /// This is the namespace prefix of the sheet's elements, with its colon.
  std::string prefix_;
  bool has_rows_left_ = false;
  std::optional<XmlFile> batch_;
  std::vector<pugi::xml_node> rows_;
  std::size_t next_row_ = 0;
};

/// Returns the parts that a part refers to. Each has two keys: "#" plus its id, and the last word of its
/// type.
std::map<std::string, std::string> relations_of(const fs::path& part, const os::ZipArchive& archive,
                                                const std::string& shown_name) {
  const fs::path folder = part.parent_path();
  const XmlFile file(archive, folder / "_rels" / (part.filename().string() + ".rels"), shown_name);
  std::map<std::string, std::string> parts;
  for (const pugi::xml_node relation : xml_children(file.root(), "Relationship")) {
    const fs::path target = (folder / xml_attribute(relation, "Target")).lexically_normal().relative_path();
    parts["#" + xml_attribute(relation, "Id")] = target;
    parts[fs::path(xml_attribute(relation, "Type")).filename()] = target;
  }
  return parts;
}

class XlsxWorkbook : public Workbook {
 public:
  explicit XlsxWorkbook(fs::path file) : file_(std::move(file)) {
    const std::string shown_name = display_path(file_);
    const os::ZipArchive archive(os::ZipArchive::OnDisk{file_});
    const std::string book_part = relations_of("", archive, shown_name)["officeDocument"];
    if (book_part.empty()) archive.fail("the file is not an Excel workbook");
    std::map<std::string, std::string> parts = relations_of(book_part, archive, shown_name);
    if (parts.contains("styles")) cells_.read_styles(XmlFile(archive, parts["styles"], shown_name).root());
    if (parts.contains("sharedStrings"))
      cells_.read_strings(std::make_unique<const XmlFile>(archive, parts["sharedStrings"], shown_name));
    const XmlFile book(archive, book_part, shown_name);
    cells_.read_book(book.root());
    for (const pugi::xml_node entry : xml_children(xml_child(book.root(), "sheets"), "sheet")) {
      names_.push_back(printable(unescape_xlsx(xml_attribute(entry, "name"))));
      const auto part = parts.find("#" + xml_attribute(entry, "id"));
      if (names_.back().empty() || part == parts.end())
        book.origin(entry).fail("a sheet has no name or no contents");
      parts_.push_back(part->second);
    }
  }

  [[nodiscard]] const std::vector<std::string>& sheet_names() const override { return names_; }

  [[nodiscard]] std::unique_ptr<SheetReader> read(std::size_t sheet, CellView view) const override {
    return std::make_unique<XlsxSheetReader>(file_, parts_[sheet], shown_sheet_name(file_, names_[sheet]),
                                             cells_, view);
  }

 private:
  fs::path file_;
  XlsxCells cells_;
  std::vector<std::string> names_;
  std::vector<std::string> parts_;
};

}  // namespace

std::shared_ptr<const Workbook> open_xlsx(const fs::path& file) {
  return std::make_shared<const XlsxWorkbook>(file);
}

std::string shown_sheet_name(const fs::path& file, const std::string& sheet) {
  return fmt::format("{}[{}]", display_path(file), sheet);
}

}  // namespace sils::project
