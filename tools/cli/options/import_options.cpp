#include "tools/cli/import_cases_command.hpp"
#include "tools/cli/options/command_table.hpp"

namespace sils::cli {
namespace {

void add_column_pairs(const std::vector<std::string>& pairs, project::CaseImportOptions& options) {
  for (const std::string& pair : pairs) {
    const std::size_t sign = pair.find('=');
    if (sign == std::string::npos)
      throw InputError(fmt::format(R"(--map: expected SIGNAL=COLUMN, found "{}")", pair));
    options.columns.emplace_back(pair.substr(0, sign), pair.substr(sign + 1));
  }
}

/// Returns the option --cases.
CLI::Option* add_case_import_options(CLI::App& command, project::CaseImportOptions& options) {
  constexpr double kLargest = 1e300;
  CLI::Option* folder = command
                            .add_option("--cases", options.folder,
                                        "Draft a test case in this folder for each sheet of test vectors")
                            ->type_name("DIR");
  for (CLI::Option* option : {
           command.add_option("--rig", options.rig, "The rig whose inputs and outputs the columns are")
               ->type_name("NAME"),
           CommandTable::add_list(command, "--req-id", options.requirement_ids, "ID",
                                  "A requirement that the cases test"),
           command
               .add_option_function<std::vector<std::string>>(
                   "--map",
                   [&options](const std::vector<std::string>& pairs) { add_column_pairs(pairs, options); },
                   "The signal of a column that has another name")
               ->allow_extra_args(false)
               ->type_name("SIGNAL=COLUMN"),
           command
               .add_option_function<std::string>(
                   "--time-column",
                   [&options](const std::string& name) {
                     options.series.time_column = {name, {"--time-column"}};
                   },
                   "The column with the time")
               ->type_name("NAME"),
           command
               .add_option_function<double>(
                   "--time-scale",
                   [&options](double scale) { options.series.time_scale = {scale, {"--time-scale"}}; },
                   "The factor that turns the times into seconds")
               ->check(within(1e-12, 1e6)),
           command
               .add_option("--interpolate", options.interpolate,
                           "How inputs change between rows (default: hold)")
               ->check(CLI::IsMember({"hold", "linear"})),
           command.add_option("--tolerance", options.tolerance, "The absolute tolerance of each output")
               ->check(within(0, kLargest)),
           command
               .add_option("--relative", options.relative,
                           "The relative tolerance of each output, such as 0.01")
               ->check(within(0, kLargest)),
           command
               .add_option("--time-tolerance", options.time_tolerance,
                           "The time tolerance of each output, in seconds")
               ->check(within(0, kLargest)),
       })
    option->needs(folder);
  return folder;
}

}  // namespace

void add_import_command(CommandTable& table) {
  const auto cases = std::make_shared<project::CaseImportOptions>();
  CLI::App& command =
      table.add_with_target("import", "Convert requirements to Markdown, or test vectors to test cases",
                            [cases](const Arguments& arguments, Terminal& terminal) {
                              return cases->folder.empty() ? import_file(arguments, terminal)
                                                           : import_cases(arguments, *cases, terminal);
                            });
  project::ImportOptions& names = table.arguments().import_options;
  command
      .add_option("file", table.arguments().input,
                  "Requirements in CSV, Excel or ReqIF, or test vectors in CSV, xlsx or MDF 4")
      ->required();
  const std::array for_requirements = {
      command.add_option("-o,--output", table.arguments().output,
                         "The file to write (default: standard output)"),
      command.add_option("--id", names.id, "The column or attribute with the id (default: detected)"),
      command.add_option("--title", names.title, "The column or attribute with the title"),
      CommandTable::add_list(command, "--text", names.text, "TEXT",
                             "The column or attribute with the text; repeat it to join several")};
  command.add_option("--id-prefix", names.id_prefix,
                     "The start of the ids that are made for requirements without ids, or for cases");
  command.add_option("--sheet", names.sheet, "A sheet of the workbook, or * for all");
  table.add_encoding(command);
  command.add_flag("--force", table.arguments().force, "Replace output files that exist");
  CLI::Option* folder = add_case_import_options(command, *cases);
  for (CLI::Option* option : for_requirements) option->excludes(folder);
}

}  // namespace sils::cli
