#include "tools/cli/options/command_table.hpp"

namespace sils::cli {

void add_import_command(CommandTable& table) {
  CLI::App& command =
      table.add("import", "Convert requirements from CSV, xlsx or ReqIF to Markdown", import_file);
  project::ImportOptions& names = table.arguments().import_options;
  command.add_option("file", table.arguments().input, "A .csv, .xlsx, .reqif or .reqifz file")->required();
  command.add_option("-o,--output", table.arguments().output, "The file to write (default: standard output)");
  command.add_option("--id", names.id, "The column or attribute with the id (default: detected)");
  command.add_option("--title", names.title, "The column or attribute with the title");
  CommandTable::add_list(command, "--text", names.text, "TEXT",
                         "The column or attribute with the text; repeat it to join several");
  command.add_option("--id-prefix", names.id_prefix,
                     "For a table without ids: make ids from the texts, with this prefix");
  command.add_option("--sheet", names.sheet, "A sheet of the workbook, or * for all");
  table.add_encoding(command);
  command.add_flag("--force", table.arguments().force, "Replace the output file if it exists");
}

}  // namespace sils::cli
