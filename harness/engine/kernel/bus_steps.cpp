#include "harness/engine/kernel/bus_steps.hpp"

namespace sils::engine {

BusSteps::BusSteps(Kernel& kernel, const Stimulus& stimulus) : kernel_(&kernel) {
  constexpr std::size_t kMostPendingWrites = 256;
  if (kernel.network() == nullptr) return;
  unseen_.reserve(stimulus.steps.size() + kMostPendingWrites);
  faults_.resize(stimulus.steps.size());
  replays_.resize(kernel.network()->buses().size());
  unseen_frames_.reserve(stimulus.steps.size());
  for (std::size_t index = 0; index < faults_.size(); ++index) {
    const auto* step = std::get_if<BusStep>(&stimulus.steps[index].action);
    if (step != nullptr && step->actions.size() == 1)
      faults_[index].inputs = inputs_that_can_miss(step->actions.front());
  }
}

std::vector<SignalId> BusSteps::inputs_that_can_miss(const can::BusAction& action) const {
  const bool is_sent = action.kind == can::BusAction::Kind::kSend;
  if ((!is_sent && action.kind != can::BusAction::Kind::kCorrupt) || action.messages.empty()) return {};
  const can::CanNetwork& network = *kernel_->network();
  std::vector<SignalId> inputs = kernel_->inputs_from(action.bus, action.messages.front());
  const bool is_counted = std::erase_if(inputs, [&](SignalId id) {
                            return network.address(id).kind == can::BusAddress::Kind::kFrameCount;
                          }) != 0;
  // A frame count keeps an extra frame, and an ECU at frame level gets every frame.
  if ((is_sent && is_counted) || (!inputs.empty() && network.has_frame_receiver(inputs.front())))
    inputs.clear();
  return inputs;
}

void BusSteps::apply_actions(const BusStep& step, MissedWrite place, bool may_be_missed) {
  FaultUse& use = faults_[place.step_index];
  for (const can::BusAction& action : step.actions) {
    if (action.is_fault() && !may_be_missed && !use.first_applied_at) use.first_applied_at = place.tick;
    kernel_->network()->apply(action, use.has_affected_a_frame);
  }
  const auto is_its_own = [&](const UnreadFrame& frame) { return frame.step.step_index == place.step_index; };
  if (!may_be_missed && !use.inputs.empty() && std::ranges::none_of(unseen_frames_, is_its_own))
    unseen_frames_.push_back({place});
}

void BusSteps::start_replay(const can::Replay& replay, MissedWrite place, bool may_be_missed) {
  if (const auto earlier = incomplete_replay(replay.bus)) note_missed(*earlier);
  replays_[replay.bus] = may_be_missed ? std::nullopt : std::optional(place);
  kernel_->network()->buses()[replay.bus].start_replay(replay);
  for (UnreadWrite& earlier : unseen_) {
    if (earlier.replaced_at == kNever && is_replayed(earlier.signal)) earlier.replaced_at = place.tick;
  }
}

std::optional<MissedWrite> BusSteps::incomplete_replay(std::size_t bus) const {
  return kernel_->network()->buses()[bus].is_replay_complete() ? std::nullopt : replays_[bus];
}

bool BusSteps::is_replayed(SignalId signal) const {
  const std::optional<SignalId> port = kernel_->port_of(signal);
  if (!port) return false;
  const can::CanNetwork& network = *kernel_->network();
  const can::BusAddress& address = network.address(*port);
  return network.buses()[address.bus].sender(address.message).is_replayed();
}

void BusSteps::note_set(const SetStep& step, MissedWrite place, bool may_be_missed) {
  for (UnreadWrite& earlier : unseen_) {
    if (earlier.signal != step.signal || earlier.replaced_at != kNever) continue;
    if (earlier.value == step.value) return;
    earlier.replaced_at = place.tick;
  }
  if (may_be_missed) return;
  if (is_replayed(step.signal)) {
    note_missed(place);
  } else if (unseen_.size() == unseen_.capacity()) {
    note_missed(unseen_.front().write);
  } else {
    unseen_.push_back({place, step.signal, step.value, kNever});
  }
}

void BusSteps::note_profile(SignalId signal, MissedWrite place, bool may_be_missed) {
  if (!may_be_missed && is_replayed(signal)) note_missed(place);
  for (UnreadWrite& earlier : unseen_) {
    if (earlier.signal == signal && earlier.replaced_at == kNever) earlier.replaced_at = place.tick;
  }
}

std::optional<MissedWrite> BusSteps::missed() const {
  if (missed_) return missed_;
  for (const UnreadWrite& unseen : unseen_) {
    const SignalId port = kernel_->port_of(unseen.signal).value_or(0);
    const can::CanNetwork& network = *kernel_->network();
    const bool never_left =
        network.receipt(port).packed_at < unseen.write.tick && network.is_multiplexed_out(port);
    if (unseen.replaced_at != kNever || kernel_->is_forced(unseen.signal) || never_left) return unseen.write;
  }
  for (std::uint32_t index = 0; index < faults_.size(); ++index) {
    const FaultUse& use = faults_[index];
    if (use.first_applied_at && !use.has_affected_a_frame) return MissedWrite{index, *use.first_applied_at};
  }
  for (std::size_t bus = 0; bus < replays_.size(); ++bus) {
    if (const auto replay = incomplete_replay(bus)) return replay;
  }
  for (const UnreadFrame& frame : unseen_frames_) {
    const auto still_shows = [&](SignalId input) { return shows(frame, input); };
    if (frame.was_delivered && std::ranges::none_of(faults_[frame.step.step_index].inputs, still_shows))
      return frame.step;
  }
  return std::nullopt;
}

void BusSteps::settle_writes() {
  const can::CanNetwork& network = *kernel_->network();
  std::erase_if(unseen_, [&](const UnreadWrite& unseen) {
    const SignalId port = kernel_->port_of(unseen.signal).value_or(0);
    // The purpose of a fault is to keep a value from its readers, so the write is not missed.
    if (network.is_cut_off(port)) return true;
    const Tick packed_at = network.receipt(port).packed_at;
    if (packed_at >= unseen.replaced_at) {
      note_missed(unseen.write);
      return true;
    }
    return packed_at >= unseen.write.tick && !kernel_->is_forced(unseen.signal) &&
           kernel_->was_read(unseen.signal, kernel_->now(), kernel_->now() + 1);
  });
}

bool BusSteps::shows(const UnreadFrame& frame, SignalId input) const {
  const can::Receipt& receipt = kernel_->network()->receipt(input);
  return receipt.is_disturbed && receipt.delivered_at > frame.step.tick;
}

void BusSteps::settle_frames() {
  for (auto frame = unseen_frames_.begin(); frame != unseen_frames_.end();) {
    bool is_read = false;
    for (const SignalId input : faults_[frame->step.step_index].inputs) {
      if (kernel_->network()->receipt(input).disturbed_at > frame->step.tick) frame->was_delivered = true;
      if (shows(*frame, input) && kernel_->was_read(input, kernel_->now(), kernel_->now() + 1))
        is_read = true;
    }
    frame = is_read ? unseen_frames_.erase(frame) : frame + 1;
  }
}

void BusSteps::note_missed(const MissedWrite& write) {
  if (!missed_) missed_ = write;
}

}  // namespace sils::engine
