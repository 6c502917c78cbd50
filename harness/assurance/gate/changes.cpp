#include "harness/assurance/gate/changes.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include <fmt/format.h>

#include "bus/base/csv_table.hpp"
#include "bus/base/input_error.hpp"
#include "bus/base/percent_coding.hpp"
#include "bus/base/text.hpp"
#include "bus/os/text_files.hpp"
#include "bus/trace/decoded_trace.hpp"

namespace sils::assurance {
namespace {

using Change = TraceChanges::Change;
using Series = TraceChanges::Series;

/// This prefix prevents a spreadsheet from treating a name as a formula.
constexpr std::string_view kNameMark = "signal ";
/// The hash of a stored baseline covers its text, so this set must not change.
constexpr std::string_view kEncodedInNames = "% \",";

class ChangeCollector final : public trace::TraceSink {
 public:
  ChangeCollector(TraceChanges& changes, const std::vector<Signal>& signals)
      : changes_(&changes), signals_(&signals), latest_(signals.size()) {}

  void add_marker(const Marker& /*marker*/) override {}
  void add_samples(const SampleBlock& samples) override {
    for (Tick tick = samples.first; tick < samples.end(); ++tick) {
      for (std::size_t id = 0; id < samples.width; ++id) {
        const Value value = samples.row(tick)[id];
        if (std::exchange(latest_[id], value) != value || tick == 0)
          changes_->signals[id].changes.push_back({tick, to_number(value, (*signals_)[id].type)});
      }
      changes_->last_tick = tick;
    }
  }

 private:
  TraceChanges* changes_;
  const std::vector<Signal>* signals_;
  std::vector<Value> latest_;
};

/// Reads what `format_number` wrote: an integer exactly, and any other number as a double.
Number parse_number(std::string_view text, const Origin& where) {
  const auto parse = [&](auto number) {
    if (std::from_chars(text.begin(), text.end(), number) != std::from_chars_result{text.end(), std::errc()})
      where.fail(fmt::format("\"{}\" is not a number", text));
    return static_cast<Number>(number);
  };
  return text.find_first_not_of("-0123456789") == std::string_view::npos ? parse(Number()) : parse(0.0);
}

bool is_close(Number one, Number other, double tolerance) {
  if (one == other || (std::isnan(one) && std::isnan(other))) return true;
  // A difference that equals the tolerance in decimal notation is allowed, despite binary rounding.
  const Number slack = std::min(std::fabs(one), std::fabs(other)) * 1e-15L;
  return tolerance > 0 && std::fabs(one - other) <= tolerance + slack;
}

Tick last_tick_of(const std::vector<Change>& changes, std::size_t index, Tick end) {
  return index + 1 < changes.size() ? changes[index + 1].tick - 1 : end;
}

/// Returns the first tick of `one` for which `other` has no value within the tolerances.
Tick first_unmatched(const std::vector<Change>& one, Tick end, const std::vector<Change>& other,
                     Tick other_end, double tolerance, Tick leeway) {
  std::size_t first = 0;
  for (std::size_t index = 0; index < one.size(); ++index) {
    const Tick last = last_tick_of(one, index, end);
    Tick open = one[index].tick;
    while (first < other.size() && last_tick_of(other, first, other_end) + leeway < open) ++first;
    for (std::size_t next = first; open <= last && next < other.size() && other[next].tick - leeway <= open;
         ++next) {
      if (is_close(one[index].value, other[next].value, tolerance))
        open = std::max(open, last_tick_of(other, next, other_end) + leeway + 1);
    }
    if (open <= last) return open;
  }
  return kNever;
}

std::optional<Number> value_at(const Series& series, Tick tick, Tick end) {
  const auto next = std::ranges::upper_bound(series.changes, tick, {}, &Change::tick);
  return tick > end || next == series.changes.begin() ? std::nullopt : std::optional(std::prev(next)->value);
}

}  // namespace

TraceChanges TraceChanges::of_trace(const std::filesystem::path& trace, std::vector<Signal>& declarations) {
  const trace::DecodedTrace decoded(trace);
  declarations.assign(decoded.header().signals.begin(), decoded.header().signals.end());
  TraceChanges changes;
  for (const Signal& signal : declarations) changes.signals.push_back({signal.name, {}});
  ChangeCollector collector(changes, declarations);
  static_cast<void>(decoded.read_into(collector));
  return changes;
}

TraceChanges TraceChanges::of_csv(const std::filesystem::path& file) {
  Origin where{display_path(file), 0, ""};
  const std::string text = os::read_text_file(file, where.file);
  TraceChanges changes;
  for_each_csv_row(text, where.file, ',', [&](const CsvRow& row) {
    const std::vector<std::string>& cells = row.cells;
    const bool is_header = std::exchange(where.line, row.line) == 0;
    if (is_header) {
      for (const std::string& name : std::span(cells).subspan(1)) {
        changes.signals.push_back(
            {percent_decoded(name.substr(std::min(name.size(), kNameMark.size()))), {}});
      }
      return;
    }
    if (cells.size() > changes.signals.size() + 1) where.fail("this row has more cells than the header");
    changes.last_tick =
        static_cast<Tick>(std::clamp<Number>(parse_number(cells.front(), where), 0, kLongestTimeNs));
    for (std::size_t column = 1; column < cells.size(); ++column) {
      if (!cells[column].empty()) {
        changes.signals[column - 1].changes.push_back(
            {changes.last_tick, parse_number(cells[column], where)});
      }
    }
  });
  return changes;
}

std::string TraceChanges::csv() const {
  std::string text = "tick";
  for (const Series& series : signals)
    text += fmt::format(",{}{}", kNameMark, percent_encoded(series.name, kEncodedInNames));
  std::vector<std::size_t> next(signals.size());
  for (Tick tick = 0, following = 0; tick <= last_tick; tick = std::max(following, tick + 1)) {
    following = last_tick;
    text += "\n" + std::to_string(tick);
    for (std::size_t id = 0; id < signals.size(); ++id) {
      const std::vector<Change>& changes = signals[id].changes;
      text += ',';
      if (next[id] < changes.size() && changes[next[id]].tick == tick)
        text += format_number(changes[next[id]++].value);
      if (next[id] < changes.size()) following = std::min(following, changes[next[id]].tick);
    }
    text.erase(text.find_last_not_of(',') + 1);
  }
  return text + "\n";
}

std::optional<Deviation> first_deviation(const TraceChanges& baseline, const TraceChanges& run,
                                         const Tolerances& tolerances) {
  std::map<std::string_view, const Series*> in_run;
  for (const Series& series : run.signals) in_run.emplace(series.name, &series);
  Deviation first{kNever, "", {}, {}};
  if (std::abs(baseline.last_tick - run.last_tick) > tolerances.ticks)
    first.tick = std::min(baseline.last_tick, run.last_tick) + tolerances.ticks + 1;
  for (const Series& old : baseline.signals) {
    const auto found = in_run.find(old.name);
    if (found == in_run.end()) return Deviation{0, old.name, value_at(old, 0, 0), {}};
    const Series& now = *found->second;
    const auto given = tolerances.values.find(old.name);
    const double tolerance = given != tolerances.values.end() ? given->second : 0;
    const Tick tick = std::min(first_unmatched(old.changes, baseline.last_tick, now.changes, run.last_tick,
                                               tolerance, tolerances.ticks),
                               first_unmatched(now.changes, run.last_tick, old.changes, baseline.last_tick,
                                               tolerance, tolerances.ticks));
    if (tick < first.tick)
      first = {tick, old.name, value_at(old, tick, baseline.last_tick), value_at(now, tick, run.last_tick)};
  }
  return first.tick != kNever ? std::optional(first) : std::nullopt;
}

}  // namespace sils::assurance
