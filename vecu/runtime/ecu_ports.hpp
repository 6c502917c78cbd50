#pragma once

#include <string>
#include <vector>

#include "vecu/runtime/memory/ecu_memory.hpp"
#include "vecu/runtime/memory/memory_access.hpp"

namespace sils::runtime {

/// Copies signals into an ECU's variables and out of them. Throws `ComponentError`.
class EcuPorts {
 public:
  EcuPorts(std::string ecu_name, const EcuPlan& plan, const EcuMemory& memory);

  /// With `skip_null`, an input behind a null pointer is not copied.
  void copy_in(const Value* signals, bool skip_null = false) const {
    for (const Port& port : plain_inputs_) {
      const Value value = signals[port.signal];
      if (must_be_finite_ && !is_finite(value)) fail_not_finite(port, value);
      store_as(port.address, value);
    }
    if (!converted_inputs_.empty()) convert_in(signals, skip_null);
  }

  /// With `skip_null`, an output behind a pointer that is still null keeps its signal's value.
  void copy_out(SignalTable& bus, bool skip_null = false) const {
    for (const Port& port : plain_outputs_) {
      const auto value = load_as<Value>(port.address);
      if (must_be_finite_ && !is_finite(value)) fail_not_finite(port, value);
      bus.write(port.signal, value);
    }
    if (!converted_outputs_.empty()) convert_out(bus, skip_null);
  }

 private:
  struct Port {
    SignalId signal = 0;
    std::byte* address = nullptr;
    const EcuBinding* binding = nullptr;
  };

  /// Tests the exponent's bits, because the value is in an integer register.
  static bool is_finite(Value value) { return (value << 1U) < (Value{0x7FF} << 53U); }

  void convert_in(const Value* signals, bool skip_null) const;
  void convert_out(SignalTable& bus, bool skip_null) const;
  [[noreturn]] void fail_not_finite(const Port& port, Value value) const;
  [[noreturn]] void fail(const Port& port, const std::string& cause) const;

  std::string ecu_name_;
  /// A controller may read and write NaN. A plant must not.
  bool must_be_finite_;
  /// "Plain" is a double at a fixed address, bound to a double without scaling.
  std::vector<Port> plain_inputs_;
  std::vector<Port> plain_outputs_;
  std::vector<Port> converted_inputs_;
  std::vector<Port> converted_outputs_;
};

}  // namespace sils::runtime
