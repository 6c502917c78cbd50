#include "tools/cli/text/comparison_text.hpp"

#include <algorithm>
#include <span>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "bus/base/text.hpp"

namespace sils::cli {
namespace {

using assurance::ComparedSignal;
using assurance::Continuation;
using assurance::Difference;
using assurance::RecordingComparison;

constexpr std::array kFileLetters = {'A', 'B'};

std::string recorded_time(std::int64_t time_ns) { return format_number(seconds_from_ns(time_ns)) + " s"; }

std::string first_names(const std::vector<std::string>& names) {
  const std::size_t shown = std::min<std::size_t>(names.size(), 8);
  return fmt::format("{}{}", fmt::join(std::span(names).first(shown), ", "),
                     shown < names.size() ? fmt::format(" and {} more", names.size() - shown) : "");
}

std::string sampling_advice(const ComparedSignal& signal, const Difference& difference) {
  if (!difference.lacking) return "";
  const bool is_advised =
      signal.continuations.at(1 - *difference.lacking).gap != Continuation::Gap::kUnknown &&
      signal.continuations.at(*difference.lacking).gap != Continuation::Gap::kUnknown;
  const char letter = kFileLetters.at(*difference.lacking);
  return fmt::format("  {} has no sample at this time, so its value is that of the sample before.\n",
                     letter) +
         (is_advised
              ? fmt::format("  To compare only where {0} has samples, add --at-samples-of {0}.\n", letter)
              : "");
}

std::string describe_value_difference(const RecordingComparison& found, const Difference& difference) {
  const ComparedSignal& signal = found.signals.at(difference.compared.value_or(0));
  std::string text = fmt::format("at {}, {} differs\n", recorded_time(difference.time_ns), difference.signal);
  for (const std::size_t side : {0U, 1U}) {
    text += fmt::format("  {}  {}  in {}\n", kFileLetters.at(side),
                        signal.declared.at(side).describe(difference.values.at(side).value_or(0)),
                        found.files.at(side));
  }
  text += "  The tolerance is " + format_number(signal.tolerance);
  if (signal.relative_tolerance != 0)
    text += fmt::format(" + {} × |A|", format_number(signal.relative_tolerance));
  return text + ".\n" + sampling_advice(signal, difference);
}

std::string describe_first_difference(const RecordingComparison& found, const Difference& difference) {
  if (difference.kind == Difference::Kind::kValue) return describe_value_difference(found, difference);
  const std::size_t side = difference.lacking.value_or(0);
  const std::string& file = found.files.at(side);
  if (difference.kind == Difference::Kind::kMissing) {
    return fmt::format(
        "{} has no samples of {}\n  Name the reference first, or choose the signals with "
        "--signal NAME or --ignore NAME.\n",
        file, side == 1 ? first_names(found.only_in_a) : difference.signal);
  }
  const bool is_start = difference.kind == Difference::Kind::kStart;
  std::int64_t other_ns = found.ends_ns.at(1 - side);
  if (difference.compared) {
    const Continuation& other = found.signals.at(*difference.compared).continuations.at(1 - side);
    other_ns = is_start ? other.begin_ns : other.end_ns;
  }
  return fmt::format("{} {} at {} in {}, but at {} in {}\n  To compare only the shared time, add {} {}.\n",
                     difference.signal.empty() ? "the recording" : difference.signal,
                     is_start ? "starts" : "ends", recorded_time(difference.time_ns), file,
                     recorded_time(other_ns), found.files.at(1 - side), is_start ? "--from" : "--to",
                     format_number(seconds_from_ns(difference.time_ns)));
}

std::string describe_agreement(const RecordingComparison& found) {
  const std::size_t count = found.signals.size();
  std::string text = fmt::format("{} signal{} from {} to {}\n", count, count == 1 ? "" : "s",
                                 recorded_time(found.from_ns), recorded_time(found.to_ns));
  const auto add_line = [&](const std::string& title, const auto& applies) {
    std::vector<std::string> names;
    for (const ComparedSignal& signal : found.signals) {
      if (applies(signal)) names.push_back(signal.declared[0].name);
    }
    if (!names.empty()) text += fmt::format("  {}: {}\n", title, first_names(names));
  };
  add_line("With a tolerance",
           [](const ComparedSignal& signal) { return signal.tolerance + signal.relative_tolerance != 0; });
  for (const std::size_t side : {0U, 1U}) {
    add_line("Compared at the sample times of " + found.files.at(side), [&](const ComparedSignal& signal) {
      return signal.continuations.at(side).gap != Continuation::Gap::kHeld;
    });
  }
  return text;
}

}  // namespace

std::string describe_comparison(const RecordingComparison& found) {
  std::string text =
      found.difference ? describe_first_difference(found, *found.difference) : describe_agreement(found);
  if (!found.only_in_b.empty())
    text += fmt::format("  Only in {}, and not compared: {}\n", found.files[1], first_names(found.only_in_b));
  return text;
}

void print_text(Terminal& terminal, const RecordingComparison& found) {
  terminal.print((found.difference ? terminal.paint(Colour::kRed, "DIFFERENT")
                                   : terminal.paint(Colour::kGreen, "EQUAL")) +
                 "  " + printable(describe_comparison(found)));
}

}  // namespace sils::cli
