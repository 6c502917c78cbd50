#include "tools/cli/text/throughput_text.hpp"

#include <cmath>

#include <fmt/format.h>

#include "tools/cli/text/text_layout.hpp"

namespace sils::cli {
namespace {

using run::Throughput;

/// More than three digits would only show noise.
std::string rate_text(double rate) {
  if (rate < 1000) return fmt::format("{:.3g}", rate);
  const double unit = std::pow(10, std::floor(std::log10(rate)) - 2);
  return fmt::format("{}", fmt::group_digits(std::llround(std::round(rate / unit) * unit)));
}

void print_rates(Terminal& terminal, const Throughput& found) {
  const auto row = [&](const char* name, double amount) {
    const Throughput::Spread rate = found.rate_of(amount);
    return std::vector<std::string>{name, rate_text(rate.median), rate_text(rate.min), rate_text(rate.max)};
  };
  print_table(terminal, {{"by the wall clock", "median", "slowest", "fastest"},
                         row("real-time factor", found.simulated_seconds),
                         row("ticks per second", static_cast<double>(found.ticks)),
                         row("cases per second", static_cast<double>(found.cases))});
}

void print_shares(Terminal& terminal, const Throughput& found) {
  std::vector<std::vector<std::string>> rows = {{"component", "part", "CPU time"}};
  const auto add = [&](const std::string& name, const std::string& part, double share) {
    rows.push_back({name, part, fmt::format("{:7.1f}%", 100 * std::max(share, 0.0))});
  };
  for (const Throughput::Component& component : found.components) {
    add(component.name, "all", component.share);
    for (const Throughput::Task& task : component.tasks) add("", task.name, task.share);
  }
  add("sils", "all", found.ports_share() + found.recording_share + found.judging_share);
  add("", "ports: copying and converting", found.ports_share());
  add("", "recording, steps and buses", found.recording_share);
  add("", "judging, and starting each case", found.judging_share);
  print_table(terminal, std::move(rows));
}

}  // namespace

void print_text(Terminal& terminal, const Throughput& found) {
  if (!found.left_out.empty()) {
    terminal.print(
        fmt::format("\nnot measured: {} did not run to the end\n", counted(found.left_out.size(), "case")));
  }
  if (found.cases == 0) return;
  terminal.print(fmt::format(
      "{} with {} ticks and {} s of simulated time, in one job, {}\n{} in a shared process, {} in forks\n\n",
      counted(found.cases, "case"), fmt::group_digits(found.ticks), format_number(found.simulated_seconds),
      counted(found.wall_seconds.size(), "repeat"), found.restored_cases,
      found.cases - found.restored_cases));
  print_rates(terminal, found);
  terminal.print("\n");
  print_shares(terminal, found);
}

}  // namespace sils::cli
