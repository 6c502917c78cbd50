#include "vecu/runtime/ecu_ports.hpp"

namespace sils::runtime {
namespace {

bool is_plain(const EcuBinding& binding) {
  return binding.link.conversion.changes_nothing() && binding.location.type == Type::kF64 &&
         binding.location.hops.empty();
}

}  // namespace

EcuPorts::EcuPorts(std::string ecu_name, const EcuPlan& plan, const EcuMemory& memory)
    : ecu_name_(std::move(ecu_name)), must_be_finite_(plan.phase == Phase::kPlant) {
  const auto port_of = [&](const EcuBinding& binding) {
    return Port{binding.link.signal, memory.start_of(binding.location), &binding};
  };
  for (const EcuBinding& input : plan.inputs) {
    (is_plain(input) ? plain_inputs_ : converted_inputs_).push_back(port_of(input));
  }
  for (const EcuBinding& output : plan.outputs) {
    (is_plain(output) ? plain_outputs_ : converted_outputs_).push_back(port_of(output));
  }
}

void EcuPorts::convert_in(const Value* signals, bool skip_null) const {
  for (const Port& port : converted_inputs_) {
    const Conversion& conversion = port.binding->link.conversion;
    const Value value = signals[port.signal];
    if (must_be_finite_ && is_float(conversion.signal_type) && !is_finite(value))
      fail_not_finite(port, value);
    const std::optional<Value> raw = conversion.to_raw(value);
    if (!raw) fail(port, "is NaN, which cannot be converted to an integer");
    std::byte* address = follow(port.address, port.binding->location);
    if (address == nullptr && skip_null) continue;
    if (address == nullptr) fail(port, "is behind a null pointer");
    store_value(address, port.binding->location, *raw);
  }
}

void EcuPorts::convert_out(SignalTable& bus, bool skip_null) const {
  for (const Port& port : converted_outputs_) {
    const Conversion& conversion = port.binding->link.conversion;
    const std::byte* address = follow(port.address, port.binding->location);
    if (address == nullptr && skip_null) continue;
    if (address == nullptr) fail(port, "is behind a null pointer");
    const Value raw = load_value(address, port.binding->location);
    const std::optional<Value> value = conversion.to_signal(raw);
    if (!value) fail(port, conversion.describe_misfit(raw));
    if (must_be_finite_ && is_float(conversion.signal_type) && !is_finite(*value))
      fail_not_finite(port, *value);
    bus.write(port.signal, *value);
  }
}

void EcuPorts::fail_not_finite(const Port& port, Value value) const {
  fail(port,
       "is " + format_number(to_double(value, Type::kF64)) + ", but the values of a plant must stay finite");
}

void EcuPorts::fail(const Port& port, const std::string& cause) const {
  throw ComponentError(ecu_name_ + ": \"" + port.binding->location.path + "\" (signal \"" +
                       port.binding->signal_name + "\") " + cause);
}

}  // namespace sils::runtime
