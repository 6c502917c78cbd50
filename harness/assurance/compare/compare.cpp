#include "harness/assurance/compare/compare.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "bus/base/csv_table.hpp"
#include "bus/base/log.hpp"
#include "bus/base/text.hpp"
#include "bus/signal/signal_json.hpp"
#include "bus/signal/unreadable_signal.hpp"
#include "bus/signal/value_text.hpp"
#include "harness/assurance/compare/comparison_plot.hpp"
#include "harness/assurance/compare/pairing.hpp"
#include "harness/assurance/gate/deviation.hpp"

namespace sils::assurance {
namespace {

using RecordingFormats = std::array<Recording::Format, 2>;

/// Returns the value of an option for one file. `applies` says which of the two files can use the option.
template <class T>
std::optional<project::Given<T>> option_for_file(const std::vector<T>& values, const std::string& option,
                                                 std::array<bool, 2> applies, std::size_t side) {
  const Origin origin{option, 0, ""};
  if (values.empty()) return std::nullopt;
  if (values.size() > 2) origin.fail("specify it once for both files, or twice for A and for B");
  if (!applies[0] && !applies[1])
    origin.fail(option == "--sheet" ? "neither file is an Excel workbook" : "neither file is a table");
  return applies[side] ? std::optional(project::Given<T>{values[side % values.size()], origin})
                       : std::nullopt;
}

project::SeriesOptions options_for_file(const CompareRequest& request, RecordingFormats formats,
                                        std::size_t side) {
  using enum Recording::Format;
  const std::array is_workbook{formats[0] == kWorkbook, formats[1] == kWorkbook};
  const std::array is_table{is_workbook[0] || formats[0] == kText, is_workbook[1] || formats[1] == kText};
  project::SeriesOptions options{
      option_for_file(request.sheets, "--sheet", is_workbook, side),
      option_for_file(request.time_columns, "--time-column", is_table, side),
      option_for_file(std::vector<Number>(request.time_scales.begin(), request.time_scales.end()),
                      "--time-scale", is_table, side),
      Encoding::as_in_format_1(kDeclareAsOption)};
  options.encoding.name = request.encoding;
  return options;
}

std::int64_t option_in_ns(double seconds, const std::string& option) {
  const std::optional<std::int64_t> time_ns = nanoseconds_from(seconds);
  if (!time_ns || *time_ns < 0) Origin{option, 0, ""}.fail("expected a number of seconds, 0 or more");
  return *time_ns;
}

bool has_same_texts(const std::vector<EnumEntry>& one, const std::vector<EnumEntry>& other) {
  return std::ranges::equal(one, other, [](const EnumEntry& left, const EnumEntry& right) {
    return left.name == right.name && (left.value == right.value || std::isnan(left.value));
  });
}

class RecordingComparer {
 public:
  explicit RecordingComparer(const CompareRequest& request)
      : request_(&request),
        formats_{format_of_recording(request.a), format_of_recording(request.b)},
        files_{open_recording(request.a, options_for_file(request, formats_, 0)),
               open_recording(request.b, options_for_file(request, formats_, 1))},
        pairing_(pair_signals(*files_[0], *files_[1], request.signals, request.ignored)) {}

  RecordingComparison run() {
    result_.files = {files_[0]->shown_name(), files_[1]->shown_name()};
    result_.only_in_a = pairing_.missing_in_b;
    result_.only_in_b = pairing_.only_in_b;
    declare_signals();
    const Tolerances tolerances = read_tolerances();
    read_timings();
    result_.from_ns = tolerances.from;
    result_.to_ns = std::min(tolerances.to, std::ranges::max(result_.ends_ns));
    if (!pairing_.missing_in_b.empty() || !pairing_.empty_in_a.empty()) {
      const bool is_b = !pairing_.missing_in_b.empty();
      result_.difference = {.kind = Difference::Kind::kMissing,
                            .signal = (is_b ? pairing_.missing_in_b : pairing_.empty_in_a).front(),
                            .lacking = is_b ? 1 : 0};
      return std::move(result_);
    }
    TraceChanges a = changes_of(0);
    TraceChanges b = changes_of(1);
    if (const std::optional<Deviation> deviation = first_deviation(a, b, tolerances)) {
      result_.difference = explain(*deviation);
    } else {
      require_samples_in_window();
    }
    if (request_->is_plotted)
      result_.lanes = plot_comparison({changes_of(0), changes_of(1)}, result_, tolerances.ticks);
    return std::move(result_);
  }

 private:
  [[nodiscard]] bool is_trace(std::size_t side) const { return formats_[side] == Recording::Format::kTrace; }

  void declare_signals() {
    for (const auto& [in_a, in_b] : pairing_.pairs) {
      ComparedSignal& signal = result_.signals.emplace_back(
          ComparedSignal{{files_[0]->signals()[in_a], files_[1]->signals()[in_b]}});
      const auto& [a, b] = signal.declared;
      signal.tolerance = (is_trace(0) ? a : b).tolerance.value_or(0);
      if (a.unit == b.unit || a.unit.empty() || b.unit.empty() || a.unit == "-" || b.unit == "-") continue;
      log_warning(printable(
          fmt::format(R"("{}" is in {} in {}, but in {} in {}; the numbers are compared as they are)", a.name,
                      a.unit, result_.files[0], b.unit, result_.files[1])));
    }
  }

  /// An amount for all signals comes first, so that the entries with names replace it.
  void read_amounts(std::vector<std::string> entries, const std::string& option,
                    double ComparedSignal::* member) {
    std::ranges::stable_partition(entries, [](const std::string& entry) { return !contains(entry, "="); });
    for (const std::string& entry : entries) {
      const std::optional<Number> for_all = parse_decimal(entry, '.');
      const auto [name, amount] =
          for_all >= 0 ? std::pair(std::string("*"), for_all.value_or(0)) : read_tolerance(entry);
      const std::vector<std::size_t> named = signals_like(*files_[0], name);
      if (named.empty()) reject_signal_name(*files_[0], name, option);
      for (std::size_t index = 0; index < pairing_.pairs.size(); ++index) {
        if (std::ranges::binary_search(named, pairing_.pairs[index][0]))
          result_.signals[index].*member = static_cast<double>(amount);
      }
    }
  }

  Tolerances read_tolerances() {
    read_amounts(request_->tolerances, "--tolerance", &ComparedSignal::tolerance);
    read_amounts(request_->relative_tolerances, "--relative", &ComparedSignal::relative_tolerance);
    Tolerances tolerances{.ticks = option_in_ns(request_->time_tolerance_seconds, "--time-tolerance"),
                          .from = option_in_ns(request_->from_seconds, "--from")};
    if (request_->to_seconds) tolerances.to = option_in_ns(*request_->to_seconds, "--to");
    if (tolerances.to < tolerances.from) throw InputError("--to must not be before --from");
    // The positions serve as names, because the two files may name a signal differently.
    for (std::size_t index = 0; index < result_.signals.size(); ++index) {
      tolerances.values[std::to_string(index)] = result_.signals[index].tolerance;
      tolerances.shares[std::to_string(index)] = result_.signals[index].relative_tolerance;
    }
    return tolerances;
  }

  /// Returns the numbers that texts stand for in both files.
  std::vector<EnumEntry> shared_names(std::size_t index) {
    auto& [a, b] = result_.signals[index].declared;
    a.enumeration = files_[0]->texts(pairing_.pairs[index][0]);
    b.enumeration = files_[1]->texts(pairing_.pairs[index][1]);
    // A text of an MDF file can stand for a range. The raw values are more exact, where they mean the same.
    if (!is_trace(0) && !is_trace(1) && has_same_texts(a.enumeration, b.enumeration)) return {};
    if (is_trace(0) && is_trace(1)) return {};
    const Signal& traced = is_trace(0) ? a : b;
    if (is_trace(0) != is_trace(1) && traced.enumeration.empty() && traced.type == Type::kBool) {
      a.enumeration.clear();
      b.enumeration.clear();
      return value_names(traced);
    }
    const bool takes_b = a.enumeration.empty() || (is_trace(1) && !b.enumeration.empty());
    (takes_b ? a : b).enumeration = (takes_b ? b : a).enumeration;
    return a.enumeration;
  }

  void read_timings() {
    std::array<std::vector<Recording::Choice>, 2> choices;
    for (std::size_t index = 0; index < pairing_.pairs.size(); ++index) {
      const std::vector<EnumEntry> names = shared_names(index);
      for (const std::size_t side : {0U, 1U}) choices[side].push_back({pairing_.pairs[index][side], names});
    }
    const std::array timings{read_timing(0, std::move(choices[0])), read_timing(1, std::move(choices[1]))};
    const auto continuations = align(timings, request_->sample_times);
    result_.ends_ns = {timings[0].end_ns, timings[1].end_ns};
    for (std::size_t index = 0; index < result_.signals.size(); ++index)
      result_.signals[index].continuations = {continuations[0][index], continuations[1][index]};
  }

  Recording::Timing read_timing(std::size_t side, std::vector<Recording::Choice> choices) {
    try {
      return files_[side]->read_timing(std::move(choices));
    } catch (const UnreadableSignal& error) {
      throw InputError(fmt::format("{}\nTo leave a signal out, add --ignore NAME.", error.what()));
    }
  }

  [[nodiscard]] TraceChanges changes_of(std::size_t side) const {
    std::vector<AlignedSignal> signals;
    signals.reserve(result_.signals.size());
    const bool is_table = formats_[side] >= Recording::Format::kWorkbook;
    for (const ComparedSignal& signal : result_.signals) {
      // A table has no types. Its 0.1 stands for the float that is nearest to 0.1.
      signals.push_back({std::to_string(signals.size()), signal.continuations[side],
                         is_table && signal.declared[1 - side].type == Type::kF32});
    }
    return aligned_changes(*files_[side], signals);
  }

  [[nodiscard]] Difference explain(const Deviation& deviation) const {
    if (deviation.signal.empty()) {
      return {.kind = Difference::Kind::kEnd,
              .time_ns = std::ranges::min(result_.ends_ns),
              .lacking = result_.ends_ns[0] < result_.ends_ns[1] ? 0 : 1};
    }
    const std::size_t index = std::stoul(deviation.signal);
    const ComparedSignal& signal = result_.signals[index];
    Difference found{Difference::Kind::kValue,
                     deviation.tick,
                     signal.declared[0].name,
                     index,
                     {deviation.in_baseline, deviation.in_run}};
    for (const std::size_t side : {0U, 1U}) {
      const Continuation& own = signal.continuations[side];
      if (found.values[side]) continue;
      const bool is_start = deviation.tick < own.begin_ns;
      return {is_start ? Difference::Kind::kStart : Difference::Kind::kEnd,
              is_start ? own.begin_ns : own.end_ns,
              found.signal,
              index,
              {},
              side};
    }
    const auto& [in_a, in_b] = signal.continuations;
    const std::size_t sparse = in_a.sampling.count < in_b.sampling.count ? 0 : 1;
    if (in_a.sampling.count != in_b.sampling.count && !has_sample_at(sparse, index, deviation.tick))
      found.lacking = sparse;
    return found;
  }

  [[nodiscard]] bool has_sample_at(std::size_t side, std::size_t index, std::int64_t time_ns) const {
    std::vector<bool> needs_each_sample(result_.signals.size());
    needs_each_sample[index] = true;
    const Recording::Feed feed = files_[side]->read(needs_each_sample);
    bool is_found = false;
    const Recording::Take take = [&](std::size_t choice, Point point) {
      is_found = is_found || (choice == index && point.time_ns == time_ns);
    };
    for (std::int64_t read_ns = -1; read_ns < time_ns;) read_ns = feed(take);
    return is_found;
  }

  /// Without this check, a window beside the samples would make any two files equal.
  void require_samples_in_window() const {
    for (const ComparedSignal& signal : result_.signals) {
      for (const Continuation& own : signal.continuations) {
        const bool is_held = own.gap == Continuation::Gap::kHeld;
        const Sampling& sampling = own.sampling;
        const std::int64_t from_ns = std::max(result_.from_ns, sampling.first_ns);
        const std::int64_t to_ns = std::min(result_.to_ns, is_held ? own.end_ns : sampling.last_ns);
        const bool has_sample = is_held || from_ns == sampling.first_ns || to_ns == sampling.last_ns ||
                                to_ns - from_ns >= sampling.longest_gap_ns;
        if (from_ns <= to_ns && has_sample) continue;
        throw InputError(printable(fmt::format(
            R"("{}" has too few samples between --from and --to; choose a longer time, or add --ignore NAME)",
            signal.declared[0].name)));
      }
    }
  }

  const CompareRequest* request_;
  RecordingFormats formats_;
  std::array<std::unique_ptr<Recording>, 2> files_;
  Pairing pairing_;
  RecordingComparison result_;
};

}  // namespace

RecordingComparison compare_recordings(const CompareRequest& request) {
  return RecordingComparer(request).run();
}

}  // namespace sils::assurance
