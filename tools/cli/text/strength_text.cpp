#include "tools/cli/text/strength_text.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "tools/cli/text/text_layout.hpp"

namespace sils::cli {
namespace {

std::vector<std::string> row_of(std::string name, const adequacy::CoverageTotals& totals) {
  std::vector<std::string> row = {std::move(name)};
  for (const adequacy::Ratio& ratio : totals) {
    row.push_back(fmt::format("{:>6} {}/{}", ratio.percent(), ratio.covered, ratio.total));
    if (ratio.justified != 0)
      row.back() += fmt::format(" ({} justified, {} open)", ratio.justified, ratio.open());
  }
  return row;
}

/// The open gaps come last, so that they stay on the screen.
void print_gaps(Terminal& terminal, const adequacy::Coverage& coverage) {
  std::string open;
  for (const auto& [file, counts] : coverage.counts) {
    const std::string name = file.lexically_relative(coverage.target_folder);
    for (const adequacy::FileCounts::Gap& gap : counts.gaps) {
      const std::string subject = fmt::format("{}:{}: {}  [{}]", name, gap.line, gap.text, gap.id);
      if (gap.justification) {
        print_entry(terminal, Colour::kDim, "justified", subject,
                    {gap.justification->by + ": " + gap.justification->reason});
      } else {
        open += one_line(subject) + "\n";
      }
    }
  }
  for (const assurance::Justification& record : coverage.stale_justifications) {
    print_entry(
        terminal, Colour::kYellow, "stale justification",
        fmt::format("{}, {}  [{}]", record.file, record.description, record.gap),
        {record.by + ": " + record.reason,
         "the code has changed, or a case covers it now; delete the record in the ledger's folder gaps/"});
  }
  if (!open.empty()) terminal.print(open);
}

/// Rounds down, so that only a complete result shows as 100%.
std::string percent(double share) { return fmt::format("{:.1f}%", std::floor((1000 * share) + 1e-9) / 10); }

std::string how_it_survived(const adequacy::MutantResult& mutant) {
  if (mutant.status == adequacy::MutantStatus::kNotReached) return "no passing case executes this code";
  if (mutant.status == adequacy::MutantStatus::kNoEffect) return "it did not change any trace";
  return fmt::format(
      "it changed {} in {} from {} s, but no check detected that",
      mutant.signals.empty() ? "the timing of frames" : fmt::format("{}", fmt::join(mutant.signals, ", ")),
      mutant.case_id, format_number(mutant.seconds));
}

void print_mutant(Terminal& terminal, const adequacy::MutantResult& mutant, bool names_ecu) {
  const std::string subject = fmt::format("{}  {}  [{}{}]", mutant.place(), mutant.change(), mutant.id,
                                          names_ecu ? " in " + mutant.component : "");
  if (mutant.status == adequacy::MutantStatus::kHung) {
    print_entry(terminal, Colour::kDim, "hung", subject, {"in " + mutant.case_id});
  } else if (mutant.acceptance) {
    print_entry(terminal, Colour::kDim, "accepted", subject,
                {mutant.acceptance->by + ": " + mutant.acceptance->reason});
  } else if (mutant.is_survivor()) {
    print_entry(terminal,
                mutant.status == adequacy::MutantStatus::kUnchecked ? Colour::kRed : Colour::kYellow,
                "survived", subject, {how_it_survived(mutant)});
  }
}

std::string describe_left_out(const adequacy::MutationResult& result) {
  std::vector<std::string> ids = result.left_out();
  if (ids.empty()) return "";
  for (std::string& id : ids) id += result.known_failures.contains(id) ? " (known failure)" : "";
  return one_line(fmt::format(", without {} that {} not pass: {}", counted(ids.size(), "case"),
                              ids.size() == 1 ? "does" : "do", fmt::join(ids, ", ")));
}

std::string describe_inputs(const adequacy::SearchResult& result, const adequacy::Inputs& inputs) {
  std::vector<std::string> parts;
  for (const adequacy::Dimension& dimension : result.dimensions) {
    const std::string signal = dimension.signal.empty() ? "" : " (" + dimension.signal + ")";
    parts.push_back(fmt::format("{}{} = {}", dimension.path, signal, format_number(inputs[parts.size()])));
  }
  return fmt::format("{}", fmt::join(parts, "\n"));
}

}  // namespace

void print_text(Terminal& terminal, const adequacy::Coverage& coverage) {
  std::vector<std::vector<std::string>> files = {{"file", "lines", "branches", "MC/DC"}};
  print_gaps(terminal, coverage);
  for (const auto& [file, counts] : coverage.counts)
    files.push_back(row_of(file.lexically_relative(coverage.target_folder), counts.totals()));
  files.push_back(row_of("all", adequacy::totals_of(coverage.counts)));
  std::vector<std::vector<std::string>> requirements = {{"requirement", "lines", "branches", "MC/DC"}};
  for (const adequacy::Coverage::OfRequirement& requirement : coverage.requirements)
    requirements.push_back(row_of(requirement.id, adequacy::totals_of(requirement.counts)));
  for (auto* table : {&requirements, &files}) {
    if (table->size() == 1) continue;
    if (terminal.has_printed()) terminal.print("\n");
    print_table(terminal, std::move(*table));
  }
}

void print_text(Terminal& terminal, const adequacy::MutationResult& result,
                std::optional<double> least_score) {
  if (result.case_count == 0) {
    terminal.print(fmt::format("\nno mutant was tested: the unchanged code does not pass {}\n",
                               counted(result.failures.size(), "case")));
    return;
  }
  // The most important mutants come last, so that they stay on the screen.
  std::vector<adequacy::MutantResult> mutants = result.mutants;
  std::ranges::stable_sort(mutants, {}, [](const adequacy::MutantResult& mutant) {
    return std::pair(mutant.is_survivor(), mutant.status == adequacy::MutantStatus::kUnchecked);
  });
  const bool has_several_ecus =
      !mutants.empty() && result.mutants.front().component != result.mutants.back().component;
  for (const adequacy::MutantResult& mutant : mutants) print_mutant(terminal, mutant, has_several_ecus);
  for (const std::string& id : result.stale_acceptances) {
    print_entry(terminal, Colour::kYellow, "note", id,
                {"this accepted mutant no longer exists in the code; delete its file in the ledger's folder "
                 "survivors/"});
  }
  terminal.print(fmt::format("\n{} against {}: {} killed, {} hung, {} survived, {} accepted ({:.2f} s)\n",
                             counted(result.mutants.size(), "mutant"), counted(result.case_count, "case"),
                             result.count(adequacy::MutantStatus::kKilled),
                             result.count(adequacy::MutantStatus::kHung), result.survivor_count(),
                             result.accepted_count(), result.wall_seconds));
  if (result.survivor_count() != 0) {
    terminal.print(fmt::format("survivors: {} changed a trace, {} changed no trace, {} not reached\n",
                               result.count(adequacy::MutantStatus::kUnchecked),
                               result.count(adequacy::MutantStatus::kNoEffect),
                               result.count(adequacy::MutantStatus::kNotReached)));
  }
  if (result.unplanted_count != 0)
    terminal.print(fmt::format("{} more could not be inserted\n", result.unplanted_count));
  const auto shown = [](std::optional<double> share) { return share ? percent(*share) : "-"; };
  terminal.print(fmt::format("score: {} ({} of the mutants that change a trace){}\n", shown(result.score()),
                             shown(result.score_of_trace_changes()),
                             terminal.paint(Colour::kYellow, describe_left_out(result))));
  if (least_score && !result.reaches(least_score))
    terminal.print(terminal.paint(Colour::kRed, "below --min-score") + " of " + percent(*least_score) + "\n");
}

void print_text(Terminal& terminal, const adequacy::SearchResult& result) {
  if (result.undecided_runs != 0) {
    print_entry(terminal, Colour::kYellow, "note",
                counted(result.undecided_runs, "run") + " neither passed nor failed; the first reason was:",
                {result.undecided_reason});
  }
  const std::string effort =
      fmt::format("{} ({}, seed {}, {:.2f} s{})", counted(result.runs, "run"), result.strategy, result.seed,
                  result.wall_seconds,
                  result.fork_reason.empty() ? "" : "; each run in its own process: " + result.fork_reason);
  if (result.find) {
    print_entry(terminal, Colour::kRed, "found",
                fmt::format("a counterexample after {}, and simplified it in {} more", effort,
                            result.find->shrinking_runs),
                {describe_inputs(result, result.find->inputs)});
    return;
  }
  for (const adequacy::SearchResult::Closest& closest : result.closest) {
    print_entry(terminal, Colour::kDim, fmt::format("evals[{}]", closest.eval),
                fmt::format("smallest margin {:.6g} {}", closest.margin, closest.unit),
                {describe_inputs(result, closest.inputs)});
  }
  terminal.print(fmt::format("\n{} in {}\n{}\n",
                             result.has_no_problem() ? "no violation found" : "no run gave a verdict",
                             one_line(effort), "This is not a proof: inputs that were not tested may fail."));
}

void print_text(Terminal& terminal, const adequacy::ShardLabel& label) {
  terminal.print(fmt::format("shard {}/{} only{}: pass the --json output of all {} shards to sils merge\n",
                             label.shard.index, label.shard.count,
                             label.command == "verify" ? ", so not verified" : "", label.shard.count));
}

}  // namespace sils::cli
