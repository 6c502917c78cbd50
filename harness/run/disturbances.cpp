#include "harness/run/disturbances.hpp"

#include <algorithm>
#include <utility>

namespace sils {

Disturbances::Disturbances(std::span<const WatchedMessage> messages, TimeBase time, bool has_actions)
    : messages_(messages), time_(time), has_actions_(has_actions), states_(messages.size(), State::kLive) {
  for (std::size_t index = 0; index < messages.size(); ++index) {
    const bool starts_unsent = !messages[index].unsent_columns.empty();
    if (starts_unsent) changes_.push_back({0, false, index, State::kUnsent});
    if (starts_unsent || has_actions) followed_.push_back(index);
  }
}

void Disturbances::add_action(const BusAction& action, Tick tick) {
  for (std::size_t index = 0; action.is_fault() && index < messages_.size(); ++index) {
    if (messages_[index].bus == action.bus &&
        std::ranges::count(action.messages, messages_[index].message) != 0) {
      changes_.push_back({tick, false, index, State::kDisturbed});
    }
  }
}

void Disturbances::add_frames(std::span<const CanFrame> frames) {
  if (followed_.empty()) return;
  for (const CanFrame& frame : frames) {
    const auto followed = std::ranges::find_if(followed_, [&](std::size_t index) {
      return messages_[index].key == frame.key && messages_[index].bus == frame.bus;
    });
    if (followed == followed_.end()) continue;
    const State state = frame.has(CanFrame::kDisturbed) ? State::kDisturbed : State::kLive;
    changes_.push_back({frame.delivery_tick(time_), true, *followed, state});
    if (!has_actions_) followed_.erase(followed);
  }
}

void Disturbances::mark_until(Tick end, std::vector<Marker>& markers) {
  std::ranges::stable_sort(changes_, {},
                           [](const Change& change) { return std::pair(change.tick, change.is_frame); });
  const auto later = std::ranges::lower_bound(changes_, end, {}, &Change::tick);
  for (const Change& change : std::span(changes_.begin(), later)) {
    const State before = std::exchange(states_[change.message], change.state);
    if (before == change.state) continue;
    const WatchedMessage& message = messages_[change.message];
    const bool is_live = change.state == State::kLive;
    for (const SignalId column :
         (is_live ? before : change.state) == State::kUnsent ? message.unsent_columns : message.columns) {
      markers.push_back({is_live ? Marker::Kind::kLive : Marker::Kind::kStale, column, change.tick});
    }
  }
  changes_.erase(changes_.begin(), later);
}

}  // namespace sils
