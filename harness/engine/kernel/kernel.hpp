#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "bus/can/runtime/can_network.hpp"
#include "bus/kind/loaded.hpp"
#include "harness/engine/kernel/checksum.hpp"
#include "harness/engine/kernel/plan.hpp"

namespace sils::engine {

/// Steps a plan. Tick k is, in this order:
///
/// 1. the caller's writes, forces and releases;
/// 2. `sample`: the CAN frames that have arrived, each controller in the plan's order, then the recording of
/// sample k;
/// 3. `advance`: the buses, then the plants, all reading sample k.
///
/// Neither call allocates, looks up a name or makes a system call. Both may throw `ComponentError`.
class Kernel {
 public:
  using LoadedComponents = std::vector<std::shared_ptr<kind::Loaded>>;

  /// Loads the components, or takes over what an earlier kernel of the plan loaded. `plan` must outlive the
  /// kernel. Throws `SetupError`.
  explicit Kernel(const Plan& plan, const LoadedComponents& loaded = {});
  [[nodiscard]] LoadedComponents loaded() const;

  /// After `start`, a setup may only add variables to the one before.
  void set_up(const Setup& setup);
  /// Applies parameters, initialises, and puts the initial outputs on the bus.
  void start();
  /// Tells the components that the run is over. Call it after the last sample.
  void finish();

  [[nodiscard]] Tick now() const { return now_; }
  /// The checksum covers all samples so far.
  [[nodiscard]] std::uint64_t checksum() const { return checksum_; }
  /// The number of values in a sample: the signals, the variables, and then the status columns.
  [[nodiscard]] std::size_t width() const { return signal_count_ + variables_.size() + status_.size(); }

  void sample(Value* row) {
    if (network_) {
      deliver_and_step_controllers();
    } else {
      for (Component* controller : controllers_) controller->step(now_, bus_.values());
    }
    record_signals(row);
    if (has_more_than_signals_) record_variables(row + signal_count_);
  }

  void advance(const Value* row) {
    if (network_) {
      for (can::CanBus& bus : network_->buses()) bus.advance();
    }
    // Until a plant has written, the bus equals the sample, and its values arrive one copy sooner.
    const Value* inputs = plants_read_before_writing_ ? bus_.values() : row;
    for (Component* plant : plants_) plant->step(now_, std::exchange(inputs, row));
    ++now_;
  }

  [[nodiscard]] Value read(SignalId id) const;
  /// Reads any variable of a component. Returns nothing if a pointer on the way is invalid.
  [[nodiscard]] std::optional<Value> peek(std::uint32_t component, std::string_view place) const;
  void write(SignalId id, Value value);
  /// Writes the signal. A CAN message without a period is sent even if the value is unchanged.
  void set(SignalId id, Value value);
  void force(SignalId id, Value value);
  void release(SignalId id);

  [[nodiscard]] bool is_forced(SignalId id) const;

  /// Returns true if a reader was due at a tick from `from` to `until - 1`. `until` is the present tick or
  /// the next tick. If no component reads the signal, the recorder counts as its reader.
  [[nodiscard]] bool was_read(SignalId id, Tick from, Tick until) const;
  /// Returns the signals and the frame count of a message, as far as components read them.
  [[nodiscard]] std::vector<SignalId> inputs_from(std::uint32_t bus, std::uint32_t message) const;

  /// Returns null if the rig has no bus.
  [[nodiscard]] can::CanNetwork* network() const { return network_.get(); }
  /// Returns the network's id for a bus signal.
  [[nodiscard]] std::optional<SignalId> port_of(SignalId id) const;

  struct CodePlace {
    std::uint32_t component = 0;
    std::uint64_t offset = 0;
  };
  /// Finds the component whose library contains an address. It is safe in a signal handler.
  [[nodiscard]] std::optional<CodePlace> locate(std::uintptr_t address) const;
  [[nodiscard]] std::vector<std::string> component_names() const;

 private:
  /// The members are destroyed in reverse order, so a library is unloaded immediately after its run.
  struct Member {
    std::shared_ptr<kind::Loaded> loaded;
    std::unique_ptr<Component> component;
  };
  struct VariableState {
    Component* component = nullptr;
    std::uint32_t index = 0;
    /// While the variable is forced, this is the value that release restores.
    std::optional<Value> driven;
    /// A bus signal uses only this member, which is its place in the signal table.
    std::optional<SignalId> slot;
    bool may_be_absent = false;

    [[nodiscard]] Value read() const;
  };

  struct StatusState {
    StatusColumn column;
    Value start_value = 0;
  };

  [[nodiscard]] std::optional<SignalId> slot_of(SignalId id) const {
    return id < signal_count_ ? id : variables_[id - signal_count_].slot;
  }
  void deliver_and_step_controllers();

  /// Copies one value at a time, because a wider load of values that were just stored singly stalls the
  /// processor.
  void record_signals(Value* row) {
    const volatile Value* source = bus_.values();
    const std::size_t count = signal_count_;
    std::uint64_t sum = checksum_;
#pragma GCC unroll 8
    for (std::size_t id = 0; id < count; ++id) sum += checksum_term(row[id] = source[id]);
    checksum_ = sum;
  }
  void record_variables(Value* values);

  const Plan* plan_;
  SignalTable bus_;
  SignalId signal_count_;
  /// The network must outlive the components, which send through it.
  std::unique_ptr<can::CanNetwork> network_;
  std::vector<Member> members_;
  std::vector<Component*> controllers_;
  std::vector<can::NodeId> controller_nodes_;
  std::vector<Component*> plants_;
  std::vector<VariableState> variables_;
  std::vector<StatusState> status_;
  bool has_more_than_signals_ = false;
  bool plants_read_before_writing_ = true;
  Tick now_ = 0;
  std::uint64_t checksum_ = 0;
};

}  // namespace sils::engine
