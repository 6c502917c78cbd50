#pragma once

#include <map>
#include <string>
#include <vector>

#include "bus/base/json_document.hpp"

namespace sils::assurance {

/// Maps a name, such as "steps[2]" or "signal Throttle", to a text.
using Parts = std::map<std::string, std::string>;

/// Returns a SHA-256 hash.
std::string hash_of(const Parts& parts);

/// Returns one line for each part that was added, removed or changed, but only the first few lines.
std::vector<std::string> describe_changes(const Parts& before, const Parts& after);

/// Adds each member of the object whose key is not listed, so that a new key counts unless someone decides
/// otherwise. The list has the keys that do not count, and those that other parts describe.
void add_other_keys(const std::string& name, const JsonNode& object,
                    std::initializer_list<std::string_view> listed, Parts& parts);

/// Returns the value of a parameter. If two parameters may overlap, the later one wins, so its position
/// counts.
std::string describe_parameter(const JsonNode& parameter, std::span<const JsonNode> all);

}  // namespace sils::assurance
