#include "harness/project/cases/import/sheet_case.hpp"

#include <algorithm>
#include <set>

#include <boost/algorithm/string/predicate.hpp>
#include <fmt/format.h>

#include "bus/base/csv_table.hpp"
#include "bus/os/paths.hpp"
#include "bus/signal/signal_json.hpp"
#include "harness/project/cases/import/column_roles.hpp"
#include "harness/project/requirements/import/fields.hpp"

namespace sils::project {
namespace {

namespace fs = std::filesystem;

class SheetDrafter {
 public:
  SheetDrafter(std::unique_ptr<SeriesFile> series, RigScope& rig, const CaseImportOptions& options)
      : series_(std::move(series)),
        rig_(&rig),
        options_(&options),
        roles_(find_column_roles(*series_, rig, options.columns)) {}

  [[nodiscard]] bool has_signals() const {
    return std::ranges::any_of(roles_, [](const ColumnRole& role) { return role.signal.has_value(); });
  }

  /// The columns are chosen by name, as the case will choose them.
  [[nodiscard]] SeriesSource select() const {
    std::vector<ColumnChoice> choices;
    for (const ColumnRole& role : roles_) {
      if (!role.signal) continue;
      const Origin origin{series_->shown_name(), 0, fmt::format(R"(column "{}")", role.column.name)};
      choices.push_back({.name = Given<std::string>{role.column.name, origin},
                         .signal = role.signal,
                         .may_be_empty = true});
    }
    return series_->select(std::move(choices));
  }

  void read_values(SeriesReader& reader) {
    std::vector<std::pair<ColumnRole*, std::optional<Point>>> used;
    for (ColumnRole& role : roles_) {
      if (role.signal) used.emplace_back(&role, std::nullopt);
    }
    while (const std::optional<ColumnPoint> found = reader.next()) {
      auto& [role, last] = used[found->choice];
      if (role->is_input && role->signal) {
        if (const auto refusal = refuse_value(found->point.value, *role->signal))
          reader.origin().fail(*refusal);
        follow_input(*role, last, found->point);
      } else {
        outputs_end_ns_ = std::max(outputs_end_ns_, found->point.time_ns);
      }
      last = found->point;
    }
    for (std::size_t choice = 0; choice < used.size(); ++choice) {
      const auto& [role, last] = used[choice];
      if (!last) role->drop("it has no value");
      if (last && !role->is_input && reader.empty_cells(choice) != 0)
        sparse_outputs_.push_back(role->column.name);
    }
  }

  /// `keys` says how to open the file.
  [[nodiscard]] SheetCase draft(const Json& keys) const {
    SheetCase drafted;
    Json held = Json::object();
    Json linear = Json::object();
    for (const ColumnRole& role : roles_) {
      if (!role.signal) continue;
      (role.is_input ? drafted.inputs : drafted.outputs).push_back(role.signal->name);
      if (role.is_input) (is_linear(role) ? linear : held)[role.signal->name] = role.column.name;
      if (!role.is_input) drafted.evals.push_back(eval_for(role.signal->name, role.column, keys));
    }
    // A VECTORS step has one kind of interpolation, so PLAY steps start the other columns.
    const bool holds = !held.empty();
    if (holds) {
      for (const auto& [signal, column] : linear.items()) {
        drafted.steps.push_back(
            with_keys({{"type", "PLAY"}, {"signal", signal}}, keys, {{"column", column}}));
      }
    }
    if (!drafted.inputs.empty()) {
      drafted.steps.push_back(
          with_keys({{"type", "VECTORS"}}, keys,
                    {{"inputs", holds ? held : linear}, {"interpolate", holds ? "hold" : "linear"}}));
    }
    const TimeBase time = rig_->target().time;
    const auto ticks_to = [&](std::int64_t time_ns) { return (time_ns + time.step_ns - 1) / time.step_ns; };
    const Tick rest =
        ticks_to(std::max(outputs_end_ns_, linear_end_ns_)) - ticks_to(holds ? held_end_ns_ : linear_end_ns_);
    if (rest > 0)
      drafted.steps.push_back({{"type", "WAIT_TIME"}, {"value", number_json(time.seconds(rest), true)}});
    return drafted;
  }

  void add_warnings(std::vector<ImportNote>& notes) const {
    const auto warn = [&](const std::string& cause) {
      notes.push_back({Origin{series_->shown_name(), 0, ""}.message(cause), true});
    };
    std::map<std::string, std::vector<std::string>> unused;
    for (const ColumnRole& role : roles_) {
      if (!role.signal) unused[role.reason].push_back(fmt::format(R"("{}")", role.column.name));
    }
    for (const auto& [reason, names] : unused)
      warn(fmt::format("not used: {} ({})", fmt::join(names, ", "), reason));
    if (!sparse_outputs_.empty()) {
      warn(
          fmt::format("an output is not checked in a row in which its cell is empty; if an empty cell means "
                      "\"as above\", fill in {}",
                      quoted_list(sparse_outputs_)));
    }
    if (has_step_change_ && !ramped_inputs_.empty()) {
      warn(
          fmt::format("the sheet repeats a time for a step change, so {} may be meant to ramp between rows; "
                      "the case holds each value, unless you import with --interpolate linear",
                      quoted_list({ramped_inputs_.begin(), ramped_inputs_.end()})));
    }
  }

 private:
  static Json with_keys(Json object, const Json& keys, const Json& more) {
    object.update(keys);
    object.update(more);
    return object;
  }

  void follow_input(const ColumnRole& role, const std::optional<Point>& last, const Point& point) {
    std::int64_t& end_ns = is_linear(role) ? linear_end_ns_ : held_end_ns_;
    end_ns = std::max(end_ns, point.time_ns);
    if (!last || last->value == point.value) return;
    if (last->time_ns == point.time_ns) {
      has_step_change_ = true;
    } else if (!is_linear(role) && !role.column.properties.contains("Interp")) {
      ramped_inputs_.insert(role.column.name);
    }
  }

  [[nodiscard]] bool is_linear(const ColumnRole& role) const {
    const auto stated = role.column.properties.find("Interp");
    return stated != role.column.properties.end() ? boost::algorithm::iequals(stated->second, "linear")
                                                  : options_->interpolate == "linear";
  }

  [[nodiscard]] std::optional<Number> stated_number(const SeriesColumn& column,
                                                    const std::string& label) const {
    const auto stated = column.properties.find(label);
    if (stated == column.properties.end()) return std::nullopt;
    const std::optional<Number> number = parse_decimal(stated->second, '.');
    if (!number || *number < 0) {
      Origin{series_->shown_name(), 0, ""}.fail(
          fmt::format(R"(column "{}": expected a number from 0 after "{}:", found "{:.80}")", column.name,
                      label, stated->second));
    }
    return number;
  }

  [[nodiscard]] Json eval_for(const std::string& signal, const SeriesColumn& column, const Json& keys) const {
    Json eval = with_keys({{"op", "matches"}, {"signal", signal}}, keys, {{"column", column.name}});
    const auto add = [&](const char* key, std::optional<Number> stated, std::optional<double> given) {
      if (!stated && given) stated = *given;
      if (stated) eval[key] = number_json(*stated, true);
    };
    add("tolerance", stated_number(column, "AbsTol"), options_->tolerance);
    add("relative", stated_number(column, "RelTol"), options_->relative);
    std::optional<Number> time = stated_number(column, "TimeTol");
    const auto leading = stated_number(column, "LeadingTol");
    const auto lagging = stated_number(column, "LaggingTol");
    // A time tolerance applies in both directions, so the larger one would accept too much.
    if (leading || lagging)
      time = std::min(leading.value_or(time.value_or(0)), lagging.value_or(time.value_or(0)));
    add("time_tolerance", time, options_->time_tolerance);
    return eval;
  }

  std::unique_ptr<SeriesFile> series_;
  RigScope* rig_;
  const CaseImportOptions* options_;
  std::vector<ColumnRole> roles_;
  std::vector<std::string> sparse_outputs_;
  std::set<std::string> ramped_inputs_;
  bool has_step_change_ = false;
  std::int64_t held_end_ns_ = 0;
  std::int64_t linear_end_ns_ = 0;
  std::int64_t outputs_end_ns_ = 0;
};

Json keys_to_open(const fs::path& file, const std::string& sheet, const SeriesOptions& series,
                  const CaseImportOptions& options, const Target& target) {
  const fs::path real = os::real_path(fs::absolute(file).parent_path()) / file.filename();
  Json keys = {{"file", real.lexically_relative(os::real_path(fs::absolute(options.folder))).string()}};
  if (!sheet.empty()) keys["sheet"] = sheet;
  if (series.time_column) keys["time_column"] = series.time_column->value;
  if (series.time_scale) keys["time_scale"] = number_json(series.time_scale->value, true);
  if (series.encoding.name != target.encoding.name) keys["encoding"] = series.encoding.name;
  return keys;
}

/// A case must not guess where its time is, so the draft names the column and the unit if they are not the
/// usual ones.
void name_unusual_time(const SeriesFile& file, SeriesOptions& options) {
  const std::optional<TimeAxis> axis = options.time_column ? std::nullopt : file.suggest_time_axis();
  if (!axis) return;
  const Origin origin{file.shown_name(), 0, ""};
  try {
    const std::size_t count = file.columns().size();
    if (count != 0) std::ignore = file.select({{.index = count - 1}});
  } catch (const InputError&) {
    options.time_column = {axis->heading, origin};
    if (axis->scale && !options.time_scale) options.time_scale = {*axis->scale, origin};
  }
}

}  // namespace

std::optional<SheetCase> draft_sheet(const fs::path& file, const SeriesSheet& sheet, RigScope& rig,
                                     const CaseImportOptions& options, std::vector<ImportNote>& notes) {
  SeriesOptions series = options.series;
  const std::unique_ptr<SeriesFile> first_look = sheet.open(series);
  if (!first_look) {
    notes.push_back(
        {fmt::format(
             "{}[{}]: skipped this sheet, which has no column for the time with rows of numbers below it",
             display_path(file), sheet.name),
         true});
    return std::nullopt;
  }
  name_unusual_time(*first_look, series);
  SheetDrafter drafter(sheet.open(series), rig, options);
  if (drafter.has_signals()) drafter.read_values(*drafter.select()());
  drafter.add_warnings(notes);
  if (drafter.has_signals())
    return drafter.draft(keys_to_open(file, sheet.name, series, options, rig.target()));
  notes.push_back(
      {first_look->shown_name() +
           ": no case is drafted, because no column is used; name a column's signal with --map SIGNAL=COLUMN",
       true});
  return std::nullopt;
}

}  // namespace sils::project
