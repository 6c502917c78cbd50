#include "vecu/runtime/call_bridge.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

namespace sils::runtime {
namespace {

using Kind = Transfer::Kind;

/// The generated glue has matching definitions of these two types.
struct HostLink {
  void (*on_stub)(void* bridge, unsigned stub, void* const* slots) = nullptr;
  void* bridge = nullptr;
};
using Adapter = void (*)(void* function, void* const* slots);

}  // namespace

CallBridge::CallBridge(std::string ecu_name, const EcuPlan& plan, const EcuMemory& memory, TimeBase time,
                       std::size_t signal_count)
    : ecu_name_(std::move(ecu_name)), plan_(&plan), memory_(&memory), time_(time) {
  if (!plan.image.glue) return;
  call_counts_.resize(signal_count);
  if (plan.phase != Phase::kPlant) return;
  held_writes_.resize(signal_count);
  held_signals_.reserve(signal_count);
}

void CallBridge::connect(SignalTable& bus) {
  bus_ = &bus;
  if (!plan_->image.glue) return;
  std::ranges::fill(call_counts_, 0);
  store_as(memory_->at(Location::Base::kGlue, plan_->image.host_link), HostLink{on_stub, this});
}

void CallBridge::disconnect() {
  if (plan_->image.glue) store_as(memory_->at(Location::Base::kGlue, plan_->image.host_link), HostLink{});
  for (const SignalId signal : held_signals_) held_writes_[signal].reset();
  held_signals_.clear();
}

void CallBridge::call(const EcuCall& call) {
  if (skips_calls_) return;
  std::byte* function = memory_->at(Location::Base::kLibrary, call.function);
  if (call.adapter) {
    // NOLINTBEGIN(*-member-init): only the slots that the transfers name are used
    std::array<Value, EcuCall::kMostArguments + 1> values;
    std::array<void*, EcuCall::kMostArguments + 1> slots;
    // NOLINTEND(*-member-init)
    slots[0] = values.data();
    for (const Transfer& transfer : call.before) {
      slots.at(transfer.slot) = &values.at(transfer.slot);
      apply(transfer, slots.data());
    }
    if (!error_)
      reinterpret_cast<Adapter>(memory_->at(Location::Base::kGlue, *call.adapter))(function, slots.data());
    for (const Transfer& transfer : call.after) {
      if (!error_) apply(transfer, slots.data());
    }
  } else {
    reinterpret_cast<void (*)()>(function)();
  }
  if (const auto error = std::exchange(error_, std::nullopt)) throw ComponentError(*error);
}

void CallBridge::receive(const EcuReceiver& receiver, const can::CanFrame& frame) {
  frames_.set_incoming(frame);
  for (const Transfer& variable : receiver.variables) apply_at(memory_->address_of(variable.place), variable);
  call(receiver.call);
}

void CallBridge::record_frame_error(const auto& use_frames) {
  try {
    if (!error_) use_frames();
  } catch (const ComponentError& error) {
    error_ = ecu_name_ + ": " + error.what();
  }
}

void CallBridge::publish_held_writes() {
  for (const SignalId signal : held_signals_) {
    bus_->write(signal, std::exchange(held_writes_[signal], std::nullopt).value_or(0));
  }
  held_signals_.clear();
}

void CallBridge::on_stub(void* bridge, unsigned stub, Slots slots) {
  auto& self = *static_cast<CallBridge*>(bridge);
  if (self.processor_ != nullptr) {
    self.run_firmware_stub(self.plan_->stubs[stub], slots);
  } else {
    self.run_stub(self.plan_->stubs[stub], slots);
  }
}

void CallBridge::run_stub(const Stub& stub, Slots slots) {
  const StubVariant* variant = find_variant(stub, slots);
  if (variant == nullptr) return;
  for (const Transfer& transfer : variant->transfers) {
    if (transfer.kind != Kind::kMatch) apply(transfer, slots);
  }
  finish_stub(stub, *variant);
}

/// What the code passes counts at once. What the stub returns is read after the caller has slept.
void CallBridge::run_firmware_stub(const Stub& stub, Slots slots) {
  // Main does not return, so an error stops the code here.
  const auto stop_on_error = [this] {
    if (const auto error = std::exchange(error_, std::nullopt)) processor_->fail(*error);
  };
  const auto is_from_code = [](const Transfer& one) {
    return one.kind == Kind::kToSignal || one.kind == Kind::kToFrame;
  };
  processor_->finish_write();
  const StubVariant* variant = find_variant(stub, slots);
  stop_on_error();
  if (variant == nullptr) return;
  for (const Transfer& transfer : variant->transfers) {
    if (is_from_code(transfer)) apply(transfer, slots);
  }
  finish_stub(stub, *variant);
  stop_on_error();
  const StubActions& actions = variant->actions;
  if (actions.turns_interrupts_on && actions.waits_for_interrupt) {
    // An interrupt that is already pending must end the wait.
    processor_->interrupts().set_on(*actions.turns_interrupts_on);
  } else if (actions.turns_interrupts_on) {
    processor_->set_interrupts_on(*actions.turns_interrupts_on);
  }
  if (actions.waits_for_interrupt) processor_->wait_for_interrupt();
  for (const Transfer& transfer : variant->transfers) {
    if (transfer.kind == Kind::kToSleep) sleep(transfer, slots);
  }
  if (actions.resets) processor_->reset();
  for (const Transfer& transfer : variant->transfers) {
    if (transfer.kind == Kind::kFromTime) processor_->note_time_read();
    if (!is_from_code(transfer) && transfer.kind != Kind::kMatch && transfer.kind != Kind::kToSleep)
      apply(transfer, slots);
  }
  stop_on_error();
}

void CallBridge::sleep(const Transfer& duration, Slots slots) {
  const std::byte* place = place_of(duration, slots);
  const Number count =
      place != nullptr ? to_number(load_value(place, duration.place), duration.place.type) : 0;
  if (place == nullptr || std::isnan(count)) {
    note_error(duration.place.path,
               place == nullptr ? "is a null pointer" : "is NaN, which is not a time to sleep");
    return;
  }
  // The float nearest to 0.1 is slightly larger, and must not cost another tick.
  const Number slack = duration.place.type == Type::kF32 ? 1 - 1e-7L : 1;
  const Number nanoseconds = std::clamp<Number>(count * slack * duration.nanoseconds, 0, kLongestTimeNs);
  processor_->sleep_ns(count > 0 ? std::max<std::int64_t>(1, std::llround(nanoseconds)) : 0);
}

const StubVariant* CallBridge::find_variant(const Stub& stub, Slots slots) {
  const auto variant =
      std::ranges::find_if(stub.variants, [&](const StubVariant& one) { return matches(one, slots); });
  if (variant == stub.variants.end() && !stub.unmodelled.empty()) {
    processor_->warnings().add(stub.unmodelled, 0, stub.unmodelled == stub.name);
    return nullptr;
  }
  if (variant == stub.variants.end()) {
    const Transfer& first = stub.variants.front().transfers.front();
    const std::byte* place = place_of(first, slots);
    note_error(
        first.place.path,
        "is " +
            (place != nullptr ? format_number(to_number(load_value(place, first.place), first.place.type))
                              : "null") +
            ", and no entry of the stub matches the call");
    return nullptr;
  }
  return &*variant;
}

void CallBridge::finish_stub(const Stub& stub, const StubVariant& variant) {
  if (const auto& bus = variant.transmits_on) record_frame_error([&] { frames_.transmit(*bus); });
  if (const auto& counter = variant.counter) {
    write_signal(*counter, ++call_counts_[counter->signal], stub.name);
    if (observer_ != nullptr) observer_->note_call_count(counter->signal);
  }
}

std::byte* CallBridge::place_of(const Transfer& transfer, Slots slots) const {
  const Location& location = transfer.place;
  std::byte* place = follow(static_cast<std::byte*>(slots[transfer.slot]) + location.offset, location);
  // The host is not instrumented. Without this check, a buffer that is too small for its stub would not be
  // reported.
  if (check_access_ != nullptr && place != nullptr && !location.hops.empty())
    check_access_(place, location.bit_count != 0 ? 1 : size_in_bytes(location.type));
  return place;
}

bool CallBridge::matches(const StubVariant& variant, Slots slots) const {
  for (const Transfer& transfer : variant.transfers) {
    if (transfer.kind != Kind::kMatch) break;
    const std::byte* place = place_of(transfer, slots);
    if (place == nullptr || load_value(place, transfer.place) != transfer.constant) return false;
  }
  return true;
}

void CallBridge::apply_at(std::byte* place, const Transfer& transfer) {
  if (place == nullptr) {
    note_error(transfer.place.path, "is a null pointer");
  } else if (transfer.kind == Kind::kToSignal) {
    write_signal(transfer.link, load_value(place, transfer.place), transfer.place.path);
  } else if (transfer.kind == Kind::kToFrame) {
    frames_.take(transfer, place);
  } else if (transfer.kind == Kind::kFromFrame) {
    record_frame_error([&] { frames_.fill(transfer, place); });
  } else if (transfer.kind == Kind::kFromAddress) {
    store_as(place, memory_->address_of(transfer.source));
  } else if (const std::optional<Value> value = value_for(transfer)) {
    store_value(place, transfer.place, *value);
  }
  if (observer_ != nullptr && !error_) observer_->note_transfer(transfer, place);
}

void CallBridge::write_signal(const SignalLink& link, Value raw, const std::string& subject) {
  const std::optional<Value> value = link.conversion.to_signal(raw);
  if (!value) {
    note_error(subject, link.conversion.describe_misfit(raw));
  } else if (plan_->phase == Phase::kController) {
    bus_->write(link.signal, *value);
  } else if (const double number = to_double(*value, link.conversion.signal_type); !std::isfinite(number)) {
    note_error(subject, "is " + format_number(number) + ", but the values of a plant must stay finite");
  } else if (!std::exchange(held_writes_[link.signal], value)) {
    held_signals_.push_back(link.signal);
  }
}

std::optional<Value> CallBridge::value_for(const Transfer& transfer) {
  if (transfer.kind == Kind::kFromConstant) return transfer.constant;
  if (transfer.kind == Kind::kFromTime) {
    const auto nanoseconds = static_cast<Value>(tick_ * time_.step_ns);
    // An integer is cut to its width as it is stored, and so wraps as a timer does.
    if (!is_float(transfer.place.type)) return nanoseconds / transfer.constant;
    return from_double(static_cast<double>(nanoseconds) / static_cast<double>(transfer.constant));
  }
  const std::byte* variable =
      transfer.kind == Kind::kFromVariable ? memory_->address_of(transfer.source) : nullptr;
  if (transfer.kind == Kind::kFromVariable && variable == nullptr) {
    note_error(transfer.place.path, "is behind a null pointer");
    return std::nullopt;
  }
  const Value value =
      variable != nullptr ? load_value(variable, transfer.source) : inputs_[transfer.link.signal];
  const double number = to_double(value, transfer.link.conversion.signal_type);
  const std::optional<Value> raw = transfer.link.conversion.to_raw(value);
  if (!raw) note_error(transfer.place.path, "is NaN, which cannot be converted to an integer");
  if (plan_->phase == Phase::kPlant && !std::isfinite(number)) {
    note_error(transfer.place.path,
               "is " + format_number(number) + ", but the values of a plant must stay finite");
  }
  return raw;
}

void CallBridge::note_error(const std::string& subject, const std::string& cause) {
  if (!error_) error_ = ecu_name_ + ": " + subject + " " + cause;
}

}  // namespace sils::runtime
