#include "harness/project/target/rig_scope.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "harness/project/target/bus_wiring.hpp"
#include "harness/project/target/preemptions.hpp"
#include "vecu/bind/c_code.hpp"

namespace sils::project {

RigScope::RigScope(Workspace& workspace, const Rig& rig, bool code_may_be_missing)
    : workspace_(&workspace),
      rig_(&rig),
      code_may_be_missing_(code_may_be_missing),
      setups_(rig.components.size()) {
  workspace.wire(rig);
  for (const SetValue& set : target().set_values) {
    const auto member = std::ranges::find(rig.components, set.component);
    if (member == rig.components.end()) continue;
    kind::Setup& setup = setups_[static_cast<std::size_t>(member - rig.components.begin())];
    workspace.built(set.component).set_parameter(setup, set.path, *set.value);
    const auto is_same_component = [&](const SetValue& other) { return other.component == set.component; };
    if (std::none_of(&set + 1, std::to_address(target().set_values.end()), is_same_component))
      workspace.built(set.component).check_parameters(setup, *set.value);
  }
}

engine::Setup RigScope::setup() const {
  engine::Setup setup{.variables = planned_variables_};
  for (const kind::Setup& component : setups_) setup.components.push_back(component.encode());
  return setup;
}

SignalId RigScope::size() const { return target().signals.size() + static_cast<SignalId>(variables_.size()); }

trace::TracedSignals RigScope::all_signals() const {
  trace::TracedSignals signals(workspace_->shared_signals());
  for (const NamedVariable& variable : variables_) signals.push_back(variable.signal);
  return signals;
}

SignalId RigScope::resolve(const JsonNode& name) {
  if (const auto id = target().signals.find(name.string())) return *id;
  return resolve(name.string(), name.origin());
}

SignalId RigScope::resolve(const std::string& name, const Origin& where) {
  if (const auto id = target().signals.find(name)) return *id;
  if (name.find('.') == std::string::npos) where.fail(target().signals.describe_missing(name));
  if (const auto known = variable_ids_.find(name); known != variable_ids_.end()) return known->second;
  if (variables_.size() == engine::kMostVariables) {
    where.fail(fmt::format("one case can name at most {} variables", variables_.size()));
  }
  variables_.push_back(target().buses->bus_of(name) ? expose_on_bus(name, where)
                                                    : expose_in_component(name, where));
  return variable_ids_[name] = size() - 1;
}

const Signal& RigScope::signal(SignalId id) const {
  return is_variable(id) ? variables_[id - target().signals.size()].signal : target().signals[id];
}

bool RigScope::is_read_by_component(SignalId id) const {
  if (const auto address = bus_address(id)) return role_of(*address, *rig_, target()).is_read;
  return is_variable(id) || rig_->is_read[id] || rig_->is_undirected[id];
}

bool RigScope::is_written_by_component(SignalId id) const {
  if (const auto address = bus_address(id)) {
    const auto is_owned = [](const MessageWiring& message) { return message.owner.has_value(); };
    if (address->kind == can::BusAddress::Kind::kLoad)
      return std::ranges::any_of(rig_->messages[address->bus], is_owned);
    if (role_of(*address, *rig_, target()).writer) return true;
  }
  return is_variable(id) ? variables_[id - target().signals.size()].is_computed
                         : rig_->writer[id].has_value() || rig_->is_undirected[id];
}

std::optional<std::uint32_t> RigScope::source_of(SignalId id) const {
  if (!is_signal(id)) return planned_variables_[id - target().signals.size()].component;
  const std::optional<can::BusAddress> address = bus_address(id);
  const std::optional<std::size_t> writer =
      address ? role_of(*address, *rig_, target()).writer : rig_->writer[id];
  return writer ? std::optional<std::uint32_t>(node_of(*writer, *rig_)) : std::nullopt;
}

std::optional<std::string> RigScope::refuse_write(SignalId id, Write write) const {
  const std::string& name = signal(id).name;
  const std::optional<can::BusAddress> address = bus_address(id);
  if (address || !is_variable(id)) {
    if (write == Write::kForce) return address ? refuse_force(*address, *rig_, target()) : std::nullopt;
    const auto [writer, is_read, refusal] =
        address ? role_of(*address, *rig_, target()) : BusRole{rig_->writer[id], false, ""};
    if (!refusal.empty())
      return fmt::format("cannot set \"{}\": {}; use FORCE to override it", name, refusal);
    if (!writer) return std::nullopt;
    return fmt::format(R"("{}" is written by "{}" in rig "{}"; use FORCE to override it)", name,
                       target().components[*writer].name, rig_->name);
  }
  const NamedVariable& variable = variables_[id - target().signals.size()];
  if (write == Write::kForce && !variable.force_refusal.empty())
    return fmt::format("\"{}\" {}", name, variable.force_refusal);
  if (variable.write_refusal.empty()) return std::nullopt;
  return fmt::format("cannot write \"{}\": {}", name, variable.write_refusal);
}

void RigScope::apply_parameters(const JsonNode& parameters) {
  std::set<std::uint32_t> changed;
  for (const JsonNode& value : parameters.members()) {
    const Member member = split(value.key(), value.origin());
    if (skips_check(member, value.key())) continue;
    workspace_->built(member.component).set_parameter(setups_[member.position], member.path, value);
    changed.insert(member.position);
  }
  for (const std::uint32_t position : changed)
    workspace_->built(rig_->components[position]).check_parameters(setups_[position], parameters);
}

void RigScope::apply_preemptions(const JsonNode& preemptions) {
  std::map<std::uint32_t, std::vector<const JsonNode*>> by_position;
  for (const JsonNode& preemption : preemptions.items()) {
    check_preemption(preemption, target().time);
    const JsonNode& name = preemption.at("component");
    const Member member = split(name.nonempty_string() + ".", name.origin());
    const spec::EcuSpec* code = target().components[member.component].c_code();
    if (code == nullptr || !code->is_firmware())
      name.fail(fmt::format(R"("{}" is no firmware, so nothing can interrupt its code)", name.string()));
    if (!code_may_be_missing_) by_position[member.position].push_back(&preemption);
  }
  for (const auto& [position, nodes] : by_position) {
    setups_[position].as<runtime::EcuSetup>().preemptions =
        wire::encode(plan_preemptions(nodes, *workspace_, *rig_, position));
  }
}

RigScope::KeyFunction RigScope::find_key_function(const std::string& name, const Origin& where) {
  std::optional<KeyFunction> found;
  bool has_unchecked_model = false;
  for (std::uint32_t position = 0; position < rig_->components.size(); ++position) {
    const std::size_t index = rig_->components[position];
    const ComponentSpec& model = target().components[index];
    // Such a model has no code that could run between its steps.
    if (model.c_code() == nullptr || model.is_controller() || model.power || model.c_code()->is_firmware())
      continue;
    if (skips_check({position, index, name}, name)) {
      has_unchecked_model = true;
    } else if (const std::optional<std::uint64_t> offset =
                   workspace_->ecu(index).key_function({name, where})) {
      if (found) where.fail(fmt::format(R"(two models of rig "{}" have a function "{}")", rig_->name, name));
      found = {position, *offset};
    }
  }
  if (found || has_unchecked_model) return found.value_or(KeyFunction());
  where.fail(fmt::format(
      R"(no model of rig "{}" has a function "{}"; a key function belongs to the test, so put its source into a component such as {{"name": "keys", "kind": "model", "sources": ["key.c"]}})",
      rig_->name, name));
}

RigScope::Member RigScope::split(const std::string& name, const Origin& where) const {
  const std::size_t dot = name.find('.');
  if (dot == std::string::npos) where.fail(fmt::format("\"{}\" must be written as component.path", name));
  const std::string wanted = name.substr(0, dot);
  std::vector<std::string> names;
  for (std::uint32_t position = 0; position < rig_->components.size(); ++position) {
    const std::size_t component = rig_->components[position];
    names.push_back(target().components[component].name);
    if (names.back() == wanted) return {position, component, name.substr(dot + 1)};
  }
  for (const can::BusSpec& bus : target().buses->all()) {
    if (bus.plan.name == wanted)
      where.fail(fmt::format("a bus has no parameters; write \"{}\" with a SET step", name));
    names.push_back(bus.plan.name);
  }
  where.fail(fmt::format(R"(no component "{}" in rig "{}"{})", wanted, rig_->name,
                         suggestion_or_list(wanted, names)));
}

bool RigScope::skips_check(const Member& member, const std::string& name) {
  const bool is_missing = code_may_be_missing_ && !workspace_->has_code(member.component);
  if (is_missing) unchecked_.push_back(name);
  return is_missing;
}

RigScope::NamedVariable RigScope::expose_in_component(const std::string& name, const Origin& where) {
  const Member member = split(name, where);
  kind::Variable variable =
      skips_check(member, name)
          ? bind::unchecked_variable(*target().components[member.component].c_code(), member.path)
          : workspace_->built(member.component).expose(setups_[member.position], member.path, where);
  variable.signal.name = name;
  planned_variables_.push_back({member.position, variable.index});
  return {std::move(variable), std::nullopt};
}

RigScope::NamedVariable RigScope::expose_on_bus(const std::string& name, const Origin& where) {
  const can::BusAddress address = target().buses->require(name, where);
  planned_variables_.push_back({.port = can::BusPort{address, name, false}});
  return {{.signal = target().buses->declaration(address)}, address};
}

}  // namespace sils::project
