#pragma once

#include <string>
#include <vector>

#include "bus/signal/condition_json.hpp"
#include "harness/project/cases/step_times.hpp"
#include "harness/project/target/rig_scope.hpp"

namespace sils::project {

/// The signals, labels and times of one case, while it is being read.
class CaseScope final : public ConditionScope {
 public:
  /// `plan` is null if the rig has not been built.
  CaseScope(RigScope& rig, const RigPlan* plan) : rig_(&rig), plan_(plan) {}

  [[nodiscard]] RigScope& rig() const { return *rig_; }
  [[nodiscard]] TimeBase time() const { return rig_->target().time; }

  SignalId resolve_signal(const JsonNode& name) override { return rig_->resolve(name); }
  [[nodiscard]] const Signal& signal(SignalId id) const override { return rig_->signal(id); }
  [[nodiscard]] double default_tolerance(SignalId id) const override;
  std::uint32_t recall(SignalId id, const JsonNode& at) override;
  [[nodiscard]] const std::vector<Recall>& recalls() const { return recalls_; }
  /// Returns the recalls and clears the list. The steps' recalls go to the worker, but the evals' recalls
  /// must not.
  std::vector<Recall> take_recalls() { return std::exchange(recalls_, {}); }

  struct Label {
    std::string name;
    bool is_repeated = false;
  };
  LabelId declare_label(const JsonNode& name, bool is_repeated);
  [[nodiscard]] std::vector<Label>& labels() { return labels_; }

  /// Accepts seconds, a label, or a label with "plus".
  [[nodiscard]] TimeRef read_time(const JsonNode& node) const;
  /// `stimulus` must outlive the calls of `is_surely_after`.
  void set_steps(const engine::Stimulus& stimulus) { stimulus_ = &stimulus; }
  /// Returns true if `first` is after `second` in every possible run.
  [[nodiscard]] bool is_surely_after(const TimeRef& first, const TimeRef& second);

 private:
  [[nodiscard]] LabelId find_label(const JsonNode& name) const;
  /// Returns nothing if the tick depends on the run.
  std::optional<Tick> known_tick(const TimeRef& time);

  RigScope* rig_;
  const RigPlan* plan_;
  std::vector<Label> labels_;
  std::vector<Recall> recalls_;
  const engine::Stimulus* stimulus_ = nullptr;
  /// Few cases need these times, so they are found on demand.
  std::optional<StepTimes> times_;
};

}  // namespace sils::project
