// This file handles the power-up and power-down of a `VirtualEcu`.
#include "vecu/runtime/virtual_ecu.hpp"

namespace sils::runtime {

bool VirtualEcu::has_power(const Value* inputs) const {
  return !plan_->power || to_double(inputs[plan_->power->signal], plan_->power->conversion.signal_type) != 0;
}

void VirtualEcu::power_up(Tick tick) {
  is_powered_ = true;
  if (memory_->reset()) ports_ = EcuPorts(name(), *plan_, *memory_);
  if (observer_ != nullptr) observer_->note_power_up();
  construct_objects(false);
  prepare_memory(false);
  start_code(tick);
}

void VirtualEcu::power_down(bool is_reset) {
  check_calibration();
  is_powered_ = false;
  set_activity(std::min(activity(), Activity::kStopped));
  if (observer_ != nullptr) observer_->note_power_down();
  ports_.forget_outputs();
  bridge_.disconnect();
  if (processor_) processor_->power_down(is_reset);
  plan_->for_each_link(Transfer::Kind::kToSignal,
                       [this](const SignalLink& link) { bus_->write(link.signal, initial_[link.signal]); });
}

void VirtualEcu::construct_objects(bool is_first_start) {
  // The constructors of firmware run on its processor.
  if (processor_ || memory_->constructors().size == 0) return;
  write_parameters(is_first_start);
  memory_->call_each(memory_->constructors(), [](void (*constructor)()) { constructor(); });
  if (!is_first_start) memory_->put_back_nvm();
}

void VirtualEcu::prepare_memory(bool include_nvm) {
  for (const EcuPointer& entry : plan_->pointers) {
    std::byte* pointer = memory_->address_of(entry.pointer);
    if (pointer == nullptr)
      throw SetupError(name() + ": \"" + entry.pointer.path + "\" is behind a null pointer");
    store_as(pointer, entry.target ? memory_->address_of(*entry.target) : nullptr);
  }
  write_parameters(include_nvm);
}

void VirtualEcu::write_parameters(bool include_nvm) {
  for (Parameter& parameter : parameters_) {
    const Location& location = parameter.plan->location;
    parameter.address = memory_->address_of(location);
    if (parameter.address != nullptr && (include_nvm || !memory_->is_in_nvm(parameter.address))) {
      store_value(parameter.address, location, parameter.plan->value);
      if (observer_ != nullptr) observer_->note_place(SILS_EVENT_PARAMETER, 0, parameter.address, location);
    }
  }
  // The values are read back only now, because a case's parameter may replace the target's parameter.
  for (Parameter& parameter : parameters_) {
    if (parameter.address != nullptr)
      parameter.applied = load_value(parameter.address, parameter.plan->location);
  }
}

void VirtualEcu::tune(const EcuParameter& parameter, bool is_kept) {
  const Location& location = parameter.location;
  memory_->prepare_to_write(location);
  memory_->claim();
  std::byte* address = memory_->address_of(location);
  if (is_kept && std::ranges::count(parameters_, &parameter, &Parameter::plan) == 0)
    parameters_.push_back({&parameter, address});
  if (!is_powered_ && !is_kept && (address == nullptr || load_value(address, location) != parameter.value))
    refuse_write_without_power(location);
  if (address == nullptr && !is_powered_) return;
  if (address == nullptr) throw SetupError(name() + ": \"" + location.path + "\" is behind a null pointer");
  refuse_overwritten(location, address);
  note_write(location);
  store_value(address, location, parameter.value);
  for (Parameter& other : parameters_) other.was_tuned = other.was_tuned || other.address == address;
}

void VirtualEcu::refuse_write_without_power(const Location& location) const {
  throw SetupError(name() + ": \"" + location.path +
                   "\" is written while the power is off, and power-up would erase it; "
                   "make it a parameter, or write it a tick after the power rises");
}

/// Code that sets its own defaults in main, or in its first step, would otherwise pass with any calibration.
void VirtualEcu::check_calibration() const {
  if (!is_powered_) return;
  const auto number_of = [](const std::byte* address) { return reinterpret_cast<std::uintptr_t>(address); };
  for (const Parameter& parameter : parameters_) {
    if (!parameter.plan->is_calibration || parameter.address == nullptr || parameter.was_tuned) continue;
    const Location& location = parameter.plan->location;
    memory_->claim();
    const Value found = load_value(parameter.address, location);
    bool is_explained = found == parameter.applied || memory_->is_in_nvm(parameter.address);
    for (std::size_t index = 0; index < was_written_.size() && !is_explained; ++index) {
      const Location& written = setup_.variables[index].location;
      is_explained = was_written_[index] && share_bits(location, number_of(parameter.address), written,
                                                       number_of(memory_->address_of(written)));
    }
    if (is_explained) continue;
    throw SetupError(name() + ": the code replaced the calibration of \"" + location.path +
                     "\" with the raw value " + format_number(to_number(found, location.type)) +
                     "; write it with a SET step instead, or name it under \"nvm\" if the ECU learns it");
  }
}

void VirtualEcu::start_code(Tick tick) {
  bridge_.connect(*bus_);
  if (processor_) {
    processor_->power_up(tick, !bridge_.skips_calls());
  } else {
    run_init();
  }
  suspended_function_ = running_function();
  set_running_function(0);
  publish(true);
}

void VirtualEcu::run_init() {
  set_running_function(number_of_init());
  for (const EcuCall& call : plan_->init) bridge_.call(call);
  set_running_function(0);
  // The initial state of a plant is already its own.
  if (is_plant_ || !plan_->init.empty()) set_activity(Activity::kRunning);
  for (const Parameter& parameter : parameters_) {
    const Location& location = parameter.plan->location;
    const auto refuse = [&](const std::string& cause) {
      throw SetupError(name() + ": the parameter \"" + location.path + "\" " + cause);
    };
    std::byte* address = memory_->address_of(location);
    if (address == nullptr && bridge_.skips_calls()) continue;
    if (address == nullptr) refuse("is behind a pointer that is still null after init");
    refuse_overwritten(location, address);
    // Init is allowed to change NVM, for example to count starts.
    const bool is_in_nvm = memory_->is_in_nvm(address);
    if (parameter.address == nullptr && is_in_nvm)
      refuse("is in NVM, so name it without the pointer that init sets");
    if (parameter.address == nullptr) {
      store_value(address, location, parameter.plan->value);
      if (observer_ != nullptr) observer_->note_place(SILS_EVENT_PARAMETER, 0, address, location);
    } else if (const Value found = load_value(address, location);
               found != parameter.applied && !is_in_nvm && !parameter.was_tuned) {
      refuse("was overwritten by init, with " + format_number(to_number(found, location.type)) +
             "; write it with a SET step instead");
    }
  }
}

}  // namespace sils::runtime
