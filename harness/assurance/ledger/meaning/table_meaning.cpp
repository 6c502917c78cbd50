#include "harness/assurance/ledger/meaning/table_meaning.hpp"

#include <fmt/format.h>

#include "bus/base/json_copy.hpp"
#include "bus/base/text.hpp"
#include "harness/project/cases/canonical.hpp"

namespace sils::assurance {
namespace {

/// The hash of each row covers what the row takes from its files.
JsonCopy without_names_of_files(const JsonNode& node) {
  JsonCopy copy = JsonCopy::emptied(node);
  for (const JsonNode& child : children_of(node)) {
    const bool is_about_file =
        is_in_list(child.key(), " file sheet column inputs time_column time_scale encoding ");
    if (child.key() != "title" && (!is_about_file || contains(project::canonical(child), "$")))
      copy.add(without_names_of_files(child));
  }
  return copy;
}

/// The text with its `$` names says where drawn values go, which the values of one row cannot show.
void add_written_text(const JsonNode& source, Parts& parts) {
  for (const char* key : {"parameters", "draws"}) {
    if (const JsonNode* part = source.find(key)) parts[key] = project::canonical(*part);
  }
  for (const char* key : {"steps", "evals"}) {
    for (const JsonNode& part : source.at(key).one_or_many())
      parts[part.origin().path] = project::canonical(*without_names_of_files(part).finish());
  }
}

}  // namespace

Meaning meaning_of_rows(std::span<const RowMeaning> rows) {
  Meaning whole{.rig = rows.front().meaning->rig};
  for (const RowMeaning& one : rows) {
    // These examples are not random, and together they name every signal and every file that a draw can name.
    using Example = project::Row::Example;
    if (one.row->draw && one.row->example != Example::kLowest && one.row->example != Example::kName) continue;
    Parts script;
    for (const auto& [name, text] : one.meaning->own) {
      const bool is_script =
          name.starts_with("steps[") || name.starts_with("evals[") || name.starts_with("parameter ");
      (is_script ? script : whole.own)[name] = text;
    }
    const std::string name = one.row->example == Example::kName ? " with " + one.row->list_values() : "";
    whole.own["row " + one.id + name] = fmt::format("{}; sha256 {}", one.row->list_values(), hash_of(script));
  }
  whole.own["case_id"] = project::canonical_string(rows.front().row->case_id);
  add_written_text(*rows.front().row->source, whole.own);
  whole.hash = whole.former_hash = project::sha256(hash_of(whole.own) + whole.rig->hash);
  return whole;
}

}  // namespace sils::assurance
