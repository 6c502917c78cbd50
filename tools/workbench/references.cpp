#include "tools/workbench/references.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "harness/run/plot/overlay_builder.hpp"

namespace sils::workbench {
namespace {

using ValueRange = run::Overlay::Range;

Json range_json(ValueRange range) { return range.empty() ? Json() : Json::array({range.low, range.high}); }

std::string range_text(ValueRange range) {
  if (range.empty()) return "";
  return range.low == range.high ? fmt::format("{:.7g}", range.low)
                                 : fmt::format("{:.7g} to {:.7g}", range.low, range.high);
}

}  // namespace

References::References(const std::vector<run::CheckView>& checks, const run::Recording& recording,
                       TimeBase time)
    : time_(time) {
  // Up to this number of times, a zoomed plot shows each point by itself.
  constexpr std::size_t kMostTimes = 200'000;
  for (const run::CheckView& check : checks) {
    if (check.reference == nullptr) continue;
    run::OverlayBuilder builder(check, time, kMostTimes);
    const SignalId signal = builder.signal().signal;
    if (const run::Series* series = recording.series(signal))
      builder.follow(series->size(), [series](Tick tick) { return series->at(tick); });
    overlays_.emplace(signal, builder.finish());
  }
}

Json References::columns_json(SignalId signal, Tick from, Tick to, Tick columns) const {
  Json list = Json::array();
  for (auto [entry, end] = overlays_.equal_range(signal); entry != end; ++entry) {
    for (const run::Overlay::Column& column : entry->second.decimate(from, to, columns)) {
      list.push_back({{"from", time_.seconds(column.first)},
                      {"to", time_.seconds(column.last)},
                      {"time_tolerance", time_.seconds(entry->second.time_tolerance())},
                      {"reference", range_json(column.reference)},
                      {"band", range_json(column.band)},
                      {"difference", range_json(column.difference)},
                      {"allowed", column.allowed},
                      {"departs", column.departs}});
    }
  }
  return list;
}

Json References::sample_json(SignalId signal, Tick tick) const {
  for (auto [entry, end] = overlays_.equal_range(signal); entry != end; ++entry) {
    const run::Overlay::Column* column = entry->second.at(tick);
    if (column == nullptr) continue;
    const std::string when =
        column->last < tick ? fmt::format(" at {} s", format_number(time_.seconds(column->last))) : "";
    return {{"reference", range_text(column->reference) + when},
            {"difference",
             fmt::format("{} (tolerance {:.7g}){}", range_text(column->difference), column->allowed, when)}};
  }
  return {{"reference", ""}, {"difference", ""}};
}

}  // namespace sils::workbench
