#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "bus/base/input_error.hpp"

/// Every user's file becomes UTF-8 here. Errors throw `InputError`, and call the file `shown_name`.
namespace sils::inline base {

class AssumedEncodings;
class JsonNode;

/// Says how to read a file that is not Unicode.
struct Encoding {
  /// The name is empty if no encoding is declared.
  std::string name;
  /// Only format 1 assumes an encoding where none is declared. Otherwise this is null.
  std::shared_ptr<AssumedEncodings> assumed;
  /// An error for a missing declaration ends with this text.
  std::string_view advice = "save the file as UTF-8";

  /// Returns the encoding that the object's "encoding" key declares, or this one if there is no such key.
  [[nodiscard]] Encoding or_declared_in(const JsonNode& object) const;
  /// Returns an encoding as of format 1, for files that belong to no target.
  static Encoding as_in_format_1(std::string_view advice = "save the file as UTF-8");
};

inline constexpr std::string_view kDeclareInTarget =
    R"(add "encoding" to the target file, such as "cp1252" (Western European) or "cp932" (Shift-JIS))";
inline constexpr std::string_view kDeclareAsOption =
    "save it as UTF-8, or specify --encoding, such as cp1252 (Western European) or cp932 (Shift-JIS)";

/// Format 1 assumes an encoding by the kind of the file.
enum class TextKind : std::uint8_t { kDocument, kRequirements, kTable, kCode, kDbc };

struct DecodedText {
  std::string text;
  std::string encoding = "UTF-8";
  bool has_byte_order_mark = false;

  /// Converts a new text for the same file to the file's encoding.
  [[nodiscard]] std::string encode(const std::string& new_text, const std::string& shown_name) const;
};

DecodedText decode_text(std::string bytes, const std::string& shown_name, const Encoding& encoding,
                        TextKind kind = TextKind::kDocument);
/// The encoding in the XML declaration takes precedence.
std::string decode_xml(std::string bytes, const std::string& shown_name, Encoding encoding);

/// Returns the line at which `text`, the start of a file, ends.
Origin place_after(std::string_view text, const std::string& shown_name);

bool is_utf8(std::string_view bytes);
/// Returns nothing if the bytes are not valid in that encoding.
std::optional<std::string> convert_to_utf8(std::string_view bytes, const std::string& encoding);
/// Returns the name under which this system converts the encoding, or nothing if it cannot.
std::optional<std::string> find_encoding(std::string_view name);

}  // namespace sils::inline base
