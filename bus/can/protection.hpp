#pragma once

#include "bus/can/bus_catalog.hpp"

/// These functions read the alive counters and the checksums of a bus. They throw `InputError`.
namespace sils::can {

CounterPlan read_counter(const JsonNode& node, const BusSpec& spec, std::uint32_t message);

/// Sets the message's checksum. An AUTOSAR E2E profile also sets its counter, so call this after
/// `read_counter`.
void read_checksum(const JsonNode& node, BusSpec& spec, std::uint32_t message);

}  // namespace sils::can
