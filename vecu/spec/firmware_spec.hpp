#pragma once

#include "vecu/spec/ecu_spec.hpp"

namespace sils::spec {

/// Reads "main" and the keys that belong to it. Call this after "memory" is read, and before the bindings.
void read_firmware_keys(const JsonNode& component, const SignalCatalog& signals, EcuSpec& spec);

/// Reads the keys "enabled" and "irq" of a handler.
InterruptSpec read_interrupt(const JsonNode& handler, const EcuSpec& spec);

/// Decides whether the ECU is firmware, and how its sources are rewritten. Call this after all stubs are
/// read.
void settle_firmware(const JsonNode& component, EcuSpec& spec);

}  // namespace sils::spec
