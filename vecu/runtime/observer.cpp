#include "vecu/runtime/observer.hpp"

#include <cstring>

namespace sils::runtime {
namespace {

std::uint32_t low_bits_of(const void* address) {
  return static_cast<std::uint32_t>(reinterpret_cast<std::uintptr_t>(address));
}

sils_event event_at(sils_event_kind kind, const void* address, std::size_t size) {
  sils_event event{.address = low_bits_of(address),
                   .kind = static_cast<std::uint8_t>(kind),
                   .size = static_cast<std::uint8_t>(std::min(size, sizeof event.value))};
  std::memcpy(&event.value, address, event.size);
  return event;
}

}  // namespace

void Observer::add_with_addresses(sils_event_kind kind, std::uint64_t value) {
  add({.subject = component_,
       .context = plan_->image.glue ? low_bits_of(memory_->at(Location::Base::kGlue, 0)) : 0,
       .address = low_bits_of(memory_->at(Location::Base::kLibrary, 0)),
       .kind = static_cast<std::uint8_t>(kind),
       .value = value});
}

void Observer::begin_step(Tick tick) {
  if (log_ != nullptr && tick > last_tick_) log_->is_on = 0;
  add_with_addresses(SILS_EVENT_STEP, static_cast<std::uint64_t>(tick));
}

void Observer::note_power_up() {
  const ObservedImage& image = plan_->image.observed.value();  // NOLINT(*-optional-access): it is observed
  store_as(memory_->at(Location::Base::kLibrary, image.log_in_library), static_cast<void*>(log_));
  if (plan_->image.glue)
    store_as(memory_->at(Location::Base::kGlue, image.log_in_glue), static_cast<void*>(log_));
  add_with_addresses(SILS_EVENT_POWER_UP, 0);
}

void Observer::note_bindings(sils_event_kind kind, std::span<const EcuBinding> bindings) {
  for (const EcuBinding& binding : bindings)
    note_place(kind, binding.link.signal, memory_->address_of(binding.location), binding.location);
}

void Observer::note_samples(std::span<const ExposedVariable> variables) {
  for (std::uint32_t index = 0; index < variables.size(); ++index) {
    const Location& location = variables[index].location;
    note_place(SILS_EVENT_SAMPLE, index, memory_->address_of(location), location);
  }
}

void Observer::note_trigger(const Condition& event) {
  event.for_each_signal(
      [this](const Operand& operand) { add({.subject = operand.signal, .kind = SILS_EVENT_TRIGGER}); });
}

void Observer::note_set(const std::byte* address, const Location& location) {
  add_with_addresses(SILS_EVENT_STEP, kBeforeNextStep);
  note_place(SILS_EVENT_SET, 0, address, location);
}

void Observer::note_place(sils_event_kind kind, std::uint32_t subject, const std::byte* address,
                          const Location& location, std::uint32_t context) {
  if (address == nullptr) return;
  const std::size_t size = location.bit_count != 0 ? (location.bit_offset + location.bit_count + 7U) / 8U
                                                   : size_in_bytes(location.type);
  sils_event event = event_at(kind, address, size);
  event.subject = subject;
  event.context = context;
  event.offset = location.bit_offset;
  event.bit_count = location.bit_count;
  add(event);
}

void Observer::note_transfer(const Transfer& transfer, const std::byte* place) {
  const auto note = [&](sils_event_kind kind, std::uint32_t subject) {
    note_place(kind, subject, place, transfer.place);
  };
  switch (transfer.kind) {
    case Transfer::Kind::kFromSignal: note(SILS_EVENT_INPUT, transfer.link.signal); break;
    case Transfer::Kind::kToSignal: note(SILS_EVENT_OUTPUT, transfer.link.signal); break;
    case Transfer::Kind::kFromTime: note(SILS_EVENT_TIME, 0); break;
    case Transfer::Kind::kFromVariable:
      note_place(SILS_EVENT_ARGUMENT, low_bits_of(memory_->address_of(transfer.source)), place,
                 transfer.place, static_cast<std::uint32_t>(size_in_bytes(transfer.source.type)));
      break;
    case Transfer::Kind::kFromConstant: note(SILS_EVENT_CONSTANT, 0); break;
    case Transfer::Kind::kFromAddress: add(event_at(SILS_EVENT_CONSTANT, place, sizeof place)); break;
    case Transfer::Kind::kFromFrame:
    case Transfer::Kind::kToFrame:
    case Transfer::Kind::kMatch:
    case Transfer::Kind::kToSleep: break;
  }
}

void Observer::note_frame(sils_event_kind kind, const can::CanFrame& frame) {
  add({.subject = frame.bus,
       .context = frame.key,
       .kind = static_cast<std::uint8_t>(kind),
       .size = frame.length,
       .value = static_cast<std::uint64_t>(frame.end_ns)});
}

void Observer::note_payload(sils_event_kind kind, const can::CanFrame& frame, const void* bytes,
                            std::size_t size) {
  for (std::size_t done = 0; done < size; done += sizeof(std::uint64_t)) {
    sils_event event = event_at(kind, static_cast<const std::byte*>(bytes) + done, size - done);
    event.subject = frame.bus;
    event.context = frame.key;
    event.offset = static_cast<std::uint8_t>(done);
    add(event);
  }
}

}  // namespace sils::runtime
