#include "harness/kernel/kernel.hpp"

#include "plant/plant_component.hpp"
#include "vecu/runtime/virtual_ecu.hpp"

namespace sils {

Kernel::Kernel(const Plan& plan) : plan_(&plan), bus_(plan.initial), signal_count_(bus_.size()) {
  for (const ComponentPlan& component : plan.components) {
    const auto* ecu = std::get_if<EcuPlan>(&component.body);
    if (ecu != nullptr) {
      components_.push_back(std::make_unique<VirtualEcu>(component.name, *ecu, plan.time, plan.initial));
    } else {
      components_.push_back(
          std::make_unique<PlantComponent>(component.name, std::get<PlantPlan>(component.body), plan.time));
    }
    const bool is_controller = ecu != nullptr && ecu->phase == Phase::kController;
    if (ecu != nullptr && !is_controller && ecu->power) plants_read_before_writing_ = false;
    (is_controller ? controllers_ : plants_).push_back(components_.back().get());
  }
}

void Kernel::set_up(const Setup& setup) {
  for (std::size_t index = 0; index < setup.components.size(); ++index) {
    if (const auto* ecu = std::get_if<EcuSetup>(&setup.components[index])) {
      dynamic_cast<VirtualEcu&>(*components_[index]).set_up(*ecu);
    } else {
      dynamic_cast<PlantComponent&>(*components_[index])
          .set_up(std::get<PlantSetup>(setup.components[index]));
    }
  }
  for (const Variable& variable : std::span(setup.variables).subspan(variables_.size())) {
    variables_.push_back({components_[variable.component].get(), variable.index, {}});
  }
}

void Kernel::start() {
  for (Component* plant : plants_) plant->start(bus_);
  for (Component* controller : controllers_) controller->start(bus_);
  for (Component* plant : plants_) plant->feed_through();
}

Value Kernel::read(SignalId id) const {
  if (id < signal_count_) return bus_.read(id);
  const VariableState& variable = variables_[id - signal_count_];
  return variable.component->read_variable(variable.index);
}

void Kernel::write(SignalId id, Value value) {
  if (id < signal_count_) {
    bus_.write(id, value);
  } else if (VariableState& variable = variables_[id - signal_count_]; variable.driven) {
    variable.driven = value;
  } else {
    variable.component->write_variable(variable.index, value);
  }
}

void Kernel::force(SignalId id, Value value) {
  if (id < signal_count_) {
    bus_.force(id, value);
    return;
  }
  VariableState& variable = variables_[id - signal_count_];
  if (!variable.driven) variable.driven = read(id);
  variable.component->write_variable(variable.index, value);
}

void Kernel::release(SignalId id) {
  if (id < signal_count_) {
    bus_.release(id);
  } else if (const auto driven = std::exchange(variables_[id - signal_count_].driven, std::nullopt)) {
    write(id, *driven);
  }
}

bool Kernel::was_read_since(SignalId id, Tick from) const {
  if (id >= signal_count_) return variables_[id - signal_count_].component->was_due(id, from, now_);
  bool has_reader = false;
  for (std::size_t index = 0; index < components_.size(); ++index) {
    if (!std::ranges::binary_search(plan_->components[index].reads, id)) continue;
    if (components_[index]->was_due(id, from, now_)) return true;
    has_reader = true;
  }
  return !has_reader && from < now_;
}

std::optional<Kernel::CodePlace> Kernel::locate(std::uintptr_t address) const {
  for (std::uint32_t index = 0; index < components_.size(); ++index) {
    const auto* ecu = dynamic_cast<const VirtualEcu*>(components_[index].get());
    const auto offset = ecu != nullptr ? ecu->memory().offset_of(address) : std::nullopt;
    if (offset) return CodePlace{index, *offset};
  }
  return std::nullopt;
}

std::vector<std::string> Kernel::component_names() const {
  std::vector<std::string> names;
  names.reserve(components_.size());
  for (const auto& component : components_) names.push_back(component->name());
  return names;
}

void Kernel::record_variables(Value* values) const {
  for (const VariableState& variable : variables_)
    *values++ = variable.component->read_variable(variable.index);
}

}  // namespace sils
