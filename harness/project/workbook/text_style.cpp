#include "harness/project/workbook/text_style.hpp"

#include <boost/locale/encoding_utf.hpp>
#include <fmt/format.h>

#include "bus/base/text.hpp"

namespace sils::project {
namespace {

/// Returns the Greek letters and the signs that the Symbol font shows for a text.
std::string shown_in_symbol_font(std::string_view text) {
  constexpr std::u32string_view kStored = U"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz£¥¬®³´¸¹»Ö×";
  constexpr std::u32string_view kShown = U"ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖαβχδεφγηιϕκλμνοπθρστυϖωξψζ≤∞←→≥×÷≠≈√⋅";
  static_assert(kStored.size() == kShown.size());
  std::u32string letters = boost::locale::conv::utf_to_utf<char32_t>(std::string(text));
  for (char32_t& letter : letters) {
    // Word stores the font's characters in a private area of Unicode.
    if (letter >> 8U == 0xF0) letter &= 0xFFU;
    if (const std::size_t index = kStored.find(letter); index != std::u32string_view::npos)
      letter = kShown[index];
  }
  return boost::locale::conv::utf_to_utf<char>(letters);
}

}  // namespace

std::string TextStyle::apply(std::string text) const {
  if (trim(text).empty()) return text;
  if (is_symbol_font) text = shown_in_symbol_font(text);
  if (is_raised || is_lowered) text = fmt::format("{}({})", is_raised ? '^' : '_', text);
  return is_struck ? "~~" + text + "~~" : text;
}

}  // namespace sils::project
