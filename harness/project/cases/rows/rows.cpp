#include "harness/project/cases/rows/rows.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "bus/base/text.hpp"
#include "harness/project/cases/canonical.hpp"
#include "harness/project/cases/rows/draws.hpp"
#include "harness/project/cases/rows/setups.hpp"
#include "harness/project/cases/rows/substitution.hpp"

namespace sils::project {
namespace {

constexpr std::size_t kMostRows = 10'000;

JsonDocument values_of(const Row& row, const std::string& id, TimeBase time) {
  JsonCopy values = row.table_row != nullptr ? JsonCopy(*row.table_row) : JsonCopy::emptied(*row.source);
  if (row.draw) add_drawn_values(row, id, time, values);
  return std::move(values).finish();
}

/// Keeps only the values that the row uses, so that no reader takes another one for a part of the test.
void keep_used_values(const JsonNode& values, const Substitution& substitution, Row& row) {
  JsonCopy kept = JsonCopy::emptied(values);
  row.warnings.clear();
  for (const JsonNode& value : values.members()) {
    const std::string unused = fmt::format(R"(no step or eval uses "${}")", value.key());
    if (substitution.used().contains(value.key())) {
      kept.add(JsonCopy(value));
    } else if (row.table_row == nullptr || row.table_row->find(value.key()) == nullptr) {
      row.source->at("draws").at("of").at(value.key()).fail(unused);
    } else if (value.key() != "name" && !contains(row.source->string_at("title"), value.key())) {
      row.warnings.push_back(row.source->at("table").origin().message(unused));
    }
  }
  row.values = std::move(kept).finish();
  row.used_in_names = substitution.used_in_names();
  row.used_as_times = substitution.used_as_times();
}

CaseFile make_row(const CaseFile& whole, std::string id, Row row, TimeBase time) {
  const JsonDocument values = values_of(row, id, time);
  Substitution substitution(*values, Substitution::Unknown::kRefuse);
  JsonCopy document = JsonCopy::emptied(*row.source);
  for (const JsonNode& member : row.source->members()) {
    if (member.key() == "case_id") {
      document.add(JsonCopy::string(member, id));
    } else if (is_in_list(member.key(), " title parameters steps evals ")) {
      document.add(substitution.apply(member));
    } else if (member.key() != "table" && member.key() != "draws") {
      document.add(JsonCopy(member));
    }
  }
  keep_used_values(*values, substitution, row);
  return {whole.file, whole.shown_name, std::move(id), std::move(document).finish(), whole.skip_reason,
          {},         std::move(row)};
}

std::string id_of_row(const CaseFile& whole, const JsonNode& table_row, std::size_t number) {
  const JsonNode* name = table_row.find("name");
  if (name == nullptr) return fmt::format("{}.{}", whole.id, number);
  std::string id = whole.id + "." + name->nonempty_string();
  if (!is_valid_case_id(id))
    name->fail_expected("a short name of letters, digits, _, . and -, since it becomes part of an id");
  return id;
}

/// The rows of a table are checked against each other, so that one of them cannot lack a value unnoticed.
std::vector<std::pair<std::string, const JsonNode*>> list_table(const CaseFile& whole,
                                                                const JsonNode& table) {
  if (table.items().empty()) table.fail("a table with no rows checks nothing");
  if (table.items().size() > kMostRows)
    table.fail(fmt::format("a table can have at most {} rows", kMostRows));
  std::vector<std::pair<std::string, const JsonNode*>> rows;
  std::set<std::string> ids;
  for (const JsonNode& row : table.items()) {
    require_variable_names(row);
    for (const JsonNode& value : table.items().front().members()) {
      if (value.key() != "name") static_cast<void>(row.at(value.key()));
    }
    rows.emplace_back(id_of_row(whole, row, rows.size() + 1), &row);
    if (!ids.insert(rows.back().first).second)
      row.fail(fmt::format("another row has the id {} too", rows.back().first));
  }
  return rows;
}

std::size_t count_values(const JsonNode& node) {
  std::size_t count = 1 + (node.is(JsonNode::Kind::kString) ? node.string().size() / 100 : 0);
  for (const JsonNode& child : children_of(node)) count += count_values(child);
  return count;
}

}  // namespace

std::string Row::list_values() const {
  std::vector<std::string> parts;
  for (const JsonNode& value : values->members()) parts.push_back(value.key() + " = " + canonical(value));
  return fmt::format("{}", fmt::join(parts, ", "));
}

std::string Row::describe() const {
  if (seed && example == Row::Example::kNone)
    return fmt::format("drawn with --seed {}: {}", *seed, list_values());
  return fmt::format("{}: {}", draw ? "with values that can be drawn" : "in the row", list_values());
}

std::vector<CaseFile> expand_rows(CaseFile whole, TimeBase time) {
  constexpr std::size_t kMostValues = 2'000'000;
  const JsonNode& root = *whole.document;
  const JsonNode* table = root.find("table");
  const JsonNode* draws = root.find("draws");
  std::vector<CaseFile> cases;
  if (table == nullptr && draws == nullptr) {
    cases.push_back(std::move(whole));
    return cases;
  }
  const auto table_rows = table != nullptr
                              ? list_table(whole, *table)
                              : std::vector<std::pair<std::string, const JsonNode*>>{{whole.id, nullptr}};
  const std::size_t count =
      draws != nullptr ? count_draws(*draws, static_cast<std::int64_t>(kMostRows / table_rows.size())) : 1;
  std::size_t size = 0;
  for (const auto& [id, table_row] : table_rows) {
    for (std::size_t draw = 0; draw < count; ++draw) {
      cases.push_back(draws != nullptr ? make_row(whole, fmt::format("{}.{}", id, draw + 1),
                                                  {whole.id, whole.document, table_row, draw}, time)
                                       : make_row(whole, id, {whole.id, whole.document, table_row}, time));
      size += count_values(*cases.back().document);
      if (size > kMostValues)
        root.fail(fmt::format("all rows of a case together can have at most {} JSON values", kMostValues));
    }
  }
  for (const CaseFile& found : cases) {
    if (found.row && found.row->draw == 0) choices_of_names(*found.row);
  }
  return cases;
}

std::vector<CaseFile> examples_for_review(std::span<const CaseFile> runs, TimeBase time) {
  constexpr std::uint64_t kDrawnExamples = 16;
  std::vector<CaseFile> examples;
  std::set<const JsonNode*> table_rows;
  for (const CaseFile& run : runs) {
    if (run.error || !run.is_drawn()) {
      examples.push_back(run);
      continue;
    }
    const Row drawn = run.row.value_or(Row());
    if (!table_rows.insert(drawn.table_row).second) continue;
    const auto add = [&](Row::Example example, std::optional<std::uint64_t> seed,
                         std::map<std::string, Number> names = {}) {
      Row row = drawn;
      row.example = example;
      row.seed = seed;
      row.name_values = std::move(names);
      examples.push_back(make_row(run, run.id, std::move(row), time));
    };
    for (std::uint64_t seed = 0; seed < kDrawnExamples; ++seed)
      add(seed == 0 ? Row::Example::kTypical : Row::Example::kFurther, seed);
    add(Row::Example::kLowest, {});
    add(Row::Example::kHighest, {});
    for (auto& names : choices_of_names(drawn)) add(Row::Example::kName, {}, std::move(names));
  }
  return examples;
}

std::vector<JsonDocument> documents_of_case(const std::filesystem::path& file, JsonDocument document,
                                            const JsonNode& target,
                                            const std::filesystem::path& target_folder) {
  CaseFile whole{file, display_path(file), "case", std::move(document)};
  whole.document = expand_setups(whole, target, target_folder);
  std::vector<JsonDocument> documents;
  for (CaseFile& run : examples_for_review(expand_rows(std::move(whole), {}), {}))
    documents.push_back(std::move(run.document));
  return documents;
}

CaseFile with_drawn_values(const CaseFile& drawn, std::uint64_t seed, TimeBase time) {
  Row row = drawn.row.value_or(Row());
  row.seed = seed;
  return make_row(drawn, drawn.id, std::move(row), time);
}

std::vector<CaseGroup> group_rows(std::vector<CaseFile> cases) {
  std::map<std::pair<std::string, std::string>, CaseGroup> by_id;
  for (CaseFile& found : cases) {
    CaseGroup& group = by_id[{found.whole_id(), found.file.native()}];
    if (group.runs.empty()) {
      group.whole = {found.file, found.shown_name, found.whole_id(),
                     found.row ? found.row->source : found.document, found.skip_reason};
    }
    if (found.error) group.whole.error = found.error;
    group.runs.push_back(std::move(found));
  }
  std::vector<CaseGroup> groups;
  groups.reserve(by_id.size());
  for (auto& [key, group] : by_id) {
    std::ranges::stable_sort(group.runs, std::less(),
                             [](const CaseFile& run) { return run.row ? run.row->table_row : nullptr; });
    groups.push_back(std::move(group));
  }
  return groups;
}

}  // namespace sils::project
