// Describes all rows of a case for one review.
#include <algorithm>

#include <fmt/format.h>

#include "bus/base/text.hpp"
#include "harness/project/cases/sentences.hpp"

namespace sils::project {
namespace {

using Lines = std::vector<std::string>;

void add_differences(std::string_view kind, const Lines& first, const Lines& other, Lines& lines) {
  // Lists of two lengths cannot be compared line by line.
  const bool is_whole = first.size() != other.size();
  if (is_whole)
    lines.push_back(
        fmt::format("  These {} lines replace all {} lines of the same kind:", other.size(), first.size()));
  for (std::size_t index = 0; index < other.size(); ++index) {
    if (is_whole || other[index] != first[index])
      lines.push_back(fmt::format("  {} {}: {}", kind, index + 1, trim(other[index])));
  }
}

std::string describe_draws(const JsonNode& draws) {
  Lines ranges;
  for (const JsonNode& range : draws.at("of").members()) {
    const Number low = range.items()[0].number();
    const Number high = range.items()[1].number();
    const bool is_whole = exact_integer<std::int64_t>(low) && exact_integer<std::int64_t>(high);
    ranges.push_back(fmt::format("{} is a {}number from {} to {}", range.key(), is_whole ? "whole " : "",
                                 format_number(low), format_number(high)));
  }
  return fmt::format(
      "It runs {} times with drawn values, where {}. It must be right for all such values; only the ends of "
      "the ranges are shown.",
      format_number(draws.at("count").number()), fmt::join(ranges, ", and "));
}

std::string name_of(const TestCase& run, const Row& row) {
  if (!row.draw) return fmt::format("the row {} ({})", run.header.case_id, row.list_values());
  return fmt::format("the {} values ({})", *row.draw == 0 ? "lowest" : "highest", row.list_values());
}

}  // namespace

CaseSentences put_into_sentences(std::span<const TestCase* const> runs, const Target& target) {
  const TestCase& first = *runs.front();
  CaseSentences sentences = put_into_sentences(first, target);
  if (!first.row) return sentences;
  Lines rows;
  for (const TestCase* run : runs.subspan(1)) {
    const CaseSentences own = put_into_sentences(*run, target);
    rows.push_back(fmt::format("For {}, this differs:", name_of(*run, run->row.value_or(*first.row))));
    const std::size_t before = rows.size();
    add_differences("Given", sentences.given, own.given, rows);
    add_differences("Step", sentences.steps, own.steps, rows);
    add_differences("Expected result", sentences.expectations, own.expectations, rows);
    if (rows.size() == before) rows.emplace_back("  Nothing.");
  }
  sentences.rows = std::move(rows);
  if (const JsonNode* table = first.row->source->find("table"))
    sentences.given.push_back(fmt::format("The case has a table of {} rows.", table->items().size()));
  if (const JsonNode* draws = first.row->source->find("draws"))
    sentences.given.push_back(describe_draws(*draws));
  sentences.given.push_back(
      fmt::format("The steps and the expected results are shown for {}.", name_of(first, *first.row)));
  return sentences;
}

}  // namespace sils::project
