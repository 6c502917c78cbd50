#include "tools/agent/json_text.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "bus/input/input_error.hpp"

namespace sils::agent {
namespace {

bool is_deeper(const nlohmann::json& json, int levels) {
  return json.is_structured() && (levels == 0 || std::ranges::any_of(json, [&](const nlohmann::json& child) {
                                    return is_deeper(child, levels - 1);
                                  }));
}

}  // namespace

nlohmann::json from_text(std::string_view text, int deepest) {
  // The library's own messages quote the text, which may hold part of a key.
  try {
    nlohmann::json json = nlohmann::json::parse(text);
    if (is_deeper(json, deepest)) throw InputError(fmt::format("JSON nested deeper than {} levels", deepest));
    return json;
  } catch (const nlohmann::json::parse_error& error) {
    throw InputError(fmt::format("not valid JSON, at byte {}", error.byte));
  } catch (const nlohmann::json::out_of_range&) {
    throw InputError("JSON with a number that is too large");
  }
}

std::string to_text(const nlohmann::json& json) {
  return json.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace sils::agent
