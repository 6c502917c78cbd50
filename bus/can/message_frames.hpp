#pragma once

#include <span>

#include "bus/can/dbc.hpp"
#include "bus/can/runtime/transport_reader.hpp"

namespace sils::can {

MessageIndex index_messages(const Dbc& dbc);

/// Turns the frames of a trace into one frame for each message that arrived. That frame has the key from the
/// DBC file, and the whole payload of a long J1939 message.
class MessageFrames {
 public:
  /// Each element has a member `dbc`, which must outlive this object.
  explicit MessageFrames(const auto& buses) {
    for (const auto& bus : buses) add_bus(*bus.dbc);
  }

  /// The result is valid until the next call.
  std::span<const CanFrame> read(std::span<const CanFrame> frames);

 private:
  struct J1939Bus {
    const Dbc* dbc = nullptr;
    MessageIndex index;
    TransportReader transport;
  };

  void add_bus(const Dbc& dbc);

  std::size_t bus_count_ = 0;
  /// The key is the position of the bus. The frames of other buses need no change.
  std::map<std::size_t, J1939Bus> buses_;
  std::vector<CanFrame> messages_;
};

}  // namespace sils::can
