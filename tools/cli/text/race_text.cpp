#include "tools/cli/text/race_text.hpp"

#include <fmt/format.h>

#include "tools/cli/text/text_layout.hpp"

namespace sils::cli {
namespace {

std::string memory_of(const adequacy::SharedAccess& access) {
  return access.variable.empty() ? "memory without a name" : access.variable;
}

std::string headline_of(const adequacy::Interleaving& seen) {
  const std::string first = memory_of(seen.first);
  const std::string second = memory_of(seen.second);
  return fmt::format("{}: {} interrupts {} between {}:{} and {}:{}, on {}", seen.component, seen.by,
                     seen.interrupted, seen.first.file, seen.first.line, seen.second.file, seen.second.line,
                     first == second ? first : first + " and " + second);
}

std::vector<std::string> access_lines(const adequacy::Interleaving& seen) {
  const auto line_for = [](const std::string& who, const adequacy::SharedAccess& access) {
    return fmt::format("{} {} {} at {}:{}: {}", who, access.is_write ? "writes" : "reads", memory_of(access),
                       access.file, access.line, access.statement);
  };
  return {line_for(seen.interrupted, seen.first), "  " + line_for(seen.by, seen.other),
          line_for(seen.interrupted, seen.second)};
}

std::string timing_line(const adequacy::RaceResult::Preemption& preemption) {
  const adequacy::Interleaving& seen = preemption.accesses;
  const std::string shift = format_number(preemption.shift_seconds);
  std::string how = fmt::format("{} comes {} s {}", seen.by, shift, preemption.timing);
  if (preemption.shift_seconds == 0) how = fmt::format("{} comes a little later in the tick", seen.by);
  if (preemption.timing == "slow") how = fmt::format("{} takes {} s longer there", seen.interrupted, shift);
  return fmt::format("at {} s, if {}", format_number(preemption.seconds), how);
}

}  // namespace

void print_races(Terminal& terminal, VerdictPrinter& printer, const adequacy::RaceResult& result) {
  for (const adequacy::RaceResult::Omission& omitted : result.not_analysed)
    print_entry(terminal, Colour::kYellow, "could not analyse", omitted.name, {omitted.reason});
  for (const adequacy::RaceResult::Omission& failing : result.failing_cases) {
    print_entry(terminal, Colour::kRed, "left out",
                failing.name + " does not pass even without a pre-emption", {failing.reason});
  }
  for (const adequacy::Interleaving& seen : result.unprotected)
    print_entry(terminal, Colour::kYellow, "unprotected", headline_of(seen), access_lines(seen));
  for (const adequacy::RaceResult::Counterexample& found : result.counterexamples) {
    for (const adequacy::RaceResult::Preemption& preemption : found.preemptions) {
      std::vector<std::string> lines = access_lines(preemption.accesses);
      lines.push_back(timing_line(preemption));
      print_entry(terminal, Colour::kRed, &preemption == found.preemptions.data() ? "race" : "and",
                  headline_of(preemption.accesses), lines);
    }
    printer.print(found.verdict);
  }
  if (result.case_count == 0) {
    terminal.print("\ncould not analyse: no case passes without a pre-emption\n");
    return;
  }
  terminal.print(
      fmt::format("\n{}; {} broke no case\n{} with pre-emptions at {} of {} (seed {}, {:.2f} s)\n",
                  result.counterexamples.empty() ? "no counterexample found"
                                                 : counted(result.counterexamples.size(), "counterexample"),
                  counted(result.unprotected.size(), "unprotected interleaving"), counted(result.runs, "run"),
                  counted(result.place_count - result.untried_places, "place"),
                  counted(result.case_count, "case"), result.seed, result.wall_seconds));
  if (result.delayed_runs != 0) {
    terminal.print(fmt::format("{} did not pass because of the shift in time alone, which is no race\n",
                               counted(result.delayed_runs, "run")));
  }
  if (result.untried_places != 0) {
    terminal.print(fmt::format("the budget ended before {} had a run; use a larger --budget\n",
                               counted(result.untried_places, "place")));
  }
  terminal.print("This is not a proof: timings and paths that were not tested may fail.\n");
}

}  // namespace sils::cli
