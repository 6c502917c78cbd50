#include "harness/assurance/compare/recording.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include <fmt/format.h>

#include "bus/mdf/mdf_file.hpp"
#include "bus/os/random_access_file.hpp"
#include "bus/trace/decoded_trace.hpp"
#include "bus/trace/trace_records.hpp"
#include "harness/assurance/gate/changes.hpp"
#include "harness/project/workbook/file_format.hpp"

namespace sils::assurance {
namespace {

class TraceRecording final : public Recording {
 public:
  explicit TraceRecording(std::filesystem::path file) : file_(std::move(file)) {
    const trace::DecodedTrace decoded(file_);
    signals_.assign(decoded.header().signals.begin(), decoded.header().signals.end());
    step_ns_ = decoded.header().time.step_ns;
  }

  [[nodiscard]] std::string shown_name() const override { return display_path(file_); }
  [[nodiscard]] const std::vector<Signal>& signals() const override { return signals_; }

  Timing read_timing(std::vector<Choice> choices) override {
    choices_ = std::move(choices);
    const Tick last = TraceChanges::open_trace(file_).skip_to_end();
    if (last < 0) Origin{shown_name(), 0, ""}.fail("the trace has no samples");
    const Sampling each{last + 1, 0, last * step_ns_, step_ns_, step_ns_};
    Timing found{std::vector(choices_.size(), each), each.last_ns};
    for (std::size_t choice = 0; choice < choices_.size(); ++choice)
      found.samplings[choice].is_whole = !is_float(signals_[choices_[choice].signal].type);
    return found;
  }

  [[nodiscard]] Feed read(std::vector<bool> needs_each_sample) const override {
    const auto trace = std::make_shared<TraceChanges>(TraceChanges::open_trace(file_));
    return [this, trace, needs_each_sample = std::move(needs_each_sample)](const Take& take) {
      const Tick from = trace->last_tick + 1;
      trace->read_more();
      for (std::size_t choice = 0; choice < choices_.size(); ++choice) {
        const std::vector<TraceChanges::Change>& changes = trace->signals.at(choices_[choice].signal).changes;
        for (std::size_t index = 0; index < changes.size(); ++index) {
          Tick last = index + 1 < changes.size() ? changes[index + 1].tick - 1 : trace->last_tick;
          if (!needs_each_sample[choice]) last = changes[index].tick;
          for (Tick tick = std::max(from, changes[index].tick); tick <= last; ++tick)
            take(choice, {tick * step_ns_, changes[index].value});
        }
      }
      trace->forget_before(trace->last_tick);
      return trace->source ? trace->last_tick * step_ns_ : kNever;
    };
  }

 private:
  std::filesystem::path file_;
  std::vector<Signal> signals_;
  std::int64_t step_ns_ = 0;
  std::vector<Choice> choices_;
};

class SeriesRecording : public Recording {
 public:
  SeriesRecording(const std::filesystem::path& file, const project::SeriesOptions& options)
      : file_(project::open_series(file, options)) {
    std::map<std::string, int> counts;
    for (const project::SeriesColumn& column : file_->columns()) {
      const int count = ++counts[column.name];
      signals_.push_back(
          {.name = count == 1 ? column.name : fmt::format("{}@{}", column.name, count), .unit = column.unit});
    }
  }

  [[nodiscard]] std::string shown_name() const override { return file_->shown_name(); }
  [[nodiscard]] const std::vector<Signal>& signals() const override { return signals_; }

  Timing read_timing(std::vector<Choice> choices) override {
    std::vector<project::ColumnChoice> columns;
    for (Choice& choice : choices) {
      add_special_numbers(choice.names);
      columns.push_back(column_for(choice.signal));
      columns.back().signal =
          Signal{.name = signals()[choice.signal].name, .enumeration = std::move(choice.names)};
    }
    source_ = file_->select(std::move(columns));
    Timing found{std::vector<Sampling>(choices.size())};
    point_counts_.assign(choices.size(), 0);
    const std::unique_ptr<project::SeriesReader> reader = source_();
    std::int64_t latest_ns = 0;
    while (const std::optional<project::ColumnPoint> next = reader->next()) {
      found.samplings[next->choice].add(next->point.time_ns);
      if (std::fabs(next->point.value - std::rint(next->point.value)) > 0)
        found.samplings[next->choice].is_whole = false;
      ++point_counts_[next->choice];
      is_in_order_ = is_in_order_ && next->point.time_ns >= std::exchange(latest_ns, next->point.time_ns);
    }
    found.end_ns = reader->end_ns();
    return found;
  }

  [[nodiscard]] Feed read(std::vector<bool> /*needs_each_sample*/) const override {
    const std::shared_ptr<project::SeriesReader> reader = source_();
    return [this, reader, left = point_counts_,
            latest_ns = std::vector<std::int64_t>(point_counts_.size())](const Take& take) mutable {
      constexpr std::size_t kPointsInPart = 1 << 16;
      for (std::size_t count = 0; count < kPointsInPart; ++count) {
        const std::optional<project::ColumnPoint> next = reader->next();
        if (!next) return kNever;
        take(next->choice, next->point);
        latest_ns[next->choice] = --left[next->choice] == 0 && !is_in_order_ ? kNever : next->point.time_ns;
      }
      // Columns with their own time columns advance at different speeds.
      return (is_in_order_ ? std::ranges::max(latest_ns) : std::ranges::min(latest_ns)) - 1;
    };
  }

 private:
  [[nodiscard]] virtual project::ColumnChoice column_for(std::size_t signal) const {
    return {.index = signal};
  }

  /// A stimulus must be finite, but a recording can have any value.
  static void add_special_numbers(std::vector<EnumEntry>& names) {
    using Limits = std::numeric_limits<Number>;
    for (const char* name : {"NaN", "nan", "NAN", "-nan"}) names.push_back({name, Limits::quiet_NaN()});
    for (const std::string name : {"inf", "Inf", "INF", "Infinity"}) {
      names.push_back({name, Limits::infinity()});
      names.push_back({"-" + name, -Limits::infinity()});
    }
  }

  std::unique_ptr<project::SeriesFile> file_;
  std::vector<Signal> signals_;
  project::SeriesSource source_;
  std::vector<std::int64_t> point_counts_;
  bool is_in_order_ = true;
};

/// An MDF file knows more about its signals than a table does.
class MdfRecording final : public SeriesRecording {
 public:
  MdfRecording(const std::filesystem::path& file, const project::SeriesOptions& options)
      : SeriesRecording(file, options), mdf_(file) {
    for (const mdf::Channel& channel : mdf_.channels()) {
      if (channel.is_master || channel.has_parts) continue;
      channels_.push_back(&channel);
      typed_signals_.push_back({.name = channel.unique_name, .type = channel.type, .unit = channel.unit});
    }
  }

  [[nodiscard]] const std::vector<Signal>& signals() const override { return typed_signals_; }
  [[nodiscard]] std::string full_name(const std::string& name) const override {
    const mdf::Channel* channel = mdf_.find(name);
    return channel != nullptr ? channel->unique_name : name;
  }
  [[nodiscard]] std::vector<EnumEntry> texts(std::size_t signal) const override {
    return mdf_.texts(*channels_[signal]);
  }
  [[nodiscard]] bool is_empty(std::size_t signal) const override { return mdf_.is_empty(*channels_[signal]); }

 private:
  [[nodiscard]] project::ColumnChoice column_for(std::size_t signal) const override {
    return {.name = project::Given<std::string>{typed_signals_[signal].name, {shown_name(), 0, ""}}};
  }

  mdf::MdfFile mdf_;
  std::vector<const mdf::Channel*> channels_;
  std::vector<Signal> typed_signals_;
};

std::string start_of_recording(const std::filesystem::path& file) {
  const os::RandomAccessFile bytes(file);
  return bytes.read(0, std::min<std::uint64_t>(bytes.size(), 8));
}

}  // namespace

void Sampling::add(std::int64_t time_ns) {
  if (count != 0 && time_ns == last_ns) return;
  if (count++ == 0) {
    first_ns = time_ns;
  } else {
    shortest_gap_ns = std::min(shortest_gap_ns, time_ns - last_ns);
    longest_gap_ns = std::max(longest_gap_ns, time_ns - last_ns);
  }
  last_ns = time_ns;
}

bool Sampling::is_cyclic() const {
  // These limits allow a cycle of 100 ms with jitter, and single lost samples.
  constexpr std::int64_t kLongestCycleNs = 110'000'000;
  return count >= 3 && mean_gap_ns() <= kLongestCycleNs && longest_gap_ns <= mean_gap_ns() * 5 / 2;
}

Recording::Format format_of_recording(const std::filesystem::path& file) {
  if (start_of_recording(file) == trace::kMagic) return Recording::Format::kTrace;
  const project::FileFormat::Kind kind = project::identify_file(file).kind;
  if (kind == project::FileFormat::Kind::kMdf) return Recording::Format::kMdf;
  return kind == project::FileFormat::Kind::kXlsx ? Recording::Format::kWorkbook : Recording::Format::kText;
}

std::unique_ptr<Recording> open_recording(const std::filesystem::path& file, project::SeriesOptions options) {
  const Recording::Format format = format_of_recording(file);
  if (format == Recording::Format::kTrace) return std::make_unique<TraceRecording>(file);
  if (format == Recording::Format::kMdf) return std::make_unique<MdfRecording>(file, options);
  // `sils export` writes this heading. A signal such as "on_time" must not be taken for a second time column.
  if (!options.time_column && start_of_recording(file).starts_with("time,"))
    options.time_column = {"time", {display_path(file), 1, ""}};
  return std::make_unique<SeriesRecording>(file, options);
}

}  // namespace sils::assurance
