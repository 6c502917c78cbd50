#pragma once

#include <optional>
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
  /// Draws count from 0. Until a build gives the seed, an even draw has the lowest values, and an odd draw
  /// the highest.
  std::optional<std::size_t> draw;
  std::optional<std::uint64_t> seed;
  /// This object has the values that the steps and the evals use.
  JsonDocument values;
  std::vector<std::string> warnings;

  /// Returns a text such as "v = 39.9, on = 0".
  [[nodiscard]] std::string list_values() const;
  /// Returns a line for the end of a message.
  [[nodiscard]] std::string describe() const;
  /// A review needs only the first two draws, because the others repeat them.
  [[nodiscard]] bool is_reviewed() const { return draw.value_or(0) < 2; }
};

}  // namespace sils::project
