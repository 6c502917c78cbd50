#include "bus/base/assumed_encodings.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "bus/base/input_error.hpp"
#include "bus/base/log.hpp"
#include "bus/base/text.hpp"

namespace sils::inline base {
namespace {

/// Detects UTF-16 by the byte-order mark, or by a zero byte next to the first character or the first line
/// feed.
const char* utf16_encoding(std::string_view bytes) {
  if (bytes.size() < 2) return nullptr;
  if (bytes.starts_with("\xFF\xFE") || (bytes[0] != 0 && bytes[1] == 0)) return "UTF-16LE";
  if (bytes.starts_with("\xFE\xFF") || (bytes[0] == 0 && bytes[1] != 0)) return "UTF-16BE";
  const std::size_t line_feed = bytes.find('\n');
  if (line_feed == std::string_view::npos || bytes.size() % 2 != 0 || bytes[line_feed ^ 1U] != 0)
    return nullptr;
  return line_feed % 2 == 0 ? "UTF-16LE" : "UTF-16BE";
}

/// Much cp1252 text is also valid Shift-JIS: "°C" starts with a half-width kana, and "än" is a rare kanji. So
/// this looks for a byte that cp1252 does not use, or for several common Japanese characters in a row.
bool looks_japanese(std::string_view bytes) {
  constexpr std::string_view kNotInCp1252 = "\x81\x8D\x8F\x90\x9D";
  constexpr int kMinimumRunBytes = 4;
  int run_bytes = 0;
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    const auto byte = static_cast<unsigned char>(bytes[at]);
    const bool leads_common = byte >= 0x81 && byte <= 0x9F;
    const bool is_half_width = byte >= 0xA1 && byte <= 0xDF;
    run_bytes = leads_common || is_half_width ? run_bytes + (leads_common ? 2 : 1) : 0;
    if (run_bytes >= kMinimumRunBytes || kNotInCp1252.find(bytes[at]) != std::string_view::npos) return true;
    if (leads_common || byte >= 0xE0) ++at;
  }
  return false;
}

/// Valid UTF-8 is kept, because a file that was changed in several editors can contain both encodings.
std::string decode_cp1252_and_utf8(std::string_view bytes) {
  std::array<std::string, 256> letters;
  std::string text;
  while (true) {
    const std::size_t valid = valid_utf8_length(bytes);
    text += bytes.substr(0, valid);
    if (valid == bytes.size()) return text;
    std::string& letter = letters.at(static_cast<unsigned char>(bytes[valid]));
    if (letter.empty()) letter = convert_to_utf8(bytes.substr(valid, 1), "CP1252").value_or("\uFFFD");
    text += letter;
    bytes.remove_prefix(valid + 1);
  }
}

}  // namespace

DecodedText AssumedEncodings::decode(const std::string& bytes, const std::string& shown_name, TextKind kind,
                                     std::string_view advice) {
  if (const char* name = utf16_encoding(bytes)) {
    add(shown_name, {name, kind}, advice);
    return decode_text(bytes, shown_name, {name});
  }
  if (is_utf8(bytes)) return {bytes};
  std::optional<std::string> japanese = convert_to_utf8(bytes, "CP932");
  const bool is_ambiguous = japanese && convert_to_utf8(bytes, "CP1252");
  const bool takes_any_text = kind == TextKind::kDocument || kind == TextKind::kTable;
  if (japanese && (takes_any_text || looks_japanese(bytes))) {
    // Capital letters with accents, such as ÄÖÜ, have the bytes of half-width kana.
    const bool is_half_width = std::ranges::all_of(
        bytes, [](unsigned char byte) { return byte < 0x80 || (byte >= 0xA1 && byte <= 0xDF); });
    add(shown_name, {"CP932", kind, is_ambiguous, is_half_width || !looks_japanese(bytes)}, advice);
    return {std::move(*japanese), "CP932"};
  }
  if (kind == TextKind::kDocument || kind == TextKind::kRequirements) {
    place_after(bytes.substr(0, valid_utf8_length(bytes)), shown_name)
        .fail(fmt::format("{}; {}",
                          japanese ? "the text could be Windows-1252 or Shift-JIS"
                                   : "the text is not UTF-8, UTF-16 or Shift-JIS",
                          advice));
  }
  add(shown_name, {"CP1252", kind, is_ambiguous}, advice);
  return {decode_cp1252_and_utf8(bytes), "CP1252"};
}

void AssumedEncodings::add(const std::string& shown_name, const Assumption& assumption,
                           std::string_view advice) {
  constexpr std::size_t kMostWarnings = 5;
  const std::scoped_lock lock(mutex_);
  if (!files_.emplace(shown_name, assumption).second || files_.size() > kMostWarnings) return;
  // A DBC file has this encoding by default.
  if (assumption.kind == TextKind::kDbc && assumption.encoding == "CP1252") return;
  log_warning(fmt::format("{}: the text is not UTF-8, and is assumed to be {}{}; {}", shown_name,
                          assumption.encoding, assumption.encoding == "CP932" ? " (Shift-JIS)" : "", advice));
}

std::map<std::string, AssumedEncodings::Assumption> AssumedEncodings::all() const {
  const std::scoped_lock lock(mutex_);
  return files_;
}

std::optional<AssumedEncodings::Assumption> AssumedEncodings::find(const std::string& shown_name) const {
  const std::scoped_lock lock(mutex_);
  const auto found = files_.find(shown_name);
  return found != files_.end() ? std::optional(found->second) : std::nullopt;
}

}  // namespace sils::inline base
