#pragma once

#include <string>
#include <vector>

#include "bus/can/logs/can_log.hpp"

namespace sils::can {

/// Follows the channels of a log while it is read, and takes the frames of one.
class ChannelChoice {
 public:
  /// A number also chooses an interface whose name ends with that number, such as 1 for "can1".
  explicit ChannelChoice(std::optional<std::string> wanted) : wanted_(std::move(wanted)) {}

  /// Call this for each data frame.
  bool is_chosen(std::string_view channel);
  /// This is for the other events. A channel that has only those is no channel to choose from.
  [[nodiscard]] bool may_be_chosen(std::string_view channel) const;
  /// Throws `InputError` at the end of the log, unless exactly one channel fits.
  void require_one(const std::string& shown_name, const Origin& step) const;

 private:
  struct Channel {
    std::string name;
    bool fits = false;
    std::size_t frames = 0;
  };

  std::optional<std::string> wanted_;
  /// The chosen channel is the first that fits.
  std::vector<Channel> channels_;
  std::optional<std::size_t> chosen_;
};

}  // namespace sils::can
