#pragma once

#include "bus/can/frame.hpp"
#include "harness/tests/support/target_folder.hpp"

namespace sils::test {

/// A folder with pt.dbc, for targets that have it as bus "pt".
class CanFolder : public TargetFolder {
 public:
  CanFolder();

  /// `bus_keys` is further members of the bus.
  void write_bus_target(EcuTarget target, const std::string& bus_keys = "") const;
  /// Of the last `run`: one message's frames, and their data as hexadecimal text such as "01 FF".
  [[nodiscard]] std::vector<can::CanFrame> frames(std::uint32_t key) const;
  [[nodiscard]] Strings payloads(std::uint32_t key) const;
};

inline constexpr std::uint32_t kWheels = 0x100;
inline constexpr std::uint32_t kCommand = 0x200;
inline constexpr std::uint32_t kButton = 0x300;
inline constexpr std::uint32_t kPages = 0x400;
inline constexpr std::uint32_t kRadar = can::frame_key(0x18FF0001, true);

/// Every tick it copies pt.WHEELS.Speed to `Out` and pt.COMMAND.Torque, and counts WHEELS in `Frames`.
EcuTarget relay_ecu();

/// A step or an eval on a message.
std::string fault(const std::string& type, const std::string& message, const std::string& more = "");
std::string period(const std::string& message, double min, double max, const std::string& more = "");
std::string absent(const std::string& message, const std::string& more = "");

/// It packs its own frames. Every 20 ms it runs `sending`, with the latest speed byte in `out` and `data[0]`.
EcuTarget driver_ecu(const std::string& sending, const std::string& can_keys = "");

}  // namespace sils::test
