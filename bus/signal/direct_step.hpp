#pragma once

#include <cstddef>
#include <vector>

#include "bus/signal/signal.hpp"
#include "bus/signal/time.hpp"

namespace sils::inline signal {

/// Tests the exponent of a double that is in an integer register.
inline bool has_finite_bits(Value value) { return (value << 1U) < (Value{0x7FF} << 53U); }

/// The parts of a step that, at every tick, copies signals into doubles, runs tasks, and copies doubles into
/// signals. The kernel can then copy from one component straight to the next.
class DirectStep {
 public:
  struct Port {
    SignalId signal = 0;
    std::byte* address = nullptr;
  };

  DirectStep() = default;
  DirectStep(const DirectStep&) = delete;
  DirectStep(DirectStep&&) = delete;
  DirectStep& operator=(const DirectStep&) = delete;
  DirectStep& operator=(DirectStep&&) = delete;
  virtual ~DirectStep() = default;

  [[nodiscard]] virtual std::vector<Port> direct_inputs() const = 0;
  [[nodiscard]] virtual std::vector<Port> direct_outputs() const = 0;
  virtual void run_tasks(Tick tick) = 0;
  /// For a plant, this throws `ComponentError` if an output is not finite.
  virtual void write_outputs() = 0;
};

}  // namespace sils::inline signal
