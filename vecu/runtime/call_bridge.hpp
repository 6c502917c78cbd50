#pragma once

#include <optional>
#include <string>
#include <vector>

#include "vecu/runtime/firmware/processor.hpp"
#include "vecu/runtime/frame_bridge.hpp"
#include "vecu/runtime/memory/address_sanitizer.hpp"
#include "vecu/runtime/memory/ecu_memory.hpp"

namespace sils::runtime {

/// Carries calls both ways: from the host into the ECU with arguments, and from the ECU into its stubs.
class CallBridge {
 public:
  /// `plan` and `memory` must outlive this object.
  CallBridge(std::string ecu_name, const EcuPlan& plan, const EcuMemory& memory, TimeBase time,
             std::size_t signal_count);

  /// Connects the glue's stubs to this bridge, and resets the call counters. Before this, stubs do nothing
  /// and return 0.
  void connect(SignalTable& bus);
  void disconnect();
  /// The stubs of firmware act on its processor, which must outlive the calls.
  void use_processor(Processor& processor) { processor_ = &processor; }
  void use_observer(Observer& observer) {
    observer_ = &observer;
    frames_.use_observer(observer);
  }

  /// Sets the time and the inputs for the following calls.
  void enter(Tick tick, const Value* inputs) {
    tick_ = tick;
    inputs_ = inputs;
  }
  /// Throws `ComponentError`, also for an error in a stub that the ECU called.
  void call(const EcuCall& call);
  /// From now on, the ECU's functions are not called. The pointers that they would set stay null.
  void skip_calls() { skips_calls_ = true; }
  [[nodiscard]] bool skips_calls() const { return skips_calls_; }

  [[nodiscard]] FrameBridge& frames() { return frames_; }
  /// Passes a frame to the ECU. Throws as `call` does.
  void receive(const EcuReceiver& receiver, const can::CanFrame& frame);

  /// A plant's calls write to the bus only now, at the end of its period.
  void publish_held_writes();

 private:
  using Slots = void* const*;

  static void on_stub(void* bridge, unsigned stub, Slots slots);
  void run_stub(const Stub& stub, Slots slots);
  void run_firmware_stub(const Stub& stub, Slots slots);
  /// Returns null after an error.
  const StubVariant* find_variant(const Stub& stub, Slots slots);
  void finish_stub(const Stub& stub, const StubVariant& variant);
  void sleep(const Transfer& duration, Slots slots);
  [[nodiscard]] std::byte* place_of(const Transfer& transfer, Slots slots) const;
  [[nodiscard]] bool matches(const StubVariant& variant, Slots slots) const;
  void apply(const Transfer& transfer, Slots slots) { apply_at(place_of(transfer, slots), transfer); }
  void apply_at(std::byte* place, const Transfer& transfer);
  void record_frame_error(const auto& use_frames);
  void write_signal(const SignalLink& link, Value raw, const std::string& subject);
  [[nodiscard]] std::optional<Value> value_for(const Transfer& transfer);
  void note_error(const std::string& subject, const std::string& cause);

  std::string ecu_name_;
  const EcuPlan* plan_;
  const EcuMemory* memory_;
  TimeBase time_;
  address_sanitizer::AccessCheck check_access_ = address_sanitizer::find_access_check();
  FrameBridge frames_;
  SignalTable* bus_ = nullptr;
  Processor* processor_ = nullptr;
  Observer* observer_ = nullptr;
  bool skips_calls_ = false;
  Tick tick_ = 0;
  const Value* inputs_ = nullptr;
  /// The counters are indexed by signal, so that stubs can share a counter.
  std::vector<Value> call_counts_;
  /// Only a plant uses these: the delayed write for each signal, and the signals that have such a write.
  std::vector<std::optional<Value>> held_writes_;
  std::vector<SignalId> held_signals_;
  /// The error is kept until the ECU's code has returned, because an exception must not pass through that
  /// code.
  std::optional<std::string> error_;
};

}  // namespace sils::runtime
