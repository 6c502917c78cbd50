#include "bus/base/encoding.hpp"

#include <algorithm>

#include <boost/algorithm/string/case_conv.hpp>
#include <fmt/format.h>
#include <iconv.h>

#include "bus/base/assumed_encodings.hpp"
#include "bus/base/json_document.hpp"
#include "bus/base/text.hpp"

namespace sils::inline base {
namespace {

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

struct Converted {
  std::string text;
  bool is_complete = false;
};

/// Converts as far as the bytes are valid. Returns nothing for an unknown encoding.
std::optional<Converted> convert(std::string bytes, const std::string& from, const std::string& to) {
  iconv_t converter = iconv_open(to.c_str(), from.c_str());
  if (reinterpret_cast<std::intptr_t>(converter) == -1) return std::nullopt;
  std::string text((bytes.size() + 1) * 4, '\0');
  char* input = bytes.data();
  char* output = text.data();
  std::size_t input_left = bytes.size();
  std::size_t output_left = text.size();
  iconv(converter, &input, &input_left, &output, &output_left);
  iconv_close(converter);
  text.resize(text.size() - output_left);
  return Converted{std::move(text), input_left == 0};
}

DecodedText decode_as(std::string bytes, const std::string& name, const std::string& shown_name,
                      std::string_view advice) {
  Converted converted = convert(std::move(bytes), name, "UTF-8").value_or(Converted());
  if (!converted.is_complete)
    place_after(converted.text, shown_name).fail(fmt::format("the text is not valid {}; {}", name, advice));
  return {std::move(converted.text), name};
}

DecodedText decode_bytes(std::string bytes, const std::string& shown_name, const Encoding& encoding,
                         TextKind kind) {
  if (const std::string mark = bytes.substr(0, 2); mark == "\xFF\xFE" || mark == "\xFE\xFF") {
    const char* name = bytes.starts_with('\xFF') ? "UTF-16LE" : "UTF-16BE";
    return decode_as(std::move(bytes), name, shown_name, "save the file as UTF-8");
  }
  // UTF-16 without a byte-order mark is often valid UTF-8, but its line feeds contain a zero byte.
  const bool has_zeros =
      contains(std::string_view(bytes).substr(0, std::min(bytes.find('\n'), bytes.size()) + 2),
               std::string_view("\0", 1));
  if (!has_zeros && is_utf8(bytes)) return {std::move(bytes)};
  if (!encoding.name.empty()) {
    return decode_as(std::move(bytes), encoding.name, shown_name,
                     "declare the file's real encoding, or save the file as UTF-8");
  }
  if (encoding.assumed) return encoding.assumed->decode(bytes, shown_name, kind, encoding.advice);
  if (kind == TextKind::kDbc && !has_zeros)
    return decode_as(std::move(bytes), "CP1252", shown_name, encoding.advice);
  place_after(std::string_view(bytes).substr(0, has_zeros ? 0 : valid_utf8_length(bytes)), shown_name)
      .fail(fmt::format("the text is not UTF-8{}; {}",
                        has_zeros ? ", and may be UTF-16 without a byte-order mark" : "", encoding.advice));
}

}  // namespace

Encoding Encoding::or_declared_in(const JsonNode& object) const {
  const JsonNode* declared = object.find("encoding");
  if (declared == nullptr) return *this;
  const std::optional<std::string> found = find_encoding(declared->nonempty_string());
  if (!found) declared->fail_expected(R"(the name of an encoding, such as "cp1252" or "cp932")");
  return {*found, assumed, advice};
}

Encoding Encoding::as_in_format_1(std::string_view advice) {
  return {"", std::make_shared<AssumedEncodings>(), advice};
}

std::string DecodedText::encode(const std::string& new_text, const std::string& shown_name) const {
  const std::string marked = (has_byte_order_mark ? std::string(kByteOrderMark) : "") + new_text;
  Converted converted = convert(marked, "UTF-8", encoding).value_or(Converted());
  if (converted.is_complete) return std::move(converted.text);
  place_after(converted.text, shown_name)
      .fail(fmt::format("the file's encoding is {}, which does not have a character of this line", encoding));
}

DecodedText decode_text(std::string bytes, const std::string& shown_name, const Encoding& encoding,
                        TextKind kind) {
  DecodedText decoded = decode_bytes(std::move(bytes), shown_name, encoding, kind);
  std::string& text = decoded.text;
  decoded.has_byte_order_mark = text.starts_with(kByteOrderMark);
  if (decoded.has_byte_order_mark) text.erase(0, kByteOrderMark.size());
  if (text.find('\n') == std::string::npos) std::ranges::replace(text, '\r', '\n');
  return decoded;
}

std::string decode_xml(std::string bytes, const std::string& shown_name, Encoding encoding) {
  // XML defines how a document without a byte-order mark starts in each encoding.
  if (bytes.starts_with(std::string_view("<\0", 2))) encoding.name = "UTF-16LE";
  if (bytes.starts_with(std::string_view("\0<", 2))) encoding.name = "UTF-16BE";
  const std::string_view declaration =
      std::string_view(bytes).substr(0, bytes.starts_with("<?xml") ? bytes.find('>') : 0);
  if (const std::size_t open = declaration.find_first_of("\"'", declaration.find("encoding"));
      open != std::string_view::npos) {
    const std::string_view name = declaration.substr(open + 1);
    const auto found = find_encoding(name.substr(0, name.find(declaration[open])));
    if (found && !found->starts_with("UTF")) encoding.name = *found;
  }
  return decode_text(std::move(bytes), shown_name, encoding, TextKind::kCode).text;
}

Origin place_after(std::string_view text, const std::string& shown_name) {
  return {shown_name, static_cast<std::size_t>(std::ranges::count(text, '\n')) + 1, ""};
}

bool is_utf8(std::string_view bytes) { return valid_utf8_length(bytes) == bytes.size(); }

std::optional<std::string> convert_to_utf8(std::string_view bytes, const std::string& encoding) {
  std::optional<Converted> converted = convert(std::string(bytes), encoding, "UTF-8");
  return converted && converted->is_complete ? std::optional(std::move(converted->text)) : std::nullopt;
}

std::optional<std::string> find_encoding(std::string_view name) {
  std::string upper = boost::to_upper_copy(std::string(name), std::locale::classic());
  // Files with these names come from Windows, which has more characters, and no yen sign for the backslash.
  for (const char* alias : {"SHIFT_JIS", "SHIFT-JIS", "SJIS", "X-SJIS", "WINDOWS-31J", "MS932"})
    upper = upper == alias ? "CP932" : upper;
  for (const char* alias : {"WINDOWS-1252", "ISO-8859-1", "LATIN1", "LATIN-1"})
    upper = upper == alias ? "CP1252" : upper;
  // After a slash, iconv takes options that drop or replace characters.
  const bool is_plain = !upper.empty() && !contains(upper, "/");
  return is_plain && convert("", upper, "UTF-8") ? std::optional(upper) : std::nullopt;
}

}  // namespace sils::inline base
