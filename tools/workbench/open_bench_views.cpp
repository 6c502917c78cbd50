// These commands of an open bench give the panels what they show.
#include <fmt/format.h>

#include "harness/run/plot/frame_log.hpp"
#include "harness/run/session/calibration_view.hpp"
#include "tools/report/json_parts.hpp"
#include "tools/workbench/bench_description.hpp"
#include "tools/workbench/command_fields.hpp"
#include "tools/workbench/open_bench.hpp"

namespace sils::workbench {
namespace {

constexpr Tick kMostColumns = 4096;
constexpr int kShownDigits = 7;

Number rounded(Number value, const Signal& signal) {
  return is_float(signal.type) ? std::strtod(fmt::format("{:.{}g}", value, kShownDigits).c_str(), nullptr)
                               : value;
}

}  // namespace

Json OpenBench::plot(const JsonNode& command) {
  allow_fields(command, {"names", "from", "to", "columns"});
  const Tick from = tick_at(command.at("from"));
  const Tick to = std::max(from, tick_at(command.at("to")));
  const Tick columns = command.at("columns").integer(1, kMostColumns);
  Json plots = Json::array();
  for (const JsonNode& name : command.at("names").items()) {
    const SignalId id = session_.resolve(name.string(), true);
    const auto baseline = baseline_.find(name.string());
    plots.push_back({{"signal", signal_json(session_.scope().signal(id))},
                     {"run", run::outline_json(session_.recording().series(id)->decimate(from, to, columns),
                                               session_.target().time)},
                     {"reference", references().columns_json(id, from, to, columns)},
                     {"baseline", baseline != baseline_.end()
                                      ? run::outline_json(baseline->second.decimate(from, to, columns),
                                                          session_.target().time)
                                      : Json()}});
  }
  return plots;
}

Tick OpenBench::shown_tick(Tick asked) const {
  const run::Session::Position position = session_.position();
  const bool is_ahead = asked == position.tick ? !position.is_sampled : asked == session_.recording().size();
  return is_ahead && asked != 0 ? asked - 1 : asked;
}

Json OpenBench::sample(const JsonNode& command) {
  allow_fields(command, {"names", "time"});
  // Before its tick has run, the present time has the values of the last sample, and the writes since then.
  const Tick asked = tick_at(command.at("time"));
  const bool is_present = asked == session_.position().tick;
  const Tick tick = shown_tick(asked);
  std::vector<SignalId> ids;
  for (const JsonNode& name : command.at("names").items())
    ids.push_back(session_.resolve(name.string(), true));
  const std::vector<run::Session::Marked> present =
      is_present ? session_.read_signals() : std::vector<run::Session::Marked>();
  Json texts = Json::array();
  for (const JsonNode& name : command.at("names").items()) {
    const SignalId id = ids[texts.size()];
    const Signal& signal = session_.scope().signal(id);
    const auto text = [&](const run::Series& series) {
      return tick < series.size() ? signal.describe(rounded(series.at(tick), signal)) : "";
    };
    const auto baseline = baseline_.find(name.string());
    texts.push_back(
        {{"run", is_present ? signal.describe(rounded(to_number(present[id].value, signal.type), signal))
                            : text(*session_.recording().series(id))},
         {"baseline", baseline != baseline_.end() ? text(baseline->second) : ""}});
    texts.back().update(references().sample_json(id, tick));
  }
  return texts;
}

Json OpenBench::members(const JsonNode& command) {
  allow_fields(command, {"name", "filter"});
  const run::Inspected parent =
      run::inspect(session_, command.string_at("name"),
                   {.depth = 1, .filter = command.string_at("filter"), .memory = &filter_memory_});
  Json members = Json::array();
  for (const run::Inspected& member : parent.members) {
    members.push_back({{"name", member.name},
                       {"label", member.label},
                       {"type", member.type},
                       {"text", member.text(kShownDigits)},
                       {"value", member.value ? format_number(*member.value) : ""},
                       {"is_number", member.shape == run::Inspected::Shape::kNumber},
                       {"can_be_set", member.can_be_set},
                       {"is_table", member.is_table},
                       {"has_members", member.member_count != 0}});
  }
  return {{"members", members}, {"more", parent.member_count - parent.members.size()}};
}

Json OpenBench::frames(const JsonNode& command) {
  constexpr std::int64_t kUsualFrames = 100;
  constexpr std::int64_t kMostFrames = 1000;
  allow_fields(command, {"filter", "skip", "count"});
  const auto number_at = [&](std::string_view key, std::int64_t usual, std::int64_t most) {
    const JsonNode* given = command.find(key);
    return static_cast<std::size_t>(given != nullptr ? given->integer(0, most) : usual);
  };
  const run::Session::Position position = session_.position();
  Json frames = Json::array();
  for (const run::LoggedFrame& frame : run::latest_frames(
           session_.recording(), session_.target(),
           {position.tick - (position.is_sampled ? 0 : 1), command.string_at("filter"),
            number_at("skip", 0, kLongestTimeNs), number_at("count", kUsualFrames, kMostFrames)})) {
    frames.push_back({{"time", frame.seconds},
                      {"id", frame.id},
                      {"message", frame.message},
                      {"data", frame.data},
                      {"signals", frame.signals},
                      {"is_disturbed", frame.is_disturbed}});
  }
  return frames;
}

Json OpenBench::table(const JsonNode& command) {
  allow_fields(command, {"name"});
  const run::TableView view = run::view_table(session_, command.at("name").string());
  const auto row_json = [](const run::TableView::Cell& head, const std::vector<run::TableView::Cell>& cells) {
    Json row = Json::array({{{"text", head.text}, {"name", head.name}}});
    for (const run::TableView::Cell& cell : cells) row.push_back({{"text", cell.text}, {"name", cell.name}});
    return row;
  };
  Json rows = Json::array({row_json({}, view.columns)});
  for (const run::TableView::Row& row : view.rows) rows.push_back(row_json(row.head, row.cells));
  return {{"caption", view.caption}, {"rows", rows}};
}

}  // namespace sils::workbench
