#include "harness/project/requirements/import/symbol_font.hpp"

#include <boost/locale/encoding_utf.hpp>

namespace sils::project {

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

}  // namespace sils::project
