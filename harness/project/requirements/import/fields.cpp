#include "harness/project/requirements/import/fields.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <set>

#include <fmt/format.h>

#include "bus/base/text.hpp"
#include "harness/project/requirements/markdown/markdown_text.hpp"
#include "harness/project/requirements/wording/wording_form.hpp"

namespace sils::project {
namespace {

struct RoleNames {
  std::string_view name;
  std::string_view advice;
  /// Each group lists name keys between spaces. A later group is used only if no earlier group matches.
  std::array<std::string_view, 3> usual;
};

const RoleNames& names_for(Role role) {
  static constexpr std::array<RoleNames, 3> kWords = {{
      {"id",
       ". If there are no ids, specify --id-prefix REQ",
       {" reqifforeignid reqid requirementid reqno requirementno requirementnumber 要件id 要求id 仕様id "
        "要件番号 要求番号 仕様番号 要件no 要求no ",
        " id identifier objectid objectidentifier puid iepuid uid key 識別子 管理番号 ",
        " no number # absolutenumber 番号 項番 "}},
      {"title",
       "",
       {" reqifname title requirementtitle requirementname タイトル 要件名 要求名 仕様名 件名 表題 ",
        " name summary heading objectheading reqifchaptername 名称 名前 見出し 項目名 機能名 概要 ",
        " longname 項目 "}},
      {"text",
       ". To join several, repeat the option. In a list without a header, use letters, as in --text A",
       {" reqiftext objecttext requirementtext reqtext primarytext 要件本文 要求本文 要件内容 要求内容 "
        "仕様内容 ",
        " text description requirement requirements requirementdescription statement specification body "
        "content details 本文 内容 要件 要求 仕様 要求事項 要求仕様 説明 詳細 ",
        " reqifdescription "}},
  }};
  return kWords.at(static_cast<std::size_t>(role));
}

/// Of several names for the text, this returns the first.
std::string name_given_for(Role role, const ImportOptions& options) {
  if (role == Role::kText) return options.text.empty() ? "" : options.text.front();
  return role == Role::kId ? options.id : options.title;
}

Fields fields_where(std::span<const std::string> names, const Fields& taken, const auto& fits) {
  Fields fields;
  for (std::size_t field = 0; field < names.size(); ++field) {
    if (!names[field].empty() && std::ranges::count(taken, field) == 0 && fits(names[field]))
      fields.push_back(field);
  }
  return fields;
}

std::string list_names(const RecordTable& table, const Fields& fields) {
  std::vector<std::string> names;
  names.reserve(fields.size());
  for (const std::size_t field : fields) names.push_back(table.names[field]);
  return quoted_list(names);
}

/// Also removes no-break spaces and ideographic spaces.
std::string_view trim_end(std::string_view text) {
  for (std::size_t size = 0; size != text.size();) {
    size = text.size();
    for (const std::string_view space : {" ", "\t", "\u00A0", "\u3000"}) {
      if (text.ends_with(space)) text.remove_suffix(space.size());
    }
  }
  return text;
}

}  // namespace

Fields find_fields(std::span<const std::string> names, Role role, const ImportOptions& options,
                   const Fields& taken) {
  const RoleNames& words = names_for(role);
  if (const std::string given = name_given_for(role, options); !given.empty()) {
    const Fields exact = fields_where(names, {}, [&](const std::string& name) { return name == given; });
    const std::string key = name_key(given);
    return !exact.empty()
               ? exact
               : fields_where(names, {}, [&](const std::string& name) { return name_key(name) == key; });
  }
  std::set<std::string> given_keys = {name_key(options.id), name_key(options.title)};
  for (const std::string& name : options.text) given_keys.insert(name_key(name));
  const auto is_given = [&](const std::string& name) { return given_keys.contains(name_key(name)); };
  for (const std::string_view group : words.usual) {
    Fields fields = fields_where(names, taken, [&](const std::string& name) {
      return group.find(" " + name_key(name) + " ") != std::string_view::npos && !is_given(name);
    });
    if (!fields.empty()) return fields;
  }
  return {};
}

Fields RecordTable::choose(Role role, const ImportOptions& options, const Fields& taken) const {
  Fields fields = find_fields(names, role, options, taken);
  if (const std::string given = name_given_for(role, options); fields.empty() && !given.empty()) {
    origin.fail(
        fmt::format(R"(no {} "{}"; the available names are {})", field_kind, given, quoted_list(names)));
  }
  if (!share_a_record(fields)) return fields;
  const std::string& name = names[fields.front()];
  if (std::ranges::any_of(fields, [&](std::size_t field) { return names[field] != name; }))
    fail_asking_for(role, fields);
  const std::string places =
      field_kind == "column"
          ? fmt::format(
                " (columns {} and {}). If two tables are side by side, move one table below the other",
                fields[0] + 1, fields[1] + 1)
          : "";
  origin.fail(
      fmt::format(R"(more than one {} is named "{}", so no option can choose the {}; rename one of them{})",
                  field_kind, name, names_for(role).name, places));
}

Fields RecordTable::choose_text(const ImportOptions& options, const Fields& taken) const {
  if (options.text.size() < 2) return choose(Role::kText, options, taken);
  Fields fields;
  for (const std::string& name : options.text) {
    for (const std::size_t field : choose(Role::kText, {.text = {name}})) {
      if (std::ranges::count(fields, field) != 0)
        origin.fail(fmt::format(R"("{}" is named twice for the text)", name));
      fields.push_back(field);
    }
  }
  return fields;
}

std::string RecordTable::labelled(std::size_t field, const std::string& value) const {
  return names[field] + ": " + value;
}

bool RecordTable::share_a_record(const Fields& fields) const {
  return std::ranges::any_of(records, [&](const ImportedRecord& record) {
    return std::ranges::count_if(fields, [&](std::size_t field) { return record.values.contains(field); }) >
           1;
  });
}

Fields RecordTable::unused(const Fields& taken) const {
  std::set<std::size_t> fields;
  for (const ImportedRecord& record : records) {
    for (const auto& value : record.values) fields.insert(value.first);
  }
  for (const std::size_t field : taken) fields.erase(field);
  return {fields.begin(), fields.end()};
}

void RecordTable::fail_asking_for(Role role, const Fields& candidates) const {
  origin.fail(fmt::format(
      R"({0}; choose one with --{1} NAME, or with "{1}" in the target file{4}. The {2}s are {3})",
      candidates.empty()
          ? fmt::format("no {} has a usual name for the {}", field_kind, names_for(role).name)
          : fmt::format("the {} could be any of {}", names_for(role).name, list_names(*this, candidates)),
      names_for(role).name, field_kind, quoted_list(names), names_for(role).advice));
}

ImportNote RecordTable::describe_choice(const Fields& id, const Fields& title, const Fields& text) const {
  const Fields rest = unused(joined(joined(id, title), text));
  return {origin.message(fmt::format("id from {}, title from {}, text from {}{}",
                                     id.empty() ? "the text" : list_names(*this, id),
                                     list_names(*this, title), list_names(*this, text),
                                     rest.empty() ? "" : "; not used: " + list_names(*this, rest)))};
}

Fields joined(Fields first, const Fields& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

std::string value_of(const ImportedRecord& record, const Fields& fields) {
  for (const std::size_t field : fields) {
    if (const auto found = record.values.find(field); found != record.values.end()) return found->second;
  }
  return {};
}

std::string name_key(std::string_view name) {
  std::string key;
  for (const char letter : normal_form(name)) {
    if (std::string_view(" .-_:*").find(letter) == std::string_view::npos)
      key += static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  }
  return key;
}

std::string quoted_list(const std::vector<std::string>& names) {
  constexpr std::size_t kLongestList = 60;
  std::string list;
  std::size_t count = 0;
  for (const std::string& name : names) {
    if (name.empty()) continue;
    if (++count > kLongestList) return list + " and more";
    list += fmt::format(R"({}"{}")", list.empty() ? "" : ", ", name);
  }
  return list.empty() ? "nothing" : list;
}

std::string tidy_text(std::string_view text) {
  std::string tidied;
  while (!text.empty()) {
    const std::size_t end = std::min(text.find_first_of("\n\r\v"), text.size());
    append_line(tidied, printable(trim_end(text.substr(0, end))));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return std::string(trim(tidied));
}

std::string as_one_line(std::string_view tidied) {
  while (tidied.starts_with("\u3000") || tidied.starts_with("\u00A0"))
    tidied.remove_prefix(tidied.starts_with("\u3000") ? 3 : 2);
  std::string line(trim(tidied));
  std::ranges::replace(line, '\n', ' ');
  return line;
}

void SkippedRecords::add(const std::string& reason, const Origin& origin, bool may_be_requirement) {
  Group& group = groups_[reason];
  group.places.push_back(origin);
  group.may_be_requirement = may_be_requirement;
}

void SkippedRecords::report(std::string_view kind, std::vector<ImportNote>& notes) const {
  constexpr std::size_t kMostPlaces = 8;
  for (const auto& [reason, group] : groups_) {
    const std::size_t count = group.places.size();
    std::string others;
    for (const Origin& place : std::span(group.places).first(std::min(count, kMostPlaces)).subspan(1)) {
      const bool is_same_file = place.file == group.places.front().file;
      others += fmt::format("{}{}{}", others.empty() ? " (also at " : ", ",
                            is_same_file ? "" : place.file + ":", place.line);
    }
    if (count > 1) others += count > kMostPlaces ? ", …)" : ")";
    notes.push_back({group.places.front().message(fmt::format("skipped {} {}{} {}{}", count, kind,
                                                              count == 1 ? "" : "s", reason, others)),
                     group.may_be_requirement});
  }
}

}  // namespace sils::project
