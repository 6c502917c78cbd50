#pragma once

#include <string>
#include <vector>

#include "vecu/runtime/ecu_ports.hpp"

namespace sils {

/// Compiled software as a component: a controller, or in the plants' phase a plant written in C.
class VirtualEcu final : public Component {
 public:
  /// Loads the library. `plan` must outlive the component.
  VirtualEcu(const std::string& name, const EcuPlan& plan);

  /// After `start`, only further variables count.
  void set_up(const EcuSetup& setup) { setup_ = setup; }
  [[nodiscard]] const LoadedLibrary& library() const { return library_; }

  void start(SignalTable& bus) override;
  void step(Tick tick, const Value* inputs) override;
  [[nodiscard]] bool was_due(SignalId signal, Tick from, Tick until) const override;
  [[nodiscard]] Value read_variable(std::uint32_t index) const override;
  void write_variable(std::uint32_t index, Value value) override;

 private:
  using Function = void (*)();
  struct Task {
    Function function = nullptr;
    Tick period_ticks = 1;
    Tick next_due = 0;
  };

  [[nodiscard]] Function function_of(const EcuCall& call) const;
  [[nodiscard]] std::byte* address_of(const Location& location) const;
  [[nodiscard]] std::byte* address_of_variable(std::uint32_t index) const;
  void initialise();
  void run_due_tasks(Tick tick);

  const EcuPlan* plan_;
  EcuSetup setup_;
  LoadedLibrary library_;
  EcuPorts ports_;
  std::vector<Task> tasks_;
  Tick next_due_ = kNever;
  bool is_plant_;
  SignalTable* bus_ = nullptr;
};

}  // namespace sils
