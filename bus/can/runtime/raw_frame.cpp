#include "bus/can/runtime/raw_frame.hpp"

#include "bus/signal/component.hpp"

namespace sils::can {

RawFrameRules::RawFrameRules(const BusPlan& plan, std::uint16_t bus) : plan_(&plan), bus_(bus) {
  for (std::uint32_t index = 0; index < plan.messages.size(); ++index) {
    const MessagePlan& message = plan.messages[index];
    if (!message.name.empty()) index_.add(index, message.key, message.is_j1939);
  }
}

RawFrameRules::Completed RawFrameRules::complete(const RawFrame& raw) const {
  const std::uint32_t key = key_of(raw);
  const std::uint32_t found = index_.find(key);
  const MessagePlan* message = found != kNoMessage ? &plan_->messages[found] : nullptr;
  const std::uint64_t length =
      raw.length.value_or(message != nullptr ? message->length : kClassicPayloadBytes);
  const bool is_usually_fd = message != nullptr
                                 ? (message->flags & CanFrame::kFd) != 0
                                 : plan_->is_all_fd || (plan_->carries_fd && length > kClassicPayloadBytes);
  const bool is_fd = raw.is_fd.value_or(is_usually_fd);
  const auto require_at_most = [&](std::size_t most, const char* limited_by) {
    if (length <= most) return;
    throw ComponentError("the payload of " + name_of(key) + " has " + std::to_string(length) +
                         " bytes, but " + limited_by + " has at most " + std::to_string(most));
  };
  // J1939 fills a short message up to 8 bytes.
  if (message != nullptr) {
    require_at_most(std::max<std::size_t>(message->length, message->is_j1939 ? kClassicPayloadBytes : 0),
                    "that message");
  }
  if (message != nullptr && message->transport_bytes != 0 && raw.is_from_case && !is_fd) {
    return {
        {0, key, bus_, static_cast<std::uint8_t>(length), 0, {}}, static_cast<std::size_t>(length), found};
  }
  require_at_most(is_fd ? kFdPayloadBytes : kClassicPayloadBytes,
                  is_fd ? "a CAN FD frame" : "a classic CAN frame");
  if (is_fd && !plan_->carries_fd) {
    throw ComponentError(name_of(key) +
                         R"( is sent as CAN FD, but the bus has no "data_bitrate" and is not "fd")");
  }
  if (message != nullptr && is_fd != is_usually_fd && !raw.is_from_case) {
    throw ComponentError(message->name + (is_fd ? " is a classic CAN message, but is sent as CAN FD"
                                                : " is a CAN FD message, but is sent as classic CAN"));
  }
  const auto bytes = static_cast<std::size_t>(length);
  const std::uint8_t flags =
      message != nullptr && is_fd == is_usually_fd ? message->flags : plan_->flags_for(is_fd);
  return {{0, key, bus_, padded_length(bytes), flags, {}}, bytes, found};
}

std::string RawFrameRules::name_of(std::uint32_t key) const {
  if (const std::uint32_t found = index_.find(key); found != kNoMessage) return plan_->messages[found].name;
  return format_id(key & ~kExtendedIdFlag) + " on " + plan_->name;
}

std::uint32_t RawFrameRules::key_of(const RawFrame& raw) const {
  const std::uint64_t id = raw.id & ~std::uint64_t{kExtendedIdFlag};
  const auto is_known = [&](bool is_extended) {
    const std::uint32_t key = frame_key(static_cast<std::uint32_t>(id), is_extended);
    const std::uint32_t found = index_.find(key);
    return found != kNoMessage && plan_->messages[found].key == key;
  };
  const bool is_extended =
      raw.is_extended ? *raw.is_extended
                      : id != raw.id || id > kHighestStandardId || (!is_known(false) && is_known(true));
  if (id > (is_extended ? kHighestExtendedId : kHighestStandardId)) {
    throw ComponentError("the identifier " + format_id(raw.id) + " does not fit " +
                         (is_extended ? "29" : "11") + " bits");
  }
  return frame_key(static_cast<std::uint32_t>(id), is_extended);
}

}  // namespace sils::can
