#include "bus/can/logs/channel_choice.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "bus/base/text.hpp"

namespace sils::can {

bool ChannelChoice::is_chosen(std::string_view channel) {
  constexpr std::size_t kMostChannels = 256;
  std::size_t index = 0;
  while (index < channels_.size() && channels_[index].name != channel) ++index;
  if (index == channels_.size()) {
    if (index == kMostChannels)
      throw InputError(fmt::format("a CAN log can have at most {} channels", index));
    channels_.push_back({std::string(channel), may_be_chosen(channel)});
    if (!chosen_ && channels_.back().fits) chosen_ = index;
  }
  ++channels_[index].frames;
  return chosen_ == index;
}

bool ChannelChoice::may_be_chosen(std::string_view channel) const {
  return !wanted_ || channel == *wanted_ ||
         channel.substr(channel.find_last_not_of("0123456789") + 1) == *wanted_;
}

void ChannelChoice::require_one(const std::string& shown_name, const Origin& step) const {
  if (channels_.empty())
    step.fail(fmt::format("{} has no CAN data frames in the format of ASC, BLF or candump", shown_name));
  const auto fitting = std::ranges::count_if(channels_, &Channel::fits);
  if (fitting == 1) return;
  std::vector<std::string> listed;
  listed.reserve(channels_.size());
  for (const Channel& channel : channels_)
    listed.push_back(fmt::format("{} ({} frames)", printable(channel.name.substr(0, 40)), channel.frames));
  std::ranges::sort(listed);
  step.fail(
      fmt::format(R"({} has {}; give the step one of these as its "channel": {})", shown_name,
                  fitting == 0 ? "no data frames on channel " + wanted_.value_or("") : "several channels",
                  fmt::join(listed, ", ")));
}

}  // namespace sils::can
