#include "harness/run/why/observed_run.hpp"

#include <fmt/format.h>

#include "bus/base/log.hpp"
#include "bus/os/activity.hpp"

namespace sils::run {
namespace {

project::Workspace workspace_to_observe(const project::Target& target) {
  project::Workspace workspace(target);
  workspace.build_to_observe();
  // The plain build has given the same warnings.
  const SilencedLog silence;
  for (std::size_t component = 0; component < target.components.size(); ++component) {
    if (workspace.has_code(component)) workspace.built_quietly(component);
  }
  return workspace;
}

std::string describe_difference(const SignalHistory::Difference& found, const project::RigScope& scope) {
  return fmt::format("{} at {} s",
                     found.signal ? scope.signal(*found.signal).name + " differs" : "the runs differ",
                     format_number(scope.target().time.seconds(found.tick)));
}

}  // namespace

ObservedRun::ObservedRun(const Session& session, const project::RigScope& names, Tick last_tick,
                         bool repeats_writes)
    : workspace_(workspace_to_observe(session.target())),
      scope_(session.same_scope(workspace_, names)),
      history_(scope_.size(), target().time) {
  const Session::Position end{last_tick, true};
  os::report_progress("running with the accesses observed");
  const WorkerEnding ending = session.replay_with(
      {&scope_, end, repeats_writes, &workspace_.plan(scope_.rig()), last_tick}, history_);
  if (!ending.events) throw InputError("the observed build did not run: " + ending.error);
  SignalHistory plain(scope_.size(), target().time);
  session.replay_with({&names, end, repeats_writes}, plain);
  if (const auto found = history_.first_difference(plain)) difference_ = describe_difference(*found, scope_);

  os::report_progress("following the accesses");
  std::vector<flow::ObservedEcu> observed;
  for (const std::size_t index : scope_.rig().components) {
    Component& component = components_.emplace_back(Component{&target().components[index]});
    const spec::EcuSpec* code = component.spec->code_under_test();
    if (code != nullptr && code->recipe.profile.is_observed) {
      component.ecu = &workspace_.ecu(index);
      component.program = std::make_unique<flow::Program>(*code, *component.ecu);
    }
    observed.push_back(
        {component.program.get(), component.ecu != nullptr ? &component.ecu->plan() : nullptr});
  }
  graph_ = flow::build_graph(*ending.events, observed);
}

std::optional<std::uint32_t> ObservedRun::writer_of(SignalId signal) const {
  const std::optional<can::BusAddress> address = scope_.bus_address(signal);
  if (!address || address->kind == can::BusAddress::Kind::kLoad) return scope_.source_of(signal);
  const project::Rig& rig = scope_.rig();
  const std::optional<std::size_t> owner = rig.messages[address->bus][address->message].owner;
  if (!owner) return std::nullopt;
  return std::ranges::find(rig.components, *owner) - rig.components.begin();
}

}  // namespace sils::run
