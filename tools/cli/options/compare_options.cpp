#include "tools/cli/command_support.hpp"
#include "tools/cli/options/command_table.hpp"
#include "tools/cli/text/comparison_text.hpp"
#include "tools/report/comparison_json.hpp"
#include "tools/report/html/comparison_report.hpp"

namespace sils::cli {
namespace {

ExitStatus compare_files(assurance::CompareRequest request, const Arguments& arguments, Terminal& terminal) {
  request.encoding = arguments.encoding;
  request.is_plotted = arguments.html.has_value();
  remove_old_reports(arguments);
  const assurance::RecordingComparison found = assurance::compare_recordings(request);
  if (arguments.json) {
    terminal.print(report::json_report(found));
  } else {
    print_text(terminal, found);
  }
  if (arguments.html) os::write_file(*arguments.html, report::html_report(found, describe_comparison(found)));
  return found.difference ? ExitStatus::kDidNotPass : ExitStatus::kSuccess;
}

void add_compared_times(CLI::App& command, assurance::CompareRequest& request) {
  using assurance::SampleTimes;
  command
      .add_option("--time-tolerance", request.time_tolerance_seconds,
                  "The allowed time shift of a change (default: 0)")
      ->type_name("SECONDS");
  command.add_option("--from", request.from_seconds, "The first time to compare")->type_name("SECONDS");
  command.add_option("--to", request.to_seconds, "The last time to compare")->type_name("SECONDS");
  command
      .add_option_function<std::string>(
          "--at-samples-of",
          [&request](const std::string& file) {
            request.sample_times = SampleTimes::kOfBoth;
            if (file != "both") request.sample_times = file == "A" ? SampleTimes::kOfA : SampleTimes::kOfB;
          },
          "Compare only where this file has samples, or hold each value and compare everywhere")
      ->transform(CLI::IsMember({"A", "B", "both"}, CLI::ignore_case));
}

}  // namespace

void add_compare_command(CommandTable& table) {
  const auto request = std::make_shared<assurance::CompareRequest>();
  CLI::App& command =
      table.add("compare", "Find the first difference between two traces, CSV, xlsx or MDF files",
                [request](const Arguments& arguments, Terminal& terminal) {
                  return compare_files(*request, arguments, terminal);
                });
  command.add_option("A", request->a, "The reference")->required()->type_name("FILE");
  command.add_option("B", request->b, "The recording that must have all signals of A")
      ->required()
      ->type_name("FILE");
  CommandTable::add_list(command, "--signal", request->signals, "NAME[=NAME_IN_B]",
                         "A signal or shell pattern to compare (default: all signals of A)");
  CommandTable::add_list(command, "--ignore", request->ignored, "NAME",
                         "A signal or shell pattern to leave out");
  CommandTable::add_list(command, "--tolerance", request->tolerances, "[SIGNAL=]AMOUNT",
                         "The allowed difference (default: the signal's own tolerance in a trace, or 0)");
  CommandTable::add_list(command, "--relative", request->relative_tolerances, "[SIGNAL=]SHARE",
                         "A share of A's value that is added to the tolerance, such as 0.01");
  add_compared_times(command, *request);
  CommandTable::add_list(command, "--sheet", request->sheets, "NAME", "The sheet of a workbook");
  CommandTable::add_list(command, "--time-column", request->time_columns, "NAME",
                         "The column of a table that has the time");
  command
      .add_option("--time-scale", request->time_scales,
                  "The seconds in one unit of a table's time, such as 0.001")
      ->allow_extra_args(false)
      ->check(within(1e-12, 1e6))
      ->type_name("FACTOR");
  table.add_encoding(command);
  command.add_option("--html", table.arguments().html, "Also write a page that plots B over A")
      ->type_name("FILE");
  command.footer("Specify --sheet, --time-column or --time-scale twice to give A and B different values.");
}

}  // namespace sils::cli
