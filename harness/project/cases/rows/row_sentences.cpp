// Describes all rows of a case for one review.
#include <algorithm>

#include <fmt/format.h>

#include "bus/base/text.hpp"
#include "harness/project/cases/canonical.hpp"
#include "harness/project/cases/rows/draws.hpp"
#include "harness/project/cases/sentences.hpp"

namespace sils::project {
namespace {

using SentenceList = std::vector<std::string>;
using Example = Row::Example;

/// The other rows refer to the lines by these numbers.
CaseSentences numbered_sentences(const TestCase& test, const Target& target) {
  CaseSentences sentences = put_into_sentences(test, target);
  for (SentenceList* lines : {&sentences.steps, &sentences.expectations}) {
    for (std::size_t index = 0; index < lines->size(); ++index)
      (*lines)[index].insert(0, fmt::format("{}: ", index + 1));
  }
  return sentences;
}

void add_differences(std::string_view kind, const SentenceList& first, const SentenceList& other,
                     SentenceList& lines) {
  // Lists of two lengths cannot be compared line by line.
  const bool is_whole = first.size() != other.size();
  if (is_whole) {
    lines.push_back(
        fmt::format("  These {} lines replace all {} lines of the same kind:", other.size(), first.size()));
  }
  for (std::size_t index = 0; index < other.size(); ++index) {
    if (is_whole || other[index] != first[index]) lines.push_back(fmt::format("  {} {}", kind, other[index]));
  }
}

std::string describe_draws(const JsonNode& draws, bool has_table) {
  SentenceList ranges;
  for (const JsonNode& range : draws.at("of").members()) {
    ranges.push_back(
        fmt::format("{} is a {}number from {} to {}", range.key(), has_whole_ends(range) ? "whole " : "",
                    format_number(range.items()[0].number()), format_number(range.items()[1].number())));
  }
  const Number count = draws.at("count").number();
  return fmt::format("{} runs {} with drawn values, where {}. It must be right for all such values.",
                     has_table ? "Each row" : "The case",
                     count == 1 ? "once" : format_number(count) + " times", fmt::join(ranges, ", and "));
}

/// Examples cannot show a formula, so the reviewer also gets each text that has a value in it.
void add_written_uses(const JsonNode& part, SentenceList& lines) {
  if (part.key() == "title" || part.key() == "with") return;
  const bool is_text = part.is(JsonNode::Kind::kString);
  if (contains(part.key(), "$") || (is_text && contains(part.string(), "$")))
    lines.push_back(fmt::format("  {}: {}", part.origin().path, is_text ? part.string() : canonical(part)));
  for (const JsonNode& child : children_of(part)) add_written_uses(child, lines);
}

std::string name_of(const TestCase& run, const Row& row) {
  std::string name = "the row " + run.header.case_id;
  if (row.draw) name = "an example";
  if (row.example == Example::kLowest) name = "the lowest values";
  if (row.example == Example::kHighest) name = "the highest values";
  return fmt::format("{} ({})", name, row.list_values());
}

}  // namespace

CaseSentences put_into_sentences(std::span<const TestCase* const> runs, const Target& target) {
  const TestCase& first = *runs.front();
  if (!first.row) return put_into_sentences(first, target);
  CaseSentences sentences = numbered_sentences(first, target);
  SentenceList& rows = sentences.rows;
  const JsonNode& source = *first.row->source;
  if (first.row->draw) rows.emplace_back("The case uses its values here (these positions count from 0):");
  for (const JsonNode& part : source.members()) {
    if (first.row->draw && is_in_list(part.key(), " parameters steps evals ")) add_written_uses(part, rows);
  }
  CaseSentences example = sentences;
  for (const TestCase* run : runs.subspan(1)) {
    const Row row = run->row.value_or(Row());
    if (row.example == Example::kFurther) continue;
    const CaseSentences own = numbered_sentences(*run, target);
    if (row.example == Example::kTypical) example = own;
    const bool is_variant = row.draw && row.example != Example::kTypical;
    const CaseSentences& base = is_variant ? example : sentences;
    rows.push_back(
        fmt::format("For {}, this differs{}:", name_of(*run, row), is_variant ? " from that example" : ""));
    const std::size_t before = rows.size();
    add_differences("Given:", base.given, own.given, rows);
    add_differences("Step", base.steps, own.steps, rows);
    add_differences("Expected result", base.expectations, own.expectations, rows);
    if (rows.size() == before) rows.emplace_back("  Nothing.");
  }
  const JsonNode* table = source.find("table");
  if (table != nullptr)
    sentences.given.push_back(fmt::format("The case has a table of {} rows.", table->items().size()));
  if (first.row->draw) sentences.given.push_back(describe_draws(source.at("draws"), table != nullptr));
  sentences.given.push_back(
      fmt::format("The steps and the expected results are shown for {}.", name_of(first, *first.row)));
  return sentences;
}

}  // namespace sils::project
