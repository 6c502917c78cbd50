#include "harness/project/requirements/import/reqif_file.hpp"

#include <algorithm>
#include <list>
#include <set>

#include "bus/base/text.hpp"
#include "bus/os/files.hpp"
#include "bus/os/zip_archive.hpp"
#include "harness/project/requirements/import/fields.hpp"
#include "harness/project/requirements/import/xhtml_text.hpp"
#include "harness/project/requirements/markdown/markdown_text.hpp"

namespace sils::project {
namespace {

using Node = pugi::xml_node;

/// An object has these values besides its attributes. They are the first fields.
constexpr std::size_t kIdentifier = 0;
constexpr std::size_t kLongName = 1;
constexpr std::size_t kDescription = 2;

std::string reference_in(Node node, std::string_view holder) {
  return xml_child_text(xml_child(node, holder), "");
}

/// Reads the objects of one or more documents, which may refer to each other's definitions.
class ObjectReader {
 public:
  ObjectReader(const std::list<XmlFile>& files, const Origin& origin)
      : table{origin, "attribute", {"IDENTIFIER", "LONG-NAME", "DESC"}, {}} {
    std::map<std::string, std::size_t> ranks;
    for (const XmlFile& file : files) {
      if (local_name(file.root().name()) != "REQ-IF")
        file.origin(file.root()).fail("the file is not a ReqIF document");
      for (const Node node : xml_descendants(file.root())) {
        const std::string name = as_one_line(tidy_text(xml_attribute(node, "LONG-NAME")));
        if (!name.empty()) long_names_.emplace(xml_attribute(node, "IDENTIFIER"), name);
        if (local_name(node.name()) == "SPEC-HIERARCHY")
          ranks.emplace(reference_in(node, "OBJECT"), ranks.size());
      }
    }
    std::multimap<std::size_t, std::pair<Node, const XmlFile*>> objects;
    for (const XmlFile& file : files) {
      for (const Node node : xml_descendants(file.root(), "SPEC-OBJECT")) {
        const auto rank = ranks.find(xml_attribute(node, "IDENTIFIER"));
        objects.emplace(rank != ranks.end() ? rank->second : ranks.size(), std::pair(node, &file));
      }
    }
    for (const auto& object : objects) read_object(object.second.first, *object.second.second);
  }

  RecordTable table;
  /// There is one type for each record.
  std::vector<std::string> types;
  /// These fields contain strings or XHTML.
  std::set<std::size_t> text_fields;

 private:
  [[nodiscard]] std::string name_of(const std::string& identifier) const {
    const auto found = long_names_.find(identifier);
    return found != long_names_.end() ? found->second : printable(identifier);
  }

  [[nodiscard]] std::string value_text(Node value, const XmlFile& file) const {
    std::string text = xml_attribute(value, "THE-VALUE") + xhtml_text(xml_child(value, "THE-VALUE"), file);
    for (const Node choice : xml_children(xml_child(value, "VALUES"))) {
      text += (text.empty() ? "" : ", ") + name_of(std::string(trim(xml_text(choice))));
    }
    return tidy_text(text);
  }

  void read_object(Node object, const XmlFile& file) {
    ImportedRecord record{file.origin(object), {}};
    for (const std::size_t field : {kIdentifier, kLongName, kDescription}) {
      std::string text = tidy_text(xml_attribute(object, table.names[field]));
      if (!text.empty()) record.values[field] = std::move(text);
    }
    for (const Node value : xml_children(xml_child(object, "VALUES"))) {
      const std::string text = value_text(value, file);
      if (text.empty()) continue;
      const auto [field, is_new] =
          fields_.emplace(name_of(reference_in(value, "DEFINITION")), table.names.size());
      if (is_new) table.names.push_back(field->first);
      std::string& kept = record.values[field->second];
      kept += (kept.empty() ? "" : "\n") + text;
      const std::string_view kind = value.name();
      if (kind.ends_with("-STRING") || kind.ends_with("-XHTML")) text_fields.insert(field->second);
    }
    table.records.push_back(std::move(record));
    types.push_back(name_key(name_of(reference_in(object, "TYPE"))));
  }

  std::map<std::string, std::string> long_names_;
  std::map<std::string, std::size_t> fields_;
};

Fields named(const RecordTable& table, const std::string& name) {
  return find_fields(table.names, Role::kId, {.id = name});
}

/// If no attribute has a usual name, the names that end in "text" come first, then any non-standard name.
Fields guess_text(const ObjectReader& objects, const Fields& taken) {
  Fields ending_in_text;
  Fields others;
  for (const std::size_t field : objects.table.unused(taken)) {
    const std::string key = name_key(objects.table.names[field]);
    if (key.starts_with("reqif") || (field != kDescription && !objects.text_fields.contains(field))) continue;
    (key.ends_with("text") || key.ends_with("txt") ? ending_in_text : others).push_back(field);
  }
  Fields fields = ending_in_text.empty() ? others : ending_in_text;
  if (objects.table.share_a_record(fields)) objects.table.fail_asking_for(Role::kText, fields);
  return fields;
}

std::string text_of(const ImportedRecord& record, const RecordTable& table, const Fields& fields,
                    const ImportOptions& options) {
  std::string text;
  for (const std::size_t field : fields) {
    if (const auto found = record.values.find(field); found != record.values.end())
      append_line(text, options.text.size() > 1 ? table.labelled(field, found->second) : found->second);
  }
  return text;
}

Import read_objects(const ObjectReader& objects, const ImportOptions& options) {
  const RecordTable& table = objects.table;
  Fields id = table.choose(Role::kId, options, {kIdentifier});
  if (id.empty()) id = {kIdentifier};
  Fields text = table.choose_text(options, id);
  Fields title = table.choose(Role::kTitle, options, joined(joined(id, text), {kLongName}));
  if (title.empty() && std::ranges::count(table.unused(joined(id, text)), kLongName) != 0)
    title = {kLongName};
  if (text.empty()) text = guess_text(objects, joined(id, title));
  const Fields chapter = joined(named(table, "ReqIF.ChapterName"), named(table, "Object Heading"));
  const Fields deleted = named(table, "ReqIF.ForeignDeleted");

  Import result{{}, {table.describe_choice(id, title, text)}};
  SkippedRecords skipped;
  for (std::size_t index = 0; index < table.records.size(); ++index) {
    const ImportedRecord& record = table.records[index];
    Requirement next{as_one_line(value_of(record, id)), as_one_line(value_of(record, title)),
                     text_of(record, table, text, options), record.origin};
    const bool is_heading = !value_of(record, chapter).empty() || objects.types[index] == "heading" ||
                            objects.types[index] == "見出し";
    if (value_of(record, deleted) == "true" || value_of(record, deleted) == "1") {
      skipped.add("marked as deleted", record.origin);
    } else if (is_heading && next.text.empty()) {
      skipped.add("with only a heading", record.origin);
    } else if (next.title.empty() && next.text.empty()) {
      skipped.add("with no title or text", record.origin, true);
    } else if (next.id.empty()) {
      skipped.add("with no id", record.origin, true);
    } else {
      result.requirements.push_back(std::move(next));
    }
  }
  skipped.report("object", result.notes);
  return result;
}

}  // namespace

Import import_reqif(const std::filesystem::path& file, bool is_zipped, const ImportOptions& options) {
  const Origin origin{display_path(file), 0, ""};
  std::list<XmlFile> files;
  if (is_zipped) {
    constexpr std::uint64_t kMostBytes = std::uint64_t{512} << 20U;
    const os::ZipArchive archive(os::read_file(file), origin.file, options.encoding);
    std::uint64_t bytes = 0;
    for (const os::ZipArchive::Entry& entry : archive.entries()) {
      const std::string extension = name_key(std::filesystem::path(entry.name).extension().string());
      if (extension != "reqif" || entry.is_folder || entry.name.starts_with("__MACOSX/")) continue;
      bytes += std::min(entry.claimed_bytes, kMostBytes + 1);
      if (bytes > kMostBytes) origin.fail("the archive unpacks to more than the limit of 512 MiB");
      files.emplace_back(archive, entry.name, origin.file, options.encoding);
    }
    if (files.empty()) origin.fail("the archive contains no .reqif file");
  } else {
    files.emplace_back(os::read_file(file), origin.file, options.encoding);
  }
  return read_objects(ObjectReader(files, origin), options);
}

}  // namespace sils::project
