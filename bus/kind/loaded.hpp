#pragma once

#include <memory>
#include <span>
#include <string>

#include "bus/base/wire.hpp"
#include "bus/can/runtime/can_network.hpp"
#include "bus/kind/kind.hpp"
#include "bus/signal/component.hpp"

namespace sils::kind {

/// Everything that this refers to outlives the `Component`.
struct RunContext {
  std::string name;
  TimeBase time;
  std::span<const Value> initial;
  /// This is null for a rig without a bus.
  can::CanNetwork* network = nullptr;
  std::uint32_t node = 0;
};

/// A component's plan and code in the worker. A search uses it for many runs, one after another.
class Loaded {
 public:
  Loaded() = default;
  Loaded(const Loaded&) = delete;
  Loaded(Loaded&&) = delete;
  Loaded& operator=(const Loaded&) = delete;
  Loaded& operator=(Loaded&&) = delete;
  virtual ~Loaded() = default;

  /// Creates the component for one run. This object must outlive the component.
  [[nodiscard]] virtual std::unique_ptr<Component> create(const RunContext& run) = 0;

  /// Saves the state that survives a run. It is called before the first run.
  virtual void keep_copy() = 0;
  /// Puts that state back between two runs.
  virtual void restore() = 0;

  /// Returns the size of the code's measurements, and copies them to `buffer` if they fit.
  [[nodiscard]] virtual std::size_t read_probe(std::span<char> buffer) const = 0;
  /// Code that was built to be observed then writes what it does up to that tick into the shared `log`.
  virtual void observe(std::span<std::byte> log, Tick last_tick) = 0;
};

/// This is all that a kind needs if it loads nothing before the run and has no probe.
template <class KindPlan, class KindComponent>
class LoadedPlan final : public Loaded {
 public:
  explicit LoadedPlan(std::string_view body) : plan_(wire::decode<KindPlan>(body)) {}

  [[nodiscard]] std::unique_ptr<Component> create(const RunContext& run) override {
    return std::make_unique<KindComponent>(plan_, run);
  }
  void keep_copy() override {}
  void restore() override {}
  [[nodiscard]] std::size_t read_probe(std::span<char> /*buffer*/) const override { return 0; }
  void observe(std::span<std::byte> /*log*/, Tick /*last_tick*/) override {}

 private:
  KindPlan plan_;
};

}  // namespace sils::kind
