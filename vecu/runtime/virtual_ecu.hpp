#pragma once

#include <span>
#include <string>
#include <vector>

#include "vecu/runtime/call_bridge.hpp"
#include "vecu/runtime/ecu_ports.hpp"

namespace sils::runtime {

/// Runs compiled software as a component. It is a controller, or a plant in C that runs in the plants' phase.
class VirtualEcu final : public Component, private DirectStep, private Processor::Code {
 public:
  /// `plan`, the signals' `initial` values and `memory` must outlive the component.
  VirtualEcu(const std::string& name, const EcuPlan& plan, TimeBase time, std::span<const Value> initial,
             EcuMemory& memory);
  VirtualEcu(const VirtualEcu&) = delete;
  VirtualEcu(VirtualEcu&&) = delete;
  VirtualEcu& operator=(const VirtualEcu&) = delete;
  VirtualEcu& operator=(VirtualEcu&&) = delete;
  ~VirtualEcu() override;

  /// Call this before `start`. The buses must outlive the component.
  void join(std::span<can::CanBus> buses, can::NodeId node) { bridge_.frames().join(buses, node); }
  /// Call this before `start`, for an observed build. The observer must outlive the component.
  void use_observer(Observer& observer) {
    observer_ = &observer;
    has_extras_ = true;
    bridge_.use_observer(observer);
  }

  /// Changes a parameter after `start`. If the value `is_kept`, it is also written at each later power-up.
  /// `parameter` must outlive the component. To change the value again, pass the same object.
  void tune(const EcuParameter& parameter, bool is_kept);
  /// Call this before `start`. An event whose condition holds for these values has not risen.
  void start_events_from(const Value* values) { watch_events(values); }
  /// Returns true if firmware is in its start-up, and has never finished a start-up that was this long.
  [[nodiscard]] bool is_stuck_in_start_up() const { return processor_ && processor_->is_stuck_in_start_up(); }
  [[nodiscard]] std::size_t read_access_log(std::span<char> buffer) const {
    return processor_ ? processor_->read_access_log(buffer) : 0;
  }

  void apply_setup(std::string_view encoded) override;
  void start(SignalTable& bus) override;
  void step(Tick tick, const Value* inputs) override;
  [[nodiscard]] bool was_due(SignalId signal, Tick from, Tick until) const override;
  [[nodiscard]] std::optional<Tick> next_due(Tick from) const override;
  [[nodiscard]] DirectStep* direct_step() override;
  void leave_functions_empty() override;
  void finish() override;
  [[nodiscard]] Value read_variable(std::uint32_t index) const override;
  void write_variable(std::uint32_t index, Value value) override;
  [[nodiscard]] bool has_variable(std::uint32_t index) const override;
  /// When the power comes on, a step writes the initial outputs first.
  [[nodiscard]] bool reads_before_writing() const override { return !plan_->power; }
  /// `place` is an encoded `Location`. This makes system calls.
  [[nodiscard]] std::optional<Value> peek(std::string_view place) const override;
  [[nodiscard]] std::optional<std::uint64_t> offset_of(std::uintptr_t address) const override {
    return memory_->offset_of(address);
  }
  [[nodiscard]] void* address_at(std::uint64_t offset) const override {
    return memory_->at(Location::Base::kLibrary, offset);
  }
  std::size_t report_threads(std::span<ThreadReport> reports) override {
    return processor_ ? processor_->report(reports) : 0;
  }
  [[nodiscard]] std::span<const FirmwareWarning> warnings() const override {
    return processor_ ? processor_->warnings().all() : std::span<const FirmwareWarning>();
  }

 private:
  struct Task {
    const EcuTask* plan = nullptr;
    void (*function)() = nullptr;
    Tick period_ticks = 1;
    Tick next_due = 0;
    /// See `running_function`. After the tasks come the events, the receivers, init, main and the vectors.
    std::uint32_t number = 0;
  };
  struct Event {
    const EcuEvent* plan = nullptr;
    bool holds = false;
    bool has_risen = false;
  };
  struct Parameter {
    const EcuParameter* plan = nullptr;
    /// The address is null if the parameter could not be applied before init.
    std::byte* address = nullptr;
    Value applied = 0;
    /// As after a SET step, the code may then replace the value.
    bool was_tuned = false;
  };

  [[nodiscard]] std::vector<Port> direct_inputs() const override { return ports_.plain_inputs(); }
  [[nodiscard]] std::vector<Port> direct_outputs() const override { return ports_.plain_outputs(); }
  void run_tasks(Tick tick) override;
  void write_outputs() override { ports_.copy_out(*bus_); }

  /// This is apart from run_tasks(), so that an ECU with one task saves no registers for a loop.
  void run_several_tasks(Tick tick);
  void step_with_extras(Tick tick, const Value* inputs);
  void step_tasks(Tick tick, const Value* inputs);
  void copy_in(const Value* inputs, bool skip_null);
  void call_event(const EcuEvent& event);
  /// Moves each task that is due on to its next time, and calls `run` with it.
  void for_each_due_task(Tick tick, const auto& run) {
    Tick next_due = kNever;
    for (Task& task : tasks_) {
      if (task.next_due == tick) {
        task.next_due += task.period_ticks;
        run(task);
      }
      next_due = std::min(next_due, task.next_due);
    }
    next_due_ = next_due;
  }
  /// Returns true if the condition of any event has become true.
  bool watch_events(const Value* inputs);
  [[nodiscard]] bool has_frames();
  void receive_frames();
  void publish(bool skip_null);
  [[nodiscard]] bool is_enabled(const InterruptPlan& interrupt) const;
  /// Call this before a handler, with its number. Returns false if the handler is not enabled.
  bool enter(std::size_t function, const InterruptPlan& interrupt);
  [[nodiscard]] std::uint32_t number_of_init() const {
    return static_cast<std::uint32_t>(tasks_.size() + events_.size() + plan_->receivers.size() + 1);
  }

  void step_firmware(Tick tick, const Value* inputs);
  /// Call this for a place that `sils` writes, and that may be in the memory of a chip.
  void note_write(const Location& location);
  void request_interrupts(Tick tick);
  void run_main() override;
  void run_handler(const InterruptRequest& request) override;

  [[nodiscard]] bool has_power(const Value* inputs) const;
  void power_up(Tick tick);
  void power_down(bool is_reset = false);
  void construct_objects(bool is_first_start);
  void prepare_memory(bool include_nvm);
  void write_parameters(bool include_nvm);
  void check_calibration() const;
  [[noreturn]] void refuse_write_without_power(const Location& location) const;
  void start_code(Tick tick);
  void restore_parameters() override { prepare_memory(false); }
  void run_init() override;
  /// If either path contains a pointer, only the running ECU shows that an input overwrites a location.
  void refuse_overwritten(const Location& location, const std::byte* address) const;
  [[nodiscard]] std::byte* address_of_variable(std::uint32_t index) const;

  const EcuPlan* plan_;
  std::span<const Value> initial_;
  EcuSetup setup_;
  EcuMemory* memory_;
  EcuPorts ports_;
  CallBridge bridge_;
  /// Only firmware has a processor.
  std::unique_ptr<Processor> processor_;
  /// Only an observed build has an observer.
  Observer* observer_ = nullptr;
  /// This is the firmware's function that runs when its processor goes on.
  std::uint32_t suspended_function_ = 0;
  std::vector<Task> tasks_;
  std::vector<Event> events_;
  std::vector<Parameter> parameters_;
  /// For each variable of the setup, this says whether a step has written it.
  std::vector<bool> was_written_;
  std::vector<const Location*> inputs_behind_pointers_;
  Tick next_due_ = kNever;
  /// For firmware, this is the last tick in which any code ran.
  Tick last_event_ = -1;
  bool is_plant_;
  /// The extras are power, events, frames, registers, glue, enables, firmware and an observer. Without them,
  /// a step takes a faster path.
  bool has_extras_;
  bool is_powered_ = false;
  SignalTable* bus_ = nullptr;
};

}  // namespace sils::runtime
