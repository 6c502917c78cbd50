#include "harness/project/cases/steps/vectors_reader.hpp"

#include <algorithm>

#include <boost/algorithm/string/predicate.hpp>
#include <fmt/format.h>

#include "bus/base/first_names.hpp"
#include "harness/project/cases/steps/profile_reader.hpp"

namespace sils::project {
namespace {

struct PlayedColumns {
  std::vector<SignalId> signals;
  std::vector<ColumnChoice> choices;
};

std::string list_columns(std::vector<std::string> names) {
  constexpr std::size_t kMostListed = 8;
  for (std::string& name : names) name = fmt::format(R"("{}")", name);
  return fmt::format("{}", fmt::join(first_names(std::move(names), kMostListed), ", "));
}

PlayedColumns columns_from_inputs(const JsonNode& inputs, RigScope& rig) {
  if (inputs.members().empty()) inputs.fail("name at least one signal and its column");
  PlayedColumns played;
  for (const JsonNode& column : inputs.members()) {
    const SignalId id = rig.resolve(column.key(), column.origin());
    if (const auto refusal = rig.refuse_write(id, RigScope::Write::kSet)) column.fail(*refusal);
    played.signals.push_back(id);
    played.choices.push_back(
        {.name = Given<std::string>{column.nonempty_string(), column.origin()}, .signal = rig.signal(id)});
  }
  return played;
}

/// A variable of a component is never found, because its column could as well have expected values.
std::optional<SignalId> signal_of_column(const std::string& name, RigScope& rig, const JsonNode& step) {
  const Target& target = rig.target();
  if (target.signals.find(name) || target.buses->find(name)) return rig.resolve(name, step.origin());
  std::optional<SignalId> found;
  for (SignalId id = 0; id < target.signals.size(); ++id) {
    if (!boost::algorithm::iequals(target.signals[id].name, name)) continue;
    if (found) {
      step.fail(fmt::format(R"(the column "{}" could be "{}" or "{}"; give the step "inputs")", name,
                            target.signals[*found].name, target.signals[id].name));
    }
    found = id;
  }
  return found;
}

PlayedColumns columns_by_name(const SeriesFile& file, const JsonNode& step, RigScope& rig,
                              std::vector<std::string>& unknown) {
  const std::vector<SeriesColumn> columns = file.columns();
  const std::vector<std::string> names = names_of(columns);
  PlayedColumns played;
  for (std::size_t index = 0; index < names.size(); ++index) {
    std::optional<SignalId> id = signal_of_column(names[index], rig, step);
    const bool is_shared = !id && !columns[index].shared_name.empty();
    if (is_shared) id = signal_of_column(columns[index].shared_name, rig, step);
    if (!id) unknown.push_back(names[index]);
    if (!id || rig.refuse_write(*id, RigScope::Write::kSet)) continue;
    if (is_shared) file.reject_shared_name(columns[index]);
    // The played columns must not change when the code arrives, or the approval would not hold.
    if (!rig.is_variable(*id) && rig.rig().is_undirected[*id]) {
      step.fail(fmt::format(
          R"(without the ECU's code, "{}" could be an input or an output; give the step "inputs")",
          rig.signal(*id).name));
    }
    if (std::ranges::count(played.signals, *id) != 0) {
      step.fail(fmt::format(R"({} has several columns for "{}"; rename all but one)", file.shown_name(),
                            rig.signal(*id).name));
    }
    played.signals.push_back(*id);
    played.choices.push_back({.index = index, .signal = rig.signal(*id)});
  }
  if (played.signals.empty()) {
    step.at("file").fail(fmt::format(
        R"(no column of {} has the name of an input of rig "{}"{}; give the step "inputs", as {{"Signal": "column"}})",
        file.shown_name(), rig.rig().name,
        names.empty() ? "" : fmt::format(" (the columns are {})", list_columns(names))));
  }
  return played;
}

}  // namespace

Vectors read_vectors(const JsonNode& step, RigScope& rig, const std::filesystem::path& case_folder) {
  const bool hold = read_hold(step, true);
  const std::unique_ptr<SeriesFile> file = open_series(step, case_folder, rig.target().encoding);
  Vectors vectors{{}, {&step, {}}};
  const JsonNode* inputs = step.find("inputs");
  const PlayedColumns played = inputs != nullptr ? columns_from_inputs(*inputs, rig)
                                                 : columns_by_name(*file, step, rig, vectors.unknown.names);
  for (engine::Profile& profile : read_profiles(*file, played.choices, hold))
    vectors.plays.push_back({played.signals[vectors.plays.size()], std::move(profile)});
  return vectors;
}

std::optional<std::string> warn_of_unknown_columns(const UnknownColumns& unknown,
                                                   std::span<const JsonNode> evals, const Target& target) {
  std::vector<std::string> names = unknown.names;
  for (const JsonNode& eval : evals) {
    const std::string column = eval.is(JsonNode::Kind::kObject) ? eval.string_at("column") : "";
    // An eval can name the column with its unit.
    std::erase_if(names, [&](const std::string& name) {
      return boost::algorithm::iequals(column, name) || boost::algorithm::istarts_with(column, name + " ") ||
             boost::algorithm::istarts_with(column, name + "[");
    });
  }
  if (names.empty()) return std::nullopt;
  return unknown.step->origin().message(fmt::format(
      R"(these columns of {} name no signal, and are not played: {} (the key "inputs" chooses the columns){})",
      unknown.step->at("file").string(), list_columns(names),
      suggestion(names.front(), names_of(target.signals.all()))));
}

}  // namespace sils::project
