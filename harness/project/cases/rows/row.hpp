#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "bus/base/json_document.hpp"

namespace sils::project {

/// Says where one run of a case with a `table` or `draws` comes from.
struct Row {
  /// These are the id and the document of the whole case.
  std::string case_id;
  JsonDocument source;
  /// This is the row of the table in `source`, or null.
  const JsonNode* table_row = nullptr;
  /// A draw has the lowest values, until the seed of a build or a review gives it others.
  std::optional<std::size_t> draw;
  std::optional<std::uint64_t> seed;
  /// A review cannot know the seed, so it looks at examples. `kName` has one choice of the values in names.
  enum class Example : std::uint8_t { kNone, kTypical, kFurther, kLowest, kHighest, kName };
  Example example = Example::kNone;
  std::map<std::string, Number> name_values;
  std::set<std::string> used_in_names;
  std::set<std::string> used_as_times;
  /// This object has the values that the steps and the evals use.
  JsonDocument values;
  std::vector<std::string> warnings;

  /// Returns a text such as "v = 39.9, on = 0".
  [[nodiscard]] std::string list_values() const;
  /// Returns a line for the end of a message.
  [[nodiscard]] std::string describe() const;
};

}  // namespace sils::project
