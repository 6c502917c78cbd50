#include "vecu/runtime/virtual_ecu.hpp"

#include <algorithm>
#include <utility>

namespace sils {

VirtualEcu::VirtualEcu(const std::string& name, const EcuPlan& plan)
    : Component(name),
      plan_(&plan),
      library_(plan.library),
      ports_(name, plan, library_),
      is_plant_(plan.phase == Phase::kPlant) {
  for (const EcuTask& task : plan.tasks) {
    tasks_.push_back({function_of(task.call), task.rate.period_ticks, task.rate.offset_ticks});
    next_due_ = std::min(next_due_, task.rate.offset_ticks);
  }
}

void VirtualEcu::start(SignalTable& bus) {
  bus_ = &bus;
  initialise();
  ports_.copy_out(bus, true);
}

void VirtualEcu::step(Tick tick, const Value* inputs) {
  const bool is_due = tick == next_due_;
  if (is_due) {
    ports_.copy_in(inputs);
    run_due_tasks(tick);
  }
  // A plant's outputs belong to the end of its period, which is when it next runs.
  if (is_plant_ ? tick + 1 == next_due_ : is_due) ports_.copy_out(*bus_);
}

bool VirtualEcu::was_due(SignalId /*signal*/, Tick from, Tick until) const {
  return std::ranges::any_of(plan_->tasks,
                             [&](const EcuTask& task) { return task.rate.first_due_from(from) < until; });
}

Value VirtualEcu::read_variable(std::uint32_t index) const {
  return load_value(address_of_variable(index), setup_.variables[index]);
}

void VirtualEcu::write_variable(std::uint32_t index, Value value) {
  store_value(address_of_variable(index), setup_.variables[index], value);
}

VirtualEcu::Function VirtualEcu::function_of(const EcuCall& call) const {
  return reinterpret_cast<Function>(library_.at(call.function));
}

std::byte* VirtualEcu::address_of(const Location& location) const {
  return follow(library_.at(location.offset), location);
}

std::byte* VirtualEcu::address_of_variable(std::uint32_t index) const {
  std::byte* address = address_of(setup_.variables[index]);
  if (address == nullptr) {
    throw ComponentError(name() + ": \"" + setup_.variables[index].path + "\" is behind a null pointer");
  }
  return address;
}

void VirtualEcu::initialise() {
  struct Applied {
    const EcuParameter* parameter = nullptr;
    std::byte* address = nullptr;
    Value value = 0;
  };
  std::vector<Applied> applied;
  for (const auto* list : {&plan_->parameters, &std::as_const(setup_).parameters}) {
    for (const EcuParameter& parameter : *list) {
      applied.push_back({&parameter, address_of(parameter.location)});
      if (applied.back().address != nullptr)
        store_value(applied.back().address, parameter.location, parameter.value);
    }
  }
  // Read back only now, since a case's parameter may replace the target's.
  for (Applied& entry : applied) {
    if (entry.address != nullptr) entry.value = load_value(entry.address, entry.parameter->location);
  }
  for (const EcuCall& call : plan_->init) function_of(call)();
  for (const Applied& entry : applied) {
    const Location& location = entry.parameter->location;
    std::byte* address = address_of(location);
    const std::string subject = name() + ": the parameter \"" + location.path + "\"";
    if (address == nullptr) throw SetupError(subject + " is behind a pointer that is still null after init");
    if (entry.address == nullptr) {
      store_value(address, location, entry.parameter->value);
    } else if (const Value found = load_value(address, location); found != entry.value) {
      throw SetupError(subject + " was overwritten by init, with " +
                       format_number(to_number(found, location.type)) + "; write it with a SET step instead");
    }
  }
}

void VirtualEcu::run_due_tasks(Tick tick) {
  Tick next_due = kNever;
  for (Task& task : tasks_) {
    if (task.next_due == tick) {
      task.next_due += task.period_ticks;
      task.function();
    }
    next_due = std::min(next_due, task.next_due);
  }
  next_due_ = next_due;
}

}  // namespace sils
