#include "harness/assurance/gate/changes.hpp"

#include <algorithm>
#include <charconv>
#include <fstream>

#include <boost/algorithm/string/split.hpp>
#include <fmt/format.h>

#include "bus/base/input_error.hpp"
#include "bus/base/percent_coding.hpp"
#include "bus/trace/decoded_trace.hpp"
#include "harness/project/cases/canonical.hpp"

namespace sils::assurance {
namespace {

class TraceSource final : private trace::TraceSink {
 public:
  TraceSource(const std::filesystem::path& file, TraceChanges& changes) : trace_(file) {
    for (const Signal& signal : trace_.header().signals) changes.signals.push_back({signal.name, {}});
  }

  bool read(TraceChanges& changes) {
    changes_ = &changes;
    return read_part_();
  }

 private:
  void add_marker(const Marker& /*marker*/) override {}
  /// A decoded trace lists all signals in its first block, and holds every block.
  void add_samples(const SampleBlock& samples) override {
    for (const SignalId id : samples.changed.value_or(std::span<const SignalId>())) {
      changes_->signals[id].changes.push_back(
          {.tick = samples.first, .value = to_number(samples.values[id], trace_.header().signals[id].type)});
    }
    changes_->last_tick = samples.end() - 1;
  }

  trace::DecodedTrace trace_;
  std::function<bool()> read_part_ = trace_.start_reading(*this);
  TraceChanges* changes_ = nullptr;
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

/// The file has a row for each tick at which a value changes, and one for the last tick. No cell is quoted.
class CsvSource {
 public:
  CsvSource(const std::filesystem::path& file, TraceChanges& changes)
      : lines_(file), where_{display_path(file), 0, ""} {
    constexpr std::string_view kNameMark = "signal ";
    if (!read_row()) where_.fail("cannot read this file");
    for (const std::string& name : std::span(cells_).subspan(1))
      changes.signals.push_back({percent_decoded(name.substr(std::min(name.size(), kNameMark.size()))), {}});
  }

  bool read(TraceChanges& changes) {
    constexpr std::size_t kCellsInPart = std::size_t{1} << 16U;
    for (std::size_t cells = 0; cells < kCellsInPart; cells += cells_.size()) {
      if (!read_row()) return false;
      if (cells_.size() > changes.signals.size() + 1) where_.fail("this row has more cells than the header");
      changes.last_tick =
          static_cast<Tick>(std::clamp<Number>(parse_number(cells_.front(), where_), 0, kLongestTimeNs));
      for (std::size_t column = 1; column < cells_.size(); ++column) {
        if (cells_[column].empty()) continue;
        changes.signals[column - 1].changes.push_back(
            {.tick = changes.last_tick, .value = parse_number(cells_[column], where_)});
      }
    }
    return true;
  }

 private:
  bool read_row() {
    if (!std::getline(lines_, line_)) return false;
    ++where_.line;
    std::erase(line_, '\r');
    boost::algorithm::split(cells_, line_, [](char letter) { return letter == ','; });
    return true;
  }

  std::ifstream lines_;
  Origin where_;
  std::string line_;
  std::vector<std::string> cells_;
};

bool is_csv(const std::filesystem::path& file) { return file.extension() == ".csv"; }

}  // namespace

TraceChanges TraceChanges::open(const std::filesystem::path& file) {
  if (!is_csv(file)) return open_trace(file);
  TraceChanges changes;
  changes.source = std::bind_front(&CsvSource::read, std::make_shared<CsvSource>(file, changes));
  return changes;
}

TraceChanges TraceChanges::open_trace(const std::filesystem::path& file) {
  TraceChanges changes;
  changes.source = std::bind_front(&TraceSource::read, std::make_shared<TraceSource>(file, changes));
  return changes;
}

void TraceChanges::forget_before(Tick tick) {
  for (Series& series : signals) {
    const auto next = std::ranges::upper_bound(series.changes, tick, {}, &Change::tick);
    if (next == series.changes.begin()) continue;
    // A new list returns the memory of a signal that was busy only for a while.
    if (next - 1 != series.changes.begin()) series.changes = std::vector(next - 1, series.changes.end());
  }
}

Tick TraceChanges::skip_to_end() {
  for (; source; forget_before(last_tick)) read_more();
  return last_tick;
}

std::string hash_of_changes_file(const std::filesystem::path& file) {
  return project::sha256_of_pieces([&](const auto& add) {
    if (!is_csv(file)) return os::read_in_pieces(file, add);
    bool is_start = true;
    os::read_in_pieces(file, [&](std::string_view piece) {
      // Git may have converted the line ends, and an editor may have added a byte order mark.
      std::string text(
          piece.substr(std::exchange(is_start, false) && piece.starts_with("\xEF\xBB\xBF") ? 3 : 0));
      std::erase(text, '\r');
      add(text);
    });
  });
}

}  // namespace sils::assurance
