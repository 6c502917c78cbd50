#pragma once

#include <string>

#include <nlohmann/json_fwd.hpp>

#include "bus/signal.hpp"

namespace sils {

/// JSON that `sils` writes. Keys keep their order.
using Json = nlohmann::ordered_json;

/// An exact integer where `as_integer` and the number allow it. Null if it is not finite.
Json number_json(Number number, bool as_integer);

/// The signal as a target file would declare it.
Json declaration_json(const Signal& signal);

/// On one line by default. Malformed UTF-8 is replaced.
std::string dump_json(const Json& json, int indent = -1);

}  // namespace sils
