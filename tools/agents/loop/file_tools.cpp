#include "tools/agents/loop/file_tools.hpp"

#include <set>

#include <fmt/format.h>

#include "bus/base/input_error.hpp"
#include "bus/base/text.hpp"
#include "bus/os/files.hpp"
#include "bus/os/text_files.hpp"

namespace sils::loop {
namespace {

namespace fs = std::filesystem;
using Arguments = nlohmann::json;

constexpr std::size_t kLongestReply = 48'000;
constexpr std::size_t kLargestFile = std::size_t{16} << 20U;
constexpr std::size_t kMostListed = 1000;

class SourceFiles {
 public:
  SourceFiles(fs::path folder, assurance::ImplementerArea area)
      : folder_(std::move(folder)), area_(std::move(area)) {}

  [[nodiscard]] std::string list(const Arguments& /*arguments*/) const {
    std::set<std::string> folders;
    std::set<std::string> files;
    for (const fs::path& file : area_.files) {
      if (reachable(file)) files.insert(shown(file));
    }
    for (const fs::path& folder : area_.folders) {
      folders.insert(shown(folder));
      for (const fs::path& file : os::glob_files(folder, "**/*")) {
        if (reachable(file)) files.insert(shown(file));
      }
    }
    const std::size_t left_out = files.size() - std::min(files.size(), kMostListed);
    files.erase(std::prev(files.end(), static_cast<std::ptrdiff_t>(left_out)), files.end());
    return dump_json({{"folders", folders}, {"files", files}, {"left_out", left_out}});
  }

  [[nodiscard]] std::string read(const Arguments& arguments) const {
    const fs::path file = require_existing(arguments);
    const std::string text = decode(file).text;
    const auto first_line = arguments.value<std::size_t>("first_line", 1);
    std::string part;
    std::size_t line = 1;
    for (std::size_t start = 0; start < text.size(); ++line) {
      const std::size_t end = std::min(text.find('\n', start), text.size() - 1) + 1;
      if (!part.empty() && part.size() + end - start > kLongestReply)
        return dump_json({{"text", part}, {"next_line", line}});
      if (line >= first_line) part += text.substr(start, std::min(end - start, kLongestReply));
      start = end;
    }
    return dump_json({{"text", part}});
  }

  [[nodiscard]] std::string write(const Arguments& arguments) const {
    const fs::path file = require(arguments);
    const DecodedText old =
        fs::exists(file) && fs::file_size(file) <= kLargestFile ? decode(file) : DecodedText();
    return store(file, old.encode(arguments.at("text").get<std::string>(), shown(file)));
  }

  [[nodiscard]] std::string edit(const Arguments& arguments) const {
    const fs::path file = require_existing(arguments);
    const auto old_text = arguments.at("old_text").get<std::string>();
    DecodedText old = decode(file);
    if (old.encode(old.text, shown(file)).size() != fs::file_size(file))
      throw InputError(shown(file) + " mixes encodings, so an edit would change other lines too");
    const std::size_t start = old.text.find(old_text);
    if (start == std::string::npos) throw InputError("old_text does not occur in " + shown(file));
    if (old.text.find(old_text, start + 1) != std::string::npos)
      throw InputError("old_text occurs more than once in " + shown(file));
    old.text.replace(start, old_text.size(), arguments.at("new_text").get<std::string>());
    return store(file, old.encode(old.text, shown(file)));
  }

  [[nodiscard]] std::string remove(const Arguments& arguments) const {
    const fs::path file = require_existing(arguments);
    fs::remove(file);
    return dump_json({{"deleted", shown(file)}});
  }

 private:
  [[nodiscard]] std::string shown(const fs::path& path) const { return path.lexically_relative(folder_); }

  [[nodiscard]] DecodedText decode(const fs::path& file) const {
    return decode_text(os::read_file(file), shown(file), area_.encoding_of(file), TextKind::kCode);
  }

  /// Follows all links, and returns the file if the implementer may change it.
  [[nodiscard]] std::optional<fs::path> reachable(const fs::path& path) const {
    std::error_code error;
    fs::path file = fs::weakly_canonical(path, error);
    if (error || !area_.holds(file)) return {};
    const fs::file_type type = fs::symlink_status(file, error).type();
    // A remaining link is a dangling link. Another hard link to a file could be in any folder.
    const bool is_plain = type == fs::file_type::regular && fs::hard_link_count(file, error) == 1;
    if (!is_plain && type != fs::file_type::not_found) return {};
    return file;
  }

  /// The error is the same whether or not the file exists, so it reveals no file name.
  [[nodiscard]] fs::path require(const Arguments& arguments) const {
    const auto name = arguments.at("path").get<std::string>();
    const fs::path path = (folder_ / name).lexically_normal();
    if (name.find('\0') == std::string::npos && path.has_filename()) {
      if (auto file = reachable(path)) return std::move(*file);
    }
    throw InputError("that path is not a regular file among the ECU's sources; see list_files");
  }

  [[nodiscard]] fs::path require_existing(const Arguments& arguments) const {
    fs::path file = require(arguments);
    if (!fs::exists(file)) throw InputError(shown(file) + " does not exist");
    if (fs::file_size(file) > kLargestFile) throw InputError(shown(file) + " is larger than 16 MiB");
    return file;
  }

  [[nodiscard]] std::string store(const fs::path& file, const std::string& bytes) const {
    if (bytes.size() > kLargestFile) throw InputError("a source file can have at most 16 MiB");
    os::write_durably(file, bytes);
    return dump_json({{"written", shown(file)}, {"bytes", bytes.size()}});
  }

  fs::path folder_;
  assurance::ImplementerArea area_;
};

/// Returns the schema of an object with these strings. Only new text may be empty.
Arguments schema_of(const std::vector<std::string>& names) {
  Arguments schema = {
      {"type", "object"}, {"properties", Arguments::object()}, {"additionalProperties", false}};
  for (const std::string& name : names) {
    schema["properties"][name] = {{"type", "string"},
                                  {"minLength", name == "text" || name == "new_text" ? 0 : 1}};
    schema["required"].push_back(name);
  }
  return schema;
}

}  // namespace

std::vector<model::Tool> file_tools(const fs::path& folder, assurance::ImplementerArea area) {
  const auto files = std::make_shared<const SourceFiles>(fs::weakly_canonical(folder), std::move(area));
  const auto calling = [&files](std::string (SourceFiles::*method)(const Arguments&) const) {
    return [files, method](const Arguments& arguments) -> model::ToolResult {
      try {
        return {.text = (*files.*method)(arguments)};
      } catch (const std::runtime_error& error) {
        return {.text = printable(error.what()), .is_error = true};
      }
    };
  };
  Arguments read_schema = schema_of({"path"});
  read_schema["properties"]["first_line"] = {{"type", "integer"}, {"minimum", 1}};
  return {
      {"list_files", "List the ECU's files, and the folders in which you may create files.", schema_of({}),
       calling(&SourceFiles::list), true},
      {"read_file", "Read a source file. If the reply has next_line, continue from that line.", read_schema,
       calling(&SourceFiles::read), true},
      {"write_file", "Create a source file, or replace its whole content.", schema_of({"path", "text"}),
       calling(&SourceFiles::write), true},
      {"edit_file", "Replace a text that occurs exactly once in a source file.",
       schema_of({"path", "old_text", "new_text"}), calling(&SourceFiles::edit), false},
      {"delete_file", "Delete a source file.", schema_of({"path"}), calling(&SourceFiles::remove), false}};
}

}  // namespace sils::loop
