#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "bus/signal/signal.hpp"

/// Reads the texts that stand for values in tables and in MDF files.
namespace sils::inline signal {

/// Returns the signal's enum. A bool without an enum has the names false, true, off and on.
const std::vector<EnumEntry>& value_names(const Signal& signal);

/// Reads one of `names`, "true", "false", or a number such as 0x1F. The letter case does not matter, unless
/// it tells two names apart. A DBC can give one name to several values; `preferred` chooses among them.
std::optional<Number> value_of_text(std::string_view text, std::span<const EnumEntry> names,
                                    std::optional<Number> preferred = std::nullopt);

}  // namespace sils::inline signal
