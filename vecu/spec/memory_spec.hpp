#pragma once

#include "vecu/spec/ecu_spec.hpp"

/// Reads the addresses in an ECU's keys.
namespace sils::spec {

std::uint64_t read_memory_number(const JsonNode& node);

/// Reads an entry of "memory".
runtime::RegisterRange read_register_range(const JsonNode& node, const EcuSpec& spec);

/// Reads the keys "address", "type", "bit" and "bits". The place must be in one of the `mapped` ranges.
runtime::Location read_register(const JsonNode& node, std::span<const runtime::RegisterRange> mapped);

}  // namespace sils::spec
