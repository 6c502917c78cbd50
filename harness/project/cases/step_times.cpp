#include "harness/project/cases/step_times.hpp"

#include "harness/engine/kernel/sequencer.hpp"

namespace sils::project {
namespace {

class DryRun final : private engine::Sequencer::Listener {
 public:
  DryRun(const engine::Stimulus& stimulus, const StepVisitor& visit)
      : sequencer_(stimulus, *this), visit_(&visit) {
    times_.labels.resize(stimulus.label_count);
  }

  StepTimes run(std::size_t most_steps) {
    for (; sequencer_.last_tick() == kNever && taken_ <= most_steps; ++taken_) {
      const Tick now = sequencer_.next_action();
      sequencer_.act(now);
      if (const std::optional<std::uint32_t> wait = sequencer_.waiting_step()) {
        on_write(*wait, now);
        ++waits_;
        sequencer_.end_wait(now);
      }
    }
    times_.is_whole = sequencer_.last_tick() != kNever;
    times_.end = {waits_, times_.is_whole ? sequencer_.last_tick() : sequencer_.next_action()};
    return std::move(times_);
  }

 private:
  void on_write(std::uint32_t step_index, Tick tick) override {
    ++taken_;
    if (*visit_) (*visit_)(step_index, {waits_, tick});
  }
  void on_label(LabelId label, Tick tick) override { times_.labels[label] = {waits_, tick}; }

  engine::Sequencer sequencer_;
  const StepVisitor* visit_;
  StepTimes times_;
  std::uint32_t waits_ = 0;
  std::size_t taken_ = 0;
};

}  // namespace

StepTimes time_steps(const engine::Stimulus& stimulus, std::size_t most_steps, const StepVisitor& visit) {
  return DryRun(stimulus, visit).run(most_steps);
}

}  // namespace sils::project
