#pragma once

#include "bus/can/runtime/bus_plan.hpp"
#include "bus/can/runtime/message_index.hpp"

namespace sils::can {

/// What an ECU or a case says about a frame that it has packed itself.
struct RawFrame {
  /// The identifier may include `kExtendedIdFlag`.
  std::uint64_t id = 0;
  std::optional<std::uint64_t> length;
  std::optional<bool> is_extended;
  std::optional<bool> is_fd;
  /// A case may send a frame of the wrong kind as a fault, and may send a long J1939 message whole.
  bool is_from_case = false;
};

/// Completes raw frames from what the bus knows of their messages.
class RawFrameRules {
 public:
  /// `plan` must outlive this object.
  RawFrameRules(const BusPlan& plan, std::uint16_t bus);

  struct Completed {
    /// The data is zero, and the length is padded to a valid frame length.
    CanFrame frame;
    /// The sender provides this number of bytes.
    std::size_t data_bytes = 0;
    std::uint32_t message = kNoMessage;
  };
  /// Throws `ComponentError`, with the name of the message, if the bus cannot carry the frame.
  [[nodiscard]] Completed complete(const RawFrame& raw) const;

  /// Returns "pt.MESSAGE", or "0x7DF on pt".
  [[nodiscard]] std::string name_of(std::uint32_t key) const;

  [[nodiscard]] const MessageIndex& index() const { return index_; }

 private:
  [[nodiscard]] std::uint32_t key_of(const RawFrame& raw) const;

  const BusPlan* plan_;
  std::uint16_t bus_;
  MessageIndex index_;
};

}  // namespace sils::can
