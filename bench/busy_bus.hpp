#pragma once

#include <filesystem>

namespace sils::bench {

/// Adds to the ECUs of bench/can a DBC and a target whose 500 kbit/s bus is 60% loaded.
void write_busy_bus(const std::filesystem::path& folder);

}  // namespace sils::bench
