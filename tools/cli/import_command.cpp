#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "bus/base/json_output.hpp"
#include "bus/base/log.hpp"
#include "bus/base/text.hpp"
#include "bus/os/files.hpp"
#include "harness/project/requirements/markdown/markdown_writer.hpp"
#include "tools/cli/commands.hpp"

namespace sils::cli {
namespace {

namespace fs = std::filesystem;

void check_output(const Arguments& arguments) {
  const Origin output{display_path(arguments.output), 0, ""};
  if (project::is_importable(arguments.output))
    output.fail("the output is Markdown; give it a name that ends in .md");
  if (!arguments.force && fs::is_regular_file(arguments.output))
    output.fail("this file exists; replace it with --force");
}

std::string import_json(const project::Import& imported, const std::string& output) {
  Json report = {{"format", 1},
                 {"output", output.empty() ? Json() : Json(output)},
                 {"requirements", Json::array()},
                 {"notes", Json::array()}};
  for (const project::Requirement& requirement : imported.requirements) {
    report["requirements"].push_back({{"id", requirement.id},
                                      {"title", requirement.title},
                                      {"text", requirement.text},
                                      {"file", requirement.origin.file},
                                      {"line", requirement.origin.line}});
  }
  for (const project::ImportNote& note : imported.notes) report["notes"].push_back(note.message);
  return dump_json(report) + "\n";
}

}  // namespace

ExitStatus import_file(const Arguments& arguments, Terminal& terminal) {
  const bool has_output = !arguments.output.empty();
  if (has_output) check_output(arguments);
  project::ImportOptions options = arguments.import_options;
  options.encoding.name = arguments.encoding;
  const project::Import imported = project::import_requirements(arguments.input, options);
  const std::string markdown = project::write_requirements(imported.requirements);
  if (has_output) os::write_file(arguments.output, markdown);
  if (arguments.json) {
    terminal.print(import_json(imported, arguments.output));
    return ExitStatus::kSuccess;
  }
  for (const project::ImportNote& note : imported.notes)
    (note.is_warning ? log_warning : log_note)(note.message);
  const std::size_t count = imported.requirements.size();
  terminal.print(has_output ? fmt::format("Wrote {} requirement{} to {}\n", count, count == 1 ? "" : "s",
                                          printable(arguments.output))
                            : markdown);
  return ExitStatus::kSuccess;
}

}  // namespace sils::cli
