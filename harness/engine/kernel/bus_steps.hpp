#pragma once

#include <optional>
#include <vector>

#include "harness/engine/kernel/kernel.hpp"
#include "harness/engine/kernel/stimulus.hpp"

namespace sils::engine {

/// Applies a case's faults, and tracks its writes to bus signals until a reader has seen them. Such a value
/// can still be in transmission when the case replaces it.
class BusSteps {
 public:
  /// The kernel must outlive this object.
  BusSteps(Kernel& kernel, const Stimulus& stimulus);

  /// `place` is what is reported if the step is missed.
  void apply_actions(const BusStep& step, MissedWrite place, bool may_be_missed);
  void start_replay(const can::Replay& replay, MissedWrite place, bool may_be_missed);
  void note_set(const SetStep& step, MissedWrite place, bool may_be_missed);
  void note_profile(SignalId signal, MissedWrite place, bool may_be_missed);
  /// Call this after the controllers of each tick.
  void check_readers() {
    if (!unseen_.empty()) settle_writes();
    if (!unseen_frames_.empty()) settle_frames();
  }

  /// After the run, returns the first step that was missed.
  [[nodiscard]] std::optional<MissedWrite> missed() const;

 private:
  struct UnreadWrite {
    MissedWrite write;
    SignalId signal = 0;
    Value value = 0;
    Tick replaced_at = kNever;
  };
  struct FaultUse {
    std::optional<Tick> first_applied_at;
    bool has_affected_a_frame = false;
    /// For a SEND or a CORRUPT, these inputs of components show the frames only until the next frame arrives.
    std::vector<SignalId> inputs;
  };
  struct UnreadFrame {
    MissedWrite step;
    bool was_delivered = false;
  };

  [[nodiscard]] std::vector<SignalId> inputs_that_can_miss(const can::BusAction& action) const;
  [[nodiscard]] bool shows(const UnreadFrame& frame, SignalId input) const;
  [[nodiscard]] std::optional<MissedWrite> incomplete_replay(std::size_t bus) const;
  [[nodiscard]] bool is_replayed(SignalId signal) const;
  void settle_writes();
  void settle_frames();
  void note_missed(const MissedWrite& write);

  Kernel* kernel_;
  std::vector<UnreadWrite> unseen_;
  /// There is at most one for each step.
  std::vector<UnreadFrame> unseen_frames_;
  /// There is one for each step.
  std::vector<FaultUse> faults_;
  /// For each bus, this is the latest REPLAY, unless it may be missed.
  std::vector<std::optional<MissedWrite>> replays_;
  std::optional<MissedWrite> missed_;
};

}  // namespace sils::engine
