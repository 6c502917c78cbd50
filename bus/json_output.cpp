#include "bus/json_output.hpp"

#include <cmath>

#include <nlohmann/json.hpp>

namespace sils {

Json number_json(Number number, bool as_integer) {
  if (!std::isfinite(number)) return nullptr;
  if (as_integer && to_value(number, Type::kU64)) return static_cast<std::uint64_t>(number);
  if (as_integer && to_value(number, Type::kI64)) return static_cast<std::int64_t>(number);
  return static_cast<double>(number);
}

Json declaration_json(const Signal& signal) {
  const bool whole = !is_float(signal.type);
  Json json = {{"type", type_name(signal.type)}};
  if (signal.initial != 0) json["initial"] = number_json(to_number(signal.initial, signal.type), whole);
  if (!signal.unit.empty()) json["unit"] = signal.unit;
  if (signal.min && std::isfinite(*signal.min)) json["min"] = number_json(*signal.min, whole);
  if (signal.max && std::isfinite(*signal.max)) json["max"] = number_json(*signal.max, whole);
  if (signal.tolerance) json["tolerance"] = *signal.tolerance;
  for (const EnumEntry& entry : signal.enumeration) json["enum"][entry.name] = number_json(entry.value, true);
  if (!signal.description.empty()) json["description"] = signal.description;
  return json;
}

std::string dump_json(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

}  // namespace sils
