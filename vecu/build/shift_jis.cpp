#include "vecu/build/shift_jis.hpp"

#include "bus/input/text_file.hpp"
#include "bus/os/files.hpp"

namespace sils {
namespace {

bool is_lead_byte(unsigned char byte) {
  return (byte >= 0x81 && byte <= 0x9F) || (byte >= 0xE0 && byte <= 0xFC);
}

}  // namespace

std::optional<Origin> find_shift_jis_backslash(const std::filesystem::path& file) {
  if (!std::filesystem::is_regular_file(file)) return std::nullopt;
  const std::string bytes = os::read_file(file);
  if (!decode_shift_jis(bytes)) return std::nullopt;
  std::optional<Origin> found;
  // An accented Latin-1 letter before "\n" looks the same. But kana and the common kanji start with bytes
  // that Latin-1 does not use.
  bool is_japanese = false;
  std::size_t line = 1;
  for (std::size_t at = 0; at + 1 < bytes.size(); ++at) {
    const auto byte = static_cast<unsigned char>(bytes[at]);
    if (byte == '\n') ++line;
    if (!is_lead_byte(byte)) continue;
    is_japanese = is_japanese || byte <= 0x9F;
    if (bytes[++at] == '\\' && !found) found = Origin{display_path(file), line, ""};
  }
  return is_japanese ? found : std::nullopt;
}

}  // namespace sils
