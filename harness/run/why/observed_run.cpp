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
  const auto note_faults = [&](std::uint32_t step, Tick tick) {
    const auto* own = std::get_if<engine::BusStep>(&session.test().request.stimulus.steps[step].action);
    for (const can::BusAction& action :
         own != nullptr ? std::span(own->actions) : std::span<const can::BusAction>()) {
      for (const std::uint32_t message :
           action.is_fault() ? std::span(action.messages) : std::span<const std::uint32_t>())
        faults_[{action.bus, message}] = tick;
    }
  };
  os::report_progress("running with the accesses observed");
  const WorkerEnding ending = session.replay_with(
      {&scope_, end, repeats_writes, &workspace_.plan(scope_.rig()), last_tick, note_faults}, history_);
  if (!ending.events) throw InputError("the observed build did not run: " + ending.error);
  SignalHistory plain(scope_.size(), target().time);
  session.replay_with({&names, end, repeats_writes}, plain);
  if (const auto found = history_.first_difference(plain)) difference_ = describe_difference(*found, scope_);
  // The tick in which the code crashes has no sample, but it has its inputs.
  if (history_.size() == last_tick) {
    SignalHistory unused(scope_.size(), target().time);
    const WorkerEnding start = session.replay_with({&names, {last_tick, false}, repeats_writes}, unused);
    for (SignalId id = 0; 2 * std::size_t{id} < start.values.size(); ++id)
      history_.add_change(id, {last_tick, start.values[2 * std::size_t{id}]});
  }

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
  accesses_in_tick_ = ending.events->all.size() /
                      static_cast<std::uint64_t>(std::max<Tick>(1, last_tick + 1 - graph_.first_tick));
}

std::optional<Tick> ObservedRun::latest_fault(std::uint32_t bus, std::uint32_t message) const {
  const auto found = faults_.find({bus, message});
  return found != faults_.end() ? std::optional(found->second) : std::nullopt;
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
