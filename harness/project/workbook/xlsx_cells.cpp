#include "harness/project/workbook/xlsx_cells.hpp"

#include <charconv>
#include <cmath>
#include <map>

#include <fmt/format.h>

#include "bus/base/csv_table.hpp"
#include "bus/base/log.hpp"
#include "bus/base/text.hpp"
#include "harness/project/requirements/wording/words.hpp"

namespace sils::project {
namespace {

using Node = pugi::xml_node;

constexpr const char* kNoSavedValue =
    "contains a formula with no saved value; open the workbook and save it again";

std::optional<std::size_t> parse_count(std::string_view text, int base = 10) {
  std::size_t value = 0;
  const auto result = std::from_chars(text.begin(), text.end(), value, base);
  return result.ec == std::errc() && result.ptr == text.end() ? std::optional(value) : std::nullopt;
}

TextStyle style_of(Node font) {
  const Node strike = xml_child(font, "strike");
  const std::string position = xml_attribute(xml_child(font, "vertAlign"), "val");
  return {!strike.empty() && strike.attribute("val").as_bool(true), position == "superscript",
          position == "subscript",
          xml_attribute(xml_child(font, "rFont"), "val") + xml_attribute(xml_child(font, "name"), "val") ==
              "Symbol"};
}

/// A run with no style of its own has the cell's. Furigana are in `rPh`, beside the runs.
std::string string_text(Node item, const TextStyle& cell_style, CellView view) {
  const auto styled = [view](const TextStyle& style, Node parent) {
    std::string text = unescape_xlsx(xml_text(xml_child(parent, "t")));
    return view == CellView::kShown ? style.apply(std::move(text)) : text;
  };
  std::string text = styled(cell_style, item);
  for (const Node run : xml_children(item, "r")) {
    const Node font = xml_child(run, "rPr");
    text += styled(font.empty() ? cell_style : style_of(font), run);
  }
  return text;
}

/// Returns an empty text if the cell has no defect. A formula may correctly give an empty string.
std::string defect_of(Node cell) {
  const std::string type = xml_attribute(cell, "t");
  const Node value = xml_child(cell, "v");
  if (type == "e") return "contains the error value " + printable(xml_text(value));
  const bool has_value = type == "inlineStr" || (type == "str" ? !value.empty() : !xml_text(value).empty());
  return xml_child(cell, "f").empty() || has_value ? "" : kNoSavedValue;
}

}  // namespace

/// _x000D_ is a UTF-16 code unit, and _x005F_ the underscore that keeps such a text literal.
std::string unescape_xlsx(const std::string& text) {
  constexpr std::size_t kLength = 7;
  if (text.find("_x") == std::string::npos) return text;
  const std::u32string escaped = to_code_points(text);
  std::u32string letters;
  for (std::size_t at = 0; at < escaped.size(); ++at) {
    const bool is_shaped = escaped.compare(at, 2, U"_x") == 0 && at + kLength <= escaped.size() &&
                           escaped[at + kLength - 1] == '_';
    const auto unit = is_shaped ? parse_count(to_utf8(escaped.substr(at + 2, 4)), 16) : std::nullopt;
    const auto letter = static_cast<char32_t>(unit.value_or(escaped[at]));
    if (unit) at += kLength - 1;
    if (letter >> 10U == 0x37 && !letters.empty() && letters.back() >> 10U == 0x36) {
      letters.back() = 0x10000 + ((letters.back() & 0x3FFU) << 10U) + (letter & 0x3FFU);
    } else {
      letters += letter;
    }
  }
  return to_utf8(letters);
}

CellPlace read_cell_place(std::string_view name, const Origin& origin) {
  const std::size_t letters = name.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ");
  const auto row = letters >= 1 && letters <= 3 ? parse_count(name.substr(letters)) : std::nullopt;
  if (!row) origin.fail(fmt::format(R"("{}" is not the name of a cell)", name));
  std::size_t column = 0;
  for (const char letter : name.substr(0, letters))
    column = (column * 26) + static_cast<std::size_t>(letter - 'A' + 1);
  return {*row, column - 1};
}

void XlsxCells::read_book(Node root) {
  counts_from_1904_ = xml_child(root, "workbookPr").attribute("date1904").as_bool();
  is_uncalculated_ = xml_child(root, "calcPr").attribute("fullCalcOnLoad").as_bool();
}

void XlsxCells::read_styles(Node root) {
  std::map<unsigned, std::string> formats;
  for (const Node format : xml_children(xml_child(root, "numFmts"))) {
    formats[format.attribute("numFmtId").as_uint()] =
        unescape_xlsx(xml_attribute(format, "formatCode").substr(0, 255));
  }
  const std::vector<Node> fonts = xml_children(xml_child(root, "fonts"));
  for (const Node style : xml_children(xml_child(root, "cellXfs"))) {
    const std::size_t font = style.attribute("fontId").as_uint();
    const unsigned id = style.attribute("numFmtId").as_uint();
    const std::string format = formats.contains(id) ? formats[id] : builtin_number_format(id);
    styles_.push_back({style_of(font < fonts.size() ? fonts[font] : Node()), format,
                       meaning_of_format(formats.contains(id) ? 0 : id, format)});
  }
}

void XlsxCells::read_strings(std::unique_ptr<const XmlFile> file) {
  strings_file_ = std::move(file);
  strings_ = xml_children(strings_file_->root(), "si");
}

void XlsxCells::read_row(Node element, CellView view, Origin& origin, WorkbookRow& row) const {
  constexpr std::size_t kMostColumns = 18'278;
  row.number = origin.line = parse_count(xml_attribute(element, "r")).value_or(origin.line + 1);
  row.cells.clear();
  std::size_t column = 0;
  for (const Node cell : xml_children(element, "c")) {
    if (const std::string name = xml_attribute(cell, "r"); !name.empty())
      column = read_cell_place(name, origin).column;
    if (column >= kMostColumns) origin.fail("the row has a cell beyond the column ZZZ");
    WorkbookCell read{.column = column++, .defect = defect_of(cell)};
    read.text = cell_text(cell, view, origin, read.defect);
    if (is_uncalculated_ && read.defect.empty() && !xml_child(cell, "f").empty())
      doubt_formula(cell, view, origin, read);
    if (!read.text.empty() || !read.defect.empty()) row.cells.push_back(std::move(read));
  }
}

/// A library that cannot calculate saves 0 for each formula, unless its user gives it the result.
void XlsxCells::doubt_formula(Node cell, CellView view, const Origin& origin, WorkbookCell& read) const {
  if (xml_attribute(cell, "t") != "b" && trim(xml_text(xml_child(cell, "v"))) == "0") {
    read.defect = kNoSavedValue;
    if (view == CellView::kStored) read.text.clear();
  } else if (view == CellView::kStored && !has_warned_.test_and_set()) {
    log_warning(
        origin.message("the workbook says that its formulas are not calculated yet, so their saved "
                       "values may be wrong; open the workbook and save it again"));
  }
}

std::string XlsxCells::cell_text(Node cell, CellView view, const Origin& origin, std::string& defect) const {
  static const CellStyle plain;
  const std::size_t index = cell.attribute("s").as_uint();
  const CellStyle& style = index < styles_.size() ? styles_[index] : plain;
  const std::string type = xml_attribute(cell, "t");
  const std::string value = xml_text(xml_child(cell, "v"));
  const auto text_of = [&](Node item) {
    const std::string text = string_text(item, style.text, view);
    return view == CellView::kShown ? show_text(text, style.number_format) : text;
  };
  if (type == "inlineStr") return text_of(xml_child(cell, "is"));
  if (value.empty()) return {};
  if (type == "s") {
    const std::size_t position = parse_count(trim(value)).value_or(strings_.size());
    if (position >= strings_.size())
      origin.fail("a cell refers to a string that is missing from the workbook");
    return text_of(strings_[position]);
  }
  if (type == "b") return value == "0" ? "FALSE" : "TRUE";
  const bool is_number = type.empty() || type == "n";
  if (view == CellView::kStored) return is_number ? stored_number(value, style) : unescape_xlsx(value);
  const auto number = is_number ? parse_decimal(value, '.') : std::nullopt;
  if (!number)
    return style.text.apply(type == "e" ? value : show_text(unescape_xlsx(value), style.number_format));
  const ShownNumber shown = show_number(static_cast<double>(*number), style.number_format, counts_from_1904_);
  if (!shown.is_as_in_excel)
    defect = "has a number format that sils cannot apply, so it is read as " + shown.text;
  return style.text.apply(shown.text);
}

std::string XlsxCells::stored_number(const std::string& value, const CellStyle& style) const {
  constexpr Number kMostDays = 3e6;
  const auto days = style.meaning == NumberMeaning::kNumber ? std::nullopt : parse_decimal(value, '.');
  if (!days) return value;
  if (*days < 0 || *days > kMostDays) return value + " days";
  if (style.meaning == NumberMeaning::kDate)
    return show_number(static_cast<double>(*days), "yyyy-mm-dd", counts_from_1904_).text;
  // Beside a date, the 15 digits of a cell leave no room for microseconds.
  const std::int64_t micros =
      *days < 1000 ? std::llround(*days * 86'400e6L) : std::llround(*days * 86'400e3L) * 1000;
  const std::int64_t seconds = micros / 1'000'000;
  return fmt::format("{}:{:02}:{:02}.{:06}", seconds / 3600, seconds / 60 % 60, seconds % 60,
                     micros % 1'000'000);
}

}  // namespace sils::project
