#include "vecu/runtime/virtual_ecu.hpp"

#include <algorithm>
#include <utility>

#include <sys/mman.h>
#include <unistd.h>

#include "bus/base/wire.hpp"

namespace sils::runtime {
namespace {

bool is_mapped(std::byte* address) {
  const std::uintptr_t into_page =
      reinterpret_cast<std::uintptr_t>(address) % static_cast<std::uintptr_t>(::getpagesize());
  return ::msync(address - into_page, 1, MS_ASYNC) == 0;
}

}  // namespace

VirtualEcu::VirtualEcu(const std::string& name, const EcuPlan& plan, TimeBase time,
                       std::span<const Value> initial, EcuMemory& memory)
    : Component(name),
      plan_(&plan),
      initial_(initial),
      memory_(&memory),
      ports_(name, plan, *memory_),
      bridge_(name, plan, *memory_, time, initial.size()),
      is_plant_(plan.phase == Phase::kPlant),
      has_extras_(plan.power || !plan.events.empty() || !plan.receivers.empty() ||
                  !plan.image.registers.empty() || plan.image.glue || plan.firmware) {
  if (plan.firmware) {
    processor_ =
        std::make_unique<Processor>(this->name(), plan, memory, time, static_cast<Processor::Code&>(*this));
    bridge_.use_processor(*processor_);
  }
  for (const EcuTask& task : plan.tasks) {
    auto* function = reinterpret_cast<void (*)()>(memory_->at(Location::Base::kLibrary, task.call.function));
    has_extras_ = has_extras_ || task.interrupt.enabled;
    tasks_.push_back({&task, function, task.rate.period_ticks, task.rate.offset_ticks,
                      static_cast<std::uint32_t>(tasks_.size() + 1)});
    next_due_ = std::min(next_due_, task.rate.offset_ticks);
  }
  set_activity(Activity::kNotStarted);
  for (const EcuEvent& event : plan.events)
    events_.push_back({&event, margin_at(event.when, initial.data()) >= 0});
  for (const EcuBinding& input : plan.inputs) {
    memory_->prepare_to_write(input.location);
    if (input.location.hops.empty()) {
      note_write(input.location);
    } else if (!plan.image.chip_memory.empty()) {
      inputs_behind_pointers_.push_back(&input.location);
    }
  }
  for (const EcuPointer& pointer : plan.pointers) memory_->prepare_to_write(pointer.pointer);
  for (const MemoryBlock& block : plan.image.nvm) memory_->prepare_to_write(block.location);
}

VirtualEcu::~VirtualEcu() {
  // The library's destructors are about to run, and may call stubs or touch registers.
  bridge_.disconnect();
  if (processor_) processor_->disconnect();
  memory_->claim();
}

void VirtualEcu::apply_setup(std::string_view encoded) {
  const auto setup = wire::decode<EcuSetup>(encoded);
  setup_.variables = setup.variables;
  was_written_.resize(setup_.variables.size());
  for (const ExposedVariable& variable : setup_.variables) memory_->prepare_to_write(variable.location);
  if (bus_ != nullptr) return;
  setup_.parameters = setup.parameters;
  if (setup.mutant.number != 0) memory_->select(setup.mutant);
  if (processor_ && !setup.preemptions.empty()) processor_->plan_preemptions(setup.preemptions, *plan_);
}

void VirtualEcu::start(SignalTable& bus) {
  bus_ = &bus;
  for (const auto* list : {&plan_->parameters, &std::as_const(setup_).parameters}) {
    for (const EcuParameter& parameter : *list) {
      memory_->prepare_to_write(parameter.location);
      parameters_.push_back({&parameter});
    }
  }
  memory_->lock_unless_prepared();
  memory_->claim();
  if (observer_ != nullptr) {
    observer_->begin_step(0);
    observer_->note_power_up();
  }
  construct_objects(true);
  prepare_memory(true);
  is_powered_ = has_power(bus.values());
  if (!is_powered_) return;
  bridge_.enter(0, bus.values());
  start_code(0);
}

void VirtualEcu::run_tasks(Tick tick) {
  if (tasks_.size() != 1) {
    run_several_tasks(tick);
    return;
  }
  Task& task = tasks_.front();
  next_due_ = task.next_due = tick + task.period_ticks;
  set_running_function(1);
  task.function();
  set_running_function(0);
}

[[gnu::flatten, gnu::noinline]] void VirtualEcu::run_several_tasks(Tick tick) {
  for_each_due_task(tick, [this](const Task& task) {
    set_running_function(task.number);
    task.function();
  });
  set_running_function(0);
}

void VirtualEcu::step(Tick tick, const Value* inputs) {
  if (has_extras_) {
    step_with_extras(tick, inputs);
    return;
  }
  const bool is_due = tick == next_due_;
  if (is_due) {
    set_activity(Activity::kRunning);
    ports_.copy_in(inputs);
    run_tasks(tick);
  }
  // A plant's outputs belong to the end of its period, which is when it next runs.
  if (is_plant_ ? tick + 1 == next_due_ : is_due) ports_.copy_out(*bus_);
}

void VirtualEcu::step_with_extras(Tick tick, const Value* inputs) {
  bridge_.enter(tick, inputs);
  if (observer_ != nullptr) observer_->begin_step(tick);
  if (processor_) {
    step_firmware(tick, inputs);
  } else {
    step_tasks(tick, inputs);
  }
  if (observer_ == nullptr) return;
  memory_->claim();
  observer_->note_samples(setup_.variables);
}

void VirtualEcu::step_tasks(Tick tick, const Value* inputs) {
  const bool has_event = watch_events(inputs) || (!plan_->receivers.empty() && has_frames());
  const bool is_due = tick == next_due_;
  if (has_event) last_event_ = tick;
  if (!has_power(inputs)) {
    if (is_powered_) power_down();
    for_each_due_task(tick, [](const Task& /*task*/) {});
    return;
  }
  if (!is_powered_) power_up(tick);
  if (is_due || has_event) {
    memory_->claim();
    copy_in(inputs, bridge_.skips_calls());
    receive_frames();
    auto number = static_cast<std::uint32_t>(tasks_.size());
    for (const Event& event : events_) {
      if (++number; event.has_risen && enter(number, event.plan->interrupt)) call_event(*event.plan);
    }
    for_each_due_task(tick, [this](const Task& task) {
      if (enter(task.number, task.plan->interrupt)) bridge_.call(task.plan->call);
    });
    set_running_function(0);
  }
  if (is_plant_ ? tick + 1 == next_due_ || (has_event && !is_due) : is_due || has_event) publish(false);
}

void VirtualEcu::copy_in(const Value* inputs, bool skip_null) {
  ports_.copy_in(inputs, skip_null);
  if (observer_ != nullptr) observer_->note_bindings(SILS_EVENT_INPUT, plan_->inputs);
}

void VirtualEcu::call_event(const EcuEvent& event) {
  if (observer_ != nullptr) observer_->note_trigger(event.when);
  bridge_.call(event.call);
}

bool VirtualEcu::watch_events(const Value* inputs) {
  bool any_has_risen = false;
  for (Event& event : events_) {
    const bool held = std::exchange(event.holds, margin_at(event.plan->when, inputs) >= 0);
    event.has_risen = event.holds && !held;
    any_has_risen = any_has_risen || event.has_risen;
  }
  return any_has_risen;
}

bool VirtualEcu::has_frames() {
  return std::ranges::any_of(plan_->receivers, [this](const EcuReceiver& receiver) {
    return bridge_.frames().has_arrived(receiver);
  });
}

void VirtualEcu::receive_frames() {
  auto number = static_cast<std::uint32_t>(tasks_.size() + events_.size());
  for (const EcuReceiver& receiver : plan_->receivers) {
    ++number;
    bridge_.frames().for_each_arrived(receiver, [&](const can::CanFrame& frame) {
      if (enter(number, receiver.interrupt)) bridge_.receive(receiver, frame);
    });
  }
}

bool VirtualEcu::is_enabled(const InterruptPlan& interrupt) const {
  if (!interrupt.enabled) return true;
  const std::byte* address = memory_->address_of(*interrupt.enabled);
  return address != nullptr &&
         to_number(load_value(address, *interrupt.enabled), interrupt.enabled->type) != 0;
}

bool VirtualEcu::enter(std::size_t function, const InterruptPlan& interrupt) {
  if (!is_enabled(interrupt)) return false;
  set_activity(Activity::kRunning);
  set_running_function(static_cast<std::uint32_t>(function));
  return true;
}

void VirtualEcu::publish(bool skip_null) {
  memory_->claim();
  // The log must also have an output that does not fit its signal.
  if (observer_ != nullptr) observer_->note_bindings(SILS_EVENT_OUTPUT, plan_->outputs);
  ports_.copy_out(*bus_, skip_null || bridge_.skips_calls());
  bridge_.publish_held_writes();
}

bool VirtualEcu::was_due(SignalId signal, Tick from, Tick until) const {
  bool is_watched = plan_->power && plan_->power->signal == signal;
  for (const EcuEvent& event : plan_->events) {
    event.when.for_each_signal(
        [&](const Operand& operand) { is_watched = is_watched || operand.signal == signal; });
  }
  if (is_watched) return from < until;
  if (processor_) return last_event_ >= from;
  return last_event_ >= from || std::ranges::any_of(plan_->tasks, [&](const EcuTask& task) {
           return task.rate.first_due_from(from) < until;
         });
}

std::optional<Tick> VirtualEcu::next_due(Tick from) const {
  // With a shorter period, skipping the ticks between two runs costs more than it saves.
  constexpr Tick kShortestPeriod = 5;
  if (processor_ ||
      std::ranges::any_of(tasks_, [](const Task& task) { return task.period_ticks < kShortestPeriod; }))
    return std::nullopt;
  return is_plant_ ? std::max(from, next_due_ - 1) : next_due_;
}

DirectStep* VirtualEcu::direct_step() {
  const bool is_always_due = std::ranges::any_of(
      tasks_, [](const Task& task) { return task.period_ticks == 1 && task.next_due == 0; });
  return is_always_due && !has_extras_ && ports_.are_all_plain() ? this : nullptr;
}

void VirtualEcu::leave_functions_empty() {
  has_extras_ = true;
  bridge_.skip_calls();
}

Value VirtualEcu::read_variable(std::uint32_t index) const {
  const ExposedVariable& variable = setup_.variables[index];
  const Value raw = load_value(address_of_variable(index), variable.location);
  return variable.form ? from_double(variable.form->physical_of(raw)) : raw;
}

bool VirtualEcu::has_variable(std::uint32_t index) const {
  memory_->claim();
  return memory_->address_of(setup_.variables[index].location) != nullptr;
}

std::optional<Value> VirtualEcu::peek(std::string_view place) const {
  const auto location = wire::decode<Location>(place);
  memory_->claim();
  std::byte* address = memory_->start_of(location);
  for (const std::uint64_t hop : location.hops) {
    address = load_as<std::byte*>(address);
    if (address == nullptr || !is_mapped(address + hop)) return std::nullopt;
    address += hop;
  }
  return load_value(address, location);
}

void VirtualEcu::write_variable(std::uint32_t index, Value value) {
  const auto& [location, form] = setup_.variables[index];
  std::byte* address = address_of_variable(index);
  if (!is_powered_ && !memory_->is_in_nvm(address)) refuse_write_without_power(location);
  const std::optional<Value> raw = form ? form->raw_of(to_double(value, Type::kF64)) : value;
  if (!raw) {
    throw SetupError(name() + ": no raw value of \"" + location.path + "\" stands for " +
                     format_number(to_double(value, Type::kF64)));
  }
  refuse_overwritten(location, address);
  note_write(location);
  store_value(address, location, *raw);
  if (observer_ != nullptr) observer_->note_set(address, location);
  was_written_[index] = true;
}

void VirtualEcu::refuse_overwritten(const Location& location, const std::byte* address) const {
  for (const EcuBinding& input : plan_->inputs) {
    if (location.hops.empty() && input.location.hops.empty()) continue;
    const auto input_address = reinterpret_cast<std::uintptr_t>(memory_->address_of(input.location));
    if (!share_bits(location, reinterpret_cast<std::uintptr_t>(address), input.location, input_address))
      continue;
    throw SetupError(name() + ": cannot write \"" + location.path + "\": the input binding of signal \"" +
                     input.signal_name + "\" overwrites it");
  }
}

std::byte* VirtualEcu::address_of_variable(std::uint32_t index) const {
  memory_->claim();
  std::byte* address = memory_->address_of(setup_.variables[index].location);
  if (address == nullptr) {
    throw ComponentError(name() + ": \"" + setup_.variables[index].location.path +
                         "\" is behind a null pointer");
  }
  return address;
}

}  // namespace sils::runtime
