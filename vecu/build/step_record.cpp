#include "vecu/build/step_record.hpp"

#include <algorithm>
#include <iomanip>
#include <set>
#include <sstream>

#include "bus/base/text.hpp"
#include "bus/os/files.hpp"

namespace sils::build {
namespace {

namespace fs = std::filesystem;

/// Reads only the first rule. The option -MP adds others.
std::vector<std::string> parse_make_rule(std::string_view rule) {
  std::vector<std::string> files(1);
  for (std::size_t at = rule.find(": ") + 1; at < rule.size() && rule[at] != '\n'; ++at) {
    const std::string_view pair = rule.substr(at, 2);
    if (pair == "\\ " || pair == "\\#" || pair == "$$") {
      files.back() += rule[++at];
    } else if (pair == "\\\n" || rule[at] == ' ') {
      files.emplace_back();
      at += pair == "\\\n" ? 1U : 0U;
    } else {
      files.back() += rule[at];
    }
  }
  std::erase(files, "");
  return files;
}

/// The linker lists one file to a line, without escapes.
std::vector<std::string> parse_linker_list(const std::string& list) {
  std::vector<std::string> files;
  std::istringstream lines(list);
  for (std::string line; std::getline(lines, line);) {
    if (line.ends_with('\\')) line.pop_back();
    if (line.starts_with(' ')) files.emplace_back(trim(line));
  }
  return files;
}

std::string read_if_there(const fs::path& file) {
  std::error_code missing;
  return fs::is_regular_file(file, missing) ? os::read_file(file) : "";
}

/// No tool lists the files that its options name. A response file can name more of them.
void add_named_in(const std::string& word, const std::string& before, const BuildStep& step,
                  StepRecord& record) {
  const fs::path& folder = step.command.folder;
  if (step.is_link && (before == "-L" || (word.starts_with("-L") && word != "-L")))
    record.search_folders.push_back(folder / word.substr(before == "-L" ? 0 : 2));
  if (word.starts_with('-') && (contains(word, "-include") || contains(word, "-imacros")))
    record.working_folder = folder;
  for (const std::string_view option : {"-specs=", "--specs=", "-fplugin=", "-fprofile-use="}) {
    if (word.starts_with(option) && fs::is_regular_file(folder / word.substr(option.size())))
      record.other_inputs.push_back(folder / word.substr(option.size()));
  }
  std::string previous;
  if (word.starts_with("-Wl,") || word.starts_with("-Wp,") || word.starts_with("-Wa,")) {
    std::istringstream parts(word.substr(4));
    for (std::string part; std::getline(parts, part, ','); previous = part)
      add_named_in(part, previous, step, record);
  } else if (word.starts_with('@') && std::ranges::count(record.other_inputs, folder / word.substr(1)) == 0) {
    std::string text = read_if_there(record.other_inputs.emplace_back(folder / word.substr(1)));
    std::ranges::replace(text, '\'', '"');
    std::istringstream words(text);
    for (std::string next; words >> std::quoted(next); previous = next)
      add_named_in(next, previous, step, record);
  }
}

/// Separates the list of folders that -v prints from the other messages.
void read_log(const BuildStep& step, StepRecord& record) {
  std::istringstream lines(read_if_there(with_suffix(step.output, ".log")));
  bool is_in_list = false;
  for (std::string line; std::getline(lines, line);) {
    const bool is_about_list = line.starts_with("ignoring ") || line.starts_with("clang -cc1 version") ||
                               line.starts_with("  as it is a non-system directory") ||
                               contains(line, "unused during compilation: '-M");
    if (line.ends_with(" search starts here:") || line == "End of search list.") {
      is_in_list = line.ends_with(':');
    } else if (is_in_list) {
      record.search_folders.push_back(step.command.folder / line.substr(1));
    } else if (line.starts_with("ignoring nonexistent directory \"")) {
      record.search_folders.push_back(step.command.folder /
                                      line.substr(line.find('"') + 1, line.size() - line.find('"') - 2));
    } else if (!is_about_list) {
      record.messages += line + '\n';
    }
  }
}

/// GCC uses NAME.gch in place of a header, and lists neither of them.
void add_precompiled_headers(StepRecord& record) {
  for (const fs::path& folder : record.folders_searched()) {
    for (const char* pattern : {"*.gch", "*.gch/*"})
      std::ranges::move(os::glob_files(folder, pattern), std::back_inserter(record.other_inputs));
  }
}

/// A thin archive has only the names of its members, and the linker does not list them.
void add_members_of_thin_archives(StepRecord& record) {
  for (const fs::path& archive : std::vector(record.other_inputs)) {
    if (archive.extension() != ".a" || os::is_system_file(archive)) continue;
    const std::string bytes = read_if_there(archive);
    if (!bytes.starts_with("!<thin>\n")) continue;
    // The table of names follows its header, and each name ends with a slash.
    std::istringstream lines(bytes.substr(bytes.find('\n', bytes.rfind("//              ")) + 1));
    for (std::string line; std::getline(lines, line) && line.ends_with('/');)
      record.other_inputs.push_back(archive.parent_path() / line.substr(0, line.size() - 1));
  }
}

}  // namespace

std::vector<fs::path> StepRecord::folders_searched() const {
  std::set<fs::path> folders(search_folders.begin(), search_folders.end());
  if (working_folder) folders.insert(*working_folder);
  for (const fs::path& source : sources) {
    if (!os::is_system_file(source)) folders.insert(source.parent_path());
  }
  std::erase_if(folders, [](const fs::path& folder) { return os::is_system_file(folder / ""); });
  return {folders.begin(), folders.end()};
}

std::vector<std::string> reporting_flags(const Compiler& compiler, const BuildStep& step) {
  const std::string list = with_suffix(step.output, ".d");
  if (step.is_link) return {"-Xlinker", "--dependency-file=" + list};
  if (compiler.is_clang)
    return {"-MD", "-MT", "object", "-MF", list, "-Xclang", "-sys-header-deps", "-Xpreprocessor", "-v"};
  return {"-MD",         "-MT",
          "object",      "-MF",
          list,          "-Xpreprocessor",
          "-MD",         "-Xpreprocessor",
          list,          "-Xpreprocessor",
          "-v",          "-fpch-deps",
          "-Xassembler", "--MD",
          "-Xassembler", with_suffix(step.output, ".as.d")};
}

void forget_step(const BuildStep& step) {
  // The output is removed rather than overwritten, since a running worker may have it mapped.
  for (const char* suffix : {".stamp", ".d", ".as.d", ".log", ""})
    fs::remove(with_suffix(step.output, suffix));
}

void keep_messages(const BuildStep& step, const std::string& output_of_tool) {
  os::write_file(with_suffix(step.output, ".log"), output_of_tool);
}

StepRecord read_record(const BuildStep& step) {
  StepRecord record;
  read_log(step, record);
  const fs::path& folder = step.command.folder;
  const std::string list = read_if_there(with_suffix(step.output, ".d"));
  if (list.empty()) return record;
  for (const std::string& file : step.is_link ? parse_linker_list(list) : parse_make_rule(list))
    (step.is_link ? record.other_inputs : record.sources).push_back(folder / file);
  for (const std::string& file : parse_make_rule(read_if_there(with_suffix(step.output, ".as.d")))) {
    // The assembler also lists the compiler's temporary file, and the source's name without its folder.
    if (fs::exists(folder / file) && !record.sources.empty() && file != record.sources.front().filename())
      record.other_inputs.push_back(folder / file);
  }
  std::string before;
  for (const std::string& word : step.command.arguments)
    add_named_in(word, std::exchange(before, word), step, record);
  step.is_link ? add_members_of_thin_archives(record) : add_precompiled_headers(record);
  return record;
}

fs::path with_suffix(fs::path file, const char* suffix) { return file += suffix; }

}  // namespace sils::build
