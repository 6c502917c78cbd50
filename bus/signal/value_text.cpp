#include "bus/signal/value_text.hpp"

#include <algorithm>
#include <charconv>

#include <boost/algorithm/string/predicate.hpp>

#include "bus/base/text.hpp"

namespace sils::inline signal {
namespace {

/// Returns null if no name is like the text, or if different names are.
const EnumEntry* only_entry_like(std::string_view text, std::span<const EnumEntry> names) {
  const EnumEntry* found = nullptr;
  for (const EnumEntry& entry : names) {
    const std::string_view name = trim(entry.name);
    if (name.size() != text.size() || !boost::algorithm::iequals(name, text)) continue;
    if (found == nullptr) found = &entry;
    if (found->name != entry.name) return nullptr;
  }
  return found;
}

const EnumEntry* entry_for_text(std::string_view text, std::span<const EnumEntry> names) {
  // MATLAB writes the name of the enum before the name of the value.
  const std::string_view last_part = trim(text.substr(text.rfind('.') + 1));
  for (const std::string_view form : {text, trim(text), last_part}) {
    const auto exact = std::ranges::find(names, form, &EnumEntry::name);
    if (exact != names.end()) return &*exact;
    if (const EnumEntry* like = only_entry_like(form, names)) return like;
  }
  return nullptr;
}

}  // namespace

const std::vector<EnumEntry>& value_names(const Signal& signal) {
  static const std::vector<EnumEntry> of_bool = {{"false", 0}, {"true", 1}, {"off", 0}, {"on", 1}};
  return signal.enumeration.empty() && signal.type == Type::kBool ? of_bool : signal.enumeration;
}

std::optional<Number> value_of_text(std::string_view text, std::span<const EnumEntry> names,
                                    std::optional<Number> preferred) {
  if (const EnumEntry* first = entry_for_text(text, names)) {
    const auto is_preferred = [&](const EnumEntry& entry) {
      return entry.value == preferred && entry.name == first->name;
    };
    return std::ranges::any_of(names, is_preferred) ? preferred : first->value;
  }
  text = trim(text);
  if (std::uint64_t bits = 0; boost::algorithm::istarts_with(text, "0x")) {
    const auto [end, error] = std::from_chars(text.begin() + 2, text.end(), bits, 16);
    if (error == std::errc() && end == text.end()) return static_cast<Number>(bits);
  }
  if (boost::algorithm::iequals(text, "true")) return 1;
  if (boost::algorithm::iequals(text, "false")) return 0;
  return std::nullopt;
}

}  // namespace sils::inline signal
