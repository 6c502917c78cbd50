#include "tools/cli/import_cases_command.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "bus/base/json_output.hpp"
#include "bus/base/log.hpp"
#include "bus/base/text.hpp"
#include "bus/os/files.hpp"
#include "tools/cli/command_support.hpp"

namespace sils::cli {
namespace {

/// Writes either all cases or none.
void write_drafted_cases(const project::CaseImport& imported, const std::filesystem::path& folder,
                         bool force) {
  for (const project::DraftedCase& drafted : imported.cases) {
    if (force || !std::filesystem::exists(drafted.file)) continue;
    Origin{display_path(drafted.file), 0, ""}.fail(
        "this file exists; replace it with --force, or choose other ids with --id-prefix");
  }
  os::make_folders(folder);
  for (const project::DraftedCase& drafted : imported.cases) os::write_file(drafted.file, drafted.text);
}

std::string drafted_cases_json(const project::CaseImport& imported) {
  Json report = {
      {"format", 1}, {"cases", Json::array()}, {"notes", Json::array()}, {"errors", imported.errors}};
  for (const project::DraftedCase& drafted : imported.cases) {
    report["cases"].push_back({{"case_id", drafted.id},
                               {"file", display_path(drafted.file)},
                               {"sheet", drafted.sheet.empty() ? Json() : Json(drafted.sheet)},
                               {"inputs", drafted.inputs},
                               {"outputs", drafted.outputs}});
  }
  for (const project::ImportNote& note : imported.notes) report["notes"].push_back(note.message);
  return dump_json(report) + "\n";
}

void print_drafted_cases(const project::CaseImport& imported, Terminal& terminal) {
  const auto list = [](const std::vector<std::string>& names) {
    return names.empty() ? "nothing" : fmt::format("{}", fmt::join(names, ", "));
  };
  for (const project::ImportNote& note : imported.notes)
    (note.is_warning ? log_warning : log_note)(note.message);
  for (const std::string& error : imported.errors) log_warning("no case is drafted for this sheet: " + error);
  for (const project::DraftedCase& drafted : imported.cases) {
    terminal.print(printable(fmt::format("Wrote {}: it plays {}, and checks {}\n", display_path(drafted.file),
                                         list(drafted.inputs), list(drafted.outputs))));
  }
}

}  // namespace

ExitStatus import_cases(const Arguments& arguments, project::CaseImportOptions options, Terminal& terminal) {
  project::Workspace workspace(project::read_target(target_of(arguments)));
  options.id_prefix = arguments.import_options.id_prefix;
  if (const std::string& sheet = arguments.import_options.sheet; !sheet.empty())
    options.series.sheet = {sheet, {"--sheet"}};
  options.series.encoding = workspace.target().encoding;
  if (!arguments.encoding.empty()) options.series.encoding.name = arguments.encoding;
  const project::CaseImport imported = project::import_cases(arguments.input, workspace, options);
  write_drafted_cases(imported, options.folder, arguments.force);
  if (arguments.json) {
    terminal.print(drafted_cases_json(imported));
  } else {
    print_drafted_cases(imported, terminal);
  }
  return status_for(imported.errors.empty());
}

}  // namespace sils::cli
