#include "harness/project/requirements/import/made_ids.hpp"

#include <set>

#include <boost/algorithm/string/case_conv.hpp>
#include <fmt/format.h>

#include "bus/base/text.hpp"
#include "harness/project/cases/canonical.hpp"
#include "harness/project/requirements/wording/wording_form.hpp"

namespace sils::project {

bool looks_like_ids(const RecordTable& table, std::size_t field) {
  constexpr std::size_t kLongestUsualId = 40;
  const bool has_name_of_ids = is_in_list(name_key(table.names[field]), " tag label ref reference code ");
  std::set<std::string> values;
  for (const ImportedRecord& record : table.records) {
    const auto found = record.values.find(field);
    if (found == record.values.end()) continue;
    const std::string& value = found->second;
    const bool is_shaped = value.size() <= kLongestUsualId && std::ranges::count(value, ' ') < 2 &&
                           (has_name_of_ids || value.find_last_of("0123456789") == value.size() - 1);
    if (is_shaped) values.insert(value);
  }
  return values.size() * 2 > table.records.size();
}

void make_ids(Import& imported, const Origin& file, const ImportOptions& options) {
  constexpr std::size_t kDigits = 8;
  const std::string prefix = options.id_prefix.empty() ? "REQ" : as_one_line(tidy_text(options.id_prefix));
  std::map<std::string, std::size_t> uses;
  for (Requirement& requirement : imported.requirements) {
    if (!requirement.id.empty()) continue;
    // Test cases store these ids, so this rule must never change.
    const std::string hash =
        sha256(normal_form(requirement.title) + "\n" + normal_form(requirement.text)).substr(0, kDigits);
    requirement.id = prefix + (prefix.ends_with('-') || prefix.ends_with('_') ? "" : "-") +
                     boost::to_upper_copy(hash, std::locale::classic());
    const std::size_t use = ++uses[hash];
    if (use == 1) continue;
    imported.notes.push_back(
        {requirement.origin.message(
             fmt::format("this row repeats {}, so its id ends in -{}, which depends on the order of the rows",
                         requirement.id, use)),
         true});
    requirement.id += fmt::format("-{}", use);
  }
  if (uses.empty()) return;
  imported.notes.push_back(
      {file.message(fmt::format(
           "{}each id is made from the title and the text. It stays when rows are inserted or moved, but it "
           "changes when its text is edited{}",
           options.id_prefix.empty() ? "no column has ids, so " : "",
           options.id_prefix.empty()
               ? R"(. To accept this, specify --id-prefix REQ, or "id_prefix" in the target file)"
               : "")),
       options.id_prefix.empty()});
}

}  // namespace sils::project
