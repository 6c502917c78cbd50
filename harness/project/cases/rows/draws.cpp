#include "harness/project/cases/rows/draws.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/format.h>

#include "bus/base/csv_table.hpp"
#include "harness/project/cases/canonical.hpp"
#include "harness/project/cases/rows/substitution.hpp"

namespace sils::project {
namespace {

/// Returns the distance between two values that can be drawn.
Number spacing_of(const JsonNode& range, const Row& row, TimeBase time) {
  constexpr int kDigits = 5;
  const Number low = range.items()[0].number();
  const Number high = range.items()[1].number();
  if (has_whole_ends(range)) return 1;
  if (row.used_as_times.contains(range.key())) return time.seconds(1);
  return std::pow(Number{10}, std::floor(std::log10(high - low)) - kDigits);
}

/// Returns a number from 0 up to 1, without 1.
Number share_of(std::uint64_t seed, const std::string& row_id, const std::string& name) {
  const std::string digits = sha256(fmt::format("{} {} {}", seed, row_id, name)).substr(0, 16);
  return static_cast<Number>(std::stoull(digits, nullptr, 16)) * 0x1p-64L;
}

Number draw_from(const JsonNode& range, Number spacing, Number share) {
  const Number low = range.items()[0].number();
  const Number high = range.items()[1].number();
  const Number count = std::round((high - low) / spacing) + 1;
  const Number value = std::min(low + (std::floor(share * count) * spacing), high);
  if (std::trunc(value) == value) return value;
  // A short decimal number is easy to read, and is exactly what a saved case says.
  const int places = std::clamp(3 - static_cast<int>(std::floor(std::log10(spacing))), 0, 300);
  return std::clamp(
      parse_decimal(fmt::format("{:.{}f}", static_cast<double>(value), places), '.').value_or(value), low,
      high);
}

}  // namespace

std::size_t count_draws(const JsonNode& draws, std::int64_t most) {
  draws.allow_keys({"count", "of"});
  const JsonNode& ranges = draws.at("of");
  require_variable_names(ranges);
  if (ranges.members().empty()) ranges.fail(R"(name at least one range, such as "v": [0, 100])");
  for (const JsonNode& range : ranges.members()) {
    if (!range.is(JsonNode::Kind::kArray) || range.items().size() != 2) range.fail_expected("[low, high]");
    if (range.items()[0].number() > range.items()[1].number())
      range.fail("the low end is above the high end");
  }
  return static_cast<std::size_t>(draws.at("count").integer(1, most));
}

void add_drawn_values(const Row& row, const std::string& row_id, TimeBase time, JsonCopy& values) {
  for (const JsonNode& range : row.source->at("draws").at("of").members()) {
    if (row.table_row != nullptr && row.table_row->find(range.key()) != nullptr)
      range.fail("the table has a value of this name too");
    const Number low = range.items()[0].number();
    const Number high = range.items()[1].number();
    Number value = row.example == Row::Example::kHighest ? high : low;
    if (row.seed && low != high)
      value = draw_from(range, spacing_of(range, row, time), share_of(*row.seed, row_id, range.key()));
    if (row.name_values.contains(range.key())) value = row.name_values.at(range.key());
    values.add(JsonCopy::number(range, value));
  }
}

std::vector<std::map<std::string, Number>> choices_of_names(const Row& row) {
  constexpr Number kMostChoices = 256;
  std::vector<std::map<std::string, Number>> choices;
  for (const JsonNode& range : row.source->at("draws").at("of").members()) {
    if (!row.used_in_names.contains(range.key())) continue;
    if (choices.empty()) choices.emplace_back();
    const Number low = range.items()[0].number();
    const Number count = range.items()[1].number() - low + 1;
    if (!has_whole_ends(range) || count * static_cast<Number>(choices.size()) > kMostChoices) {
      range.fail(
          fmt::format("this value is part of a name, and a review must see each name; draw whole numbers "
                      "that give at most {} names",
                      format_number(kMostChoices)));
    }
    for (const auto& earlier : std::exchange(choices, {})) {
      for (int step = 0; step < static_cast<int>(count); ++step)
        choices.emplace_back(earlier)[range.key()] = low + step;
    }
  }
  return choices;
}

bool has_whole_ends(const JsonNode& range) {
  return std::ranges::all_of(range.items(),
                             [](const JsonNode& end) { return std::trunc(end.number()) == end.number(); });
}

std::vector<std::string> warn_of_whole_draws(const Row& row, const SignalCatalog& signals) {
  constexpr Number kFewValues = 5;
  std::vector<std::string> warnings;
  const auto visit = [&](const auto& self, const JsonNode& part, const JsonNode& range) -> bool {
    const std::optional<SignalId> id = text_under(part, "value") == "$" + range.key()
                                           ? signals.find(text_under(part, "signal"))
                                           : std::nullopt;
    return (id && is_float(signals[*id].type)) ||
           std::ranges::any_of(children_of(part),
                               [&](const JsonNode& child) { return self(self, child, range); });
  };
  for (const JsonNode& range : row.source->at("draws").at("of").members()) {
    const Number width = range.items()[1].number() - range.items()[0].number();
    if (has_whole_ends(range) && width > 0 && width < kFewValues &&
        visit(visit, row.source->at("steps"), range)) {
      warnings.push_back(
          range.origin().message("both ends are whole, so only whole numbers are drawn for a float signal; "
                                 "for fractions, give one end a fraction"));
    }
  }
  return warnings;
}

}  // namespace sils::project
