#pragma once

#include <map>
#include <span>

#include "harness/project/requirements/import/import.hpp"

/// Spreadsheets and ReqIF files both have named fields. Three of these fields make a requirement.
namespace sils::project {

enum class Role : std::uint8_t { kId, kTitle, kText };

/// A record is a spreadsheet row or a ReqIF object.
struct ImportedRecord {
  Origin origin;
  /// The key is the field. The values come from `tidy_text`, and empty values are left out.
  std::map<std::size_t, std::string> values;
};

/// These are positions in `RecordTable::names`. No record has a value in more than one of these fields.
using Fields = std::vector<std::size_t>;

struct RecordTable {
  Origin origin;
  /// The kind is "column" or "attribute".
  std::string field_kind;
  std::vector<std::string> names;
  std::vector<ImportedRecord> records;

  /// Returns the field that the options name, or else the fields with a usual name. Rejects an ambiguous
  /// choice.
  [[nodiscard]] Fields choose(Role role, const ImportOptions& options, const Fields& taken = {}) const;
  /// Returns the fields of all names in the option, so a record can have several of them.
  [[nodiscard]] Fields choose_text(const ImportOptions& options, const Fields& taken) const;
  /// If several fields make the text, each value gets the name of its field, since "5 V" says nothing alone.
  [[nodiscard]] std::string labelled(std::size_t field, const std::string& value) const;
  [[nodiscard]] bool share_a_record(const Fields& fields) const;
  /// Returns the fields that have a value and are not in `taken`.
  [[nodiscard]] Fields unused(const Fields& taken) const;
  /// Throws an error that names the option to specify and lists the fields of the table.
  [[noreturn]] void fail_asking_for(Role role, const Fields& candidates = {}) const;
  [[nodiscard]] ImportNote describe_choice(const Fields& id, const Fields& title, const Fields& text) const;
};

/// Returns the fields that match the option. Without the option, returns the most usual fields for the role.
Fields find_fields(std::span<const std::string> names, Role role, const ImportOptions& options,
                   const Fields& taken = {});
Fields joined(Fields first, const Fields& second);
std::string value_of(const ImportedRecord& record, const Fields& fields);

/// Returns the name in lower case, without spaces and punctuation.
std::string name_key(std::string_view name);
std::string quoted_list(const std::vector<std::string>& names);

/// Returns printable text with LF line ends. Blank lines and trailing spaces are removed.
std::string tidy_text(std::string_view text);
std::string as_one_line(std::string_view tidied);

/// Counts the skipped records for each reason.
class SkippedRecords {
 public:
  void add(const std::string& reason, const Origin& origin, bool may_be_requirement = false);
  /// `kind` is "row" or "object".
  void report(std::string_view kind, std::vector<ImportNote>& notes) const;

 private:
  struct Group {
    std::vector<Origin> places;
    bool may_be_requirement = false;
  };
  std::map<std::string, Group> groups_;
};

}  // namespace sils::project
