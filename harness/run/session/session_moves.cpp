// These methods of a session move its worker through time, and recover from a crash or a hang.
#include <fmt/format.h>

#include "bus/os/activity.hpp"
#include "harness/run/session/session.hpp"
#include "harness/run/suite/stopwatch.hpp"
#include "harness/run/supervision/crash_report.hpp"

namespace sils::run {
namespace {

constexpr std::size_t kMostRecordedBytes = std::size_t{2} << 30U;
constexpr std::size_t kMostOutput = std::size_t{1} << 16U;
/// A long move is cut into strides, so that the user can stop it.
constexpr Tick kFirstStride = 64;
constexpr double kSecondsInStride = 0.015;

}  // namespace

Session::Stop Session::go_to(Position position, const KeepRunning& keep_running) {
  if (position.tick > target().time.longest_run()) throw InputError("that is longer than a run can last");
  if (is_preview_) takes_previews_back_ = position == Position{position_.tick, false};
  is_preview_ = false;
  if (position >= position_ && timeline_) return advance(position, std::nullopt, keep_running);
  const std::string printed = output_;
  if (!resume_before(position)) restart();
  // Only a plot shows what lies ahead. Other sessions need room for the frames before the new position.
  if (!records_) recording_.truncate(next_tick());
  Stop stop = advance(position, std::nullopt, keep_running);
  output_ = printed;
  return stop;
}

void Session::restart() {
  const engine::Stimulus& stimulus = test_.request.stimulus;
  build_.restore();
  position_ = {};
  is_preview_ = false;
  applied_ = 0;
  checkpoints_.clear();
  seconds_since_checkpoint_ = 0;
  script_.case_steps.clear();
  transcript_.truncate(0);
  last_words_.clear();
  timeline_.reset();
  auto timeline = std::make_unique<Timeline>(stimulus, Disturbances({}, target().time, false),
                                             std::vector<trace::TraceSink*>{&recording_});
  timeline->set_step_listener([this](std::uint32_t step, Tick tick) {
    script_.case_steps.push_back({tick, test_.step_nodes[step]});
  });
  timeline->set_exchange_listener(
      [this](std::uint32_t step, const can::UdsExchange& /*exchange*/, std::pair<Tick, Tick> ticks) {
        script_.case_steps.push_back({ticks.first, test_.step_nodes[step], ticks.second});
      });
  timeline->add_samples({});
  const WorkerEnding ending =
      worker_.run({setup_of(scope_), stimulus, true}, test_.wall_limit_seconds, *timeline);
  output_ += ending.output;
  transcript_.append(ending.output);
  if (!ending.is_paused) throw Trouble(trouble_of(ending, "the rig did not start: "));
  timeline_ = std::move(timeline);
}

void Session::keep_checkpoint(bool is_for_preview) {
  if (!is_for_preview) seconds_since_checkpoint_ = 0;
  checkpoints_.add({++checkpoints_made_, position_, timeline_->progress(), applied_,
                    script_.case_steps.size(), transcript_.size(), is_for_preview});
  const WorkerEnding ending = send({.checkpoints = {{checkpoints_.numbers(), checkpoints_made_}}});
  if (!ending.is_paused) throw Trouble(trouble_of(ending, "the rig stopped while it was paused: "));
  if (!ending.has_ended) checkpoints_.forget_latest();
}

bool Session::resume_before(Position position) {
  checkpoints_.forget_after(position);
  const Checkpoint* checkpoint = checkpoints_.latest();
  if (!timeline_ || checkpoint == nullptr) return false;
  const WorkerEnding ending = send({.checkpoints = {{checkpoints_.numbers(), checkpoint->number, true}}});
  if (!ending.is_paused || !ending.has_ended) return false;
  position_ = checkpoint->position;
  timeline_->go_back_to(checkpoint->progress);
  applied_ = checkpoint->applied_writes;
  script_.case_steps.resize(checkpoint->case_steps);
  transcript_.truncate(checkpoint->printed_bytes);
  // The checkpoint is now the running case, so it is made again.
  const bool is_kept = !checkpoint->is_for_preview;
  checkpoints_.forget_latest();
  if (is_kept) keep_checkpoint();
  return true;
}

void Session::recover(Position position) {
  const bool was_preview = is_preview_;
  timeline_.reset();
  go_to(position);
  is_preview_ = was_preview && position_ == position;
}

Session::Stop Session::advance(Position stop, const std::optional<Until>& until,
                               const KeepRunning& keep_running) {
  constexpr double kSecondsBetweenCheckpoints = 0.03;
  if (stop != position_) last_words_.clear();
  for (Tick stride = kFirstStride;;) {
    if (seconds_since_checkpoint_ > kSecondsBetweenCheckpoints) keep_checkpoint();
    const Stopwatch stopwatch;
    const Position next = std::min(stop, Position{position_.tick + stride, false});
    const WorkerEnding ending = send({setup_of(scope_), writes_until(applied_, next.tick), next, until});
    const Tick reached = std::clamp(ending.half_ticks, position_.half_ticks(), next.half_ticks());
    const bool has_stalled = !ending.has_ended && reached != next.half_ticks();
    if (!ending.is_paused || has_stalled) {
      return recover_before(reached / 2, stop, ending);
    }
    seconds_since_checkpoint_ += stopwatch.seconds();
    position_ = {reached / 2, reached % 2 != 0};
    while (applied_ < script_.writes.size() && script_.writes[applied_].order.tick <= position_.tick)
      ++applied_;
    if (ending.has_ended || position_ == stop) return {"", ending.has_ended};
    if (keep_running && !keep_running()) return {.was_interrupted = true};
    const std::string now = format_number(target().time.seconds(position_.tick));
    os::report_progress(fmt::format("at {} s of {} s", now, format_number(target().time.seconds(stop.tick))));
    os::throw_if_stopped(fmt::format(" at {} s", now));
    if (position_.tick >= recording_.size() && recording_.bytes() > kMostRecordedBytes)
      return {"the recording is full at 2 GiB; go back and change something, or reset"};
    if (stopwatch.seconds() < kSecondsInStride) stride *= 2;
  }
}

Session::Stop Session::recover_before(Tick tick, Position stop, const WorkerEnding& ending) {
  Stop trouble =
      trouble_of(ending, fmt::format("in the tick at {} s: ", format_number(target().time.seconds(tick))));
  // If the replay fails too, each further replay must end earlier.
  const bool can_repeat = Position{tick, false} < stop;
  if (tick == 0 && !can_repeat) throw Trouble(trouble);
  const Transcript whole = transcript_;
  recover({can_repeat ? tick : tick - 1, false});
  last_words_ = whole.from(transcript_.size());
  recording_.truncate(position_.tick + 1);
  return trouble;
}

WorkerEnding Session::send(const engine::protocol::Order& order) {
  WorkerEnding ending = worker_.execute(order, test_.wall_limit_seconds, *timeline_);
  ending.is_paused = ending.is_paused && !ending.corrupted_report;
  if (!ending.is_paused) timeline_.reset();
  output_ += ending.output;
  output_.erase(0, output_.size() - std::min(output_.size(), kMostOutput));
  transcript_.append(ending.output);
  if (ending.timed_out && os::current_stop_token().stop_requested()) {
    // The next command replays the run up to the tick that did not end.
    if (order.stop) position_ = std::clamp(Position{ending.half_ticks / 2, false}, position_, *order.stop);
    throw os::Stopped(fmt::format(" in the tick at {} s{}",
                                  format_number(target().time.seconds(position_.tick)),
                                  describe_backtrace(ending.frames, test_.plan->plan)));
  }
  return ending;
}

std::string Session::printed() const {
  return transcript_.from(transcript_.size() - std::min(transcript_.size(), kMostOutput)) + last_words_;
}

std::vector<engine::protocol::Order::Write> Session::writes_until(std::size_t first, Tick tick) const {
  std::vector<engine::protocol::Order::Write> writes;
  for (const Script::Write& write : std::span(script_.writes).subspan(first)) {
    if (write.order.tick > tick) break;
    writes.push_back(write.order);
  }
  return writes;
}

WorkerEnding Session::replay_with(const Replay& replay, trace::TraceSink& sink) const {
  // An observed build is many times slower.
  constexpr double kAllowanceForLog = 10;
  const double limit = test_.wall_limit_seconds * (replay.observes_until ? kAllowanceForLog : 1);
  build_.restore();
  WorkerProcess worker(replay.plan != nullptr ? *replay.plan : build_.plan());
  Timeline timeline(test_.request.stimulus, Disturbances({}, target().time, false), {&sink});
  timeline.set_step_listener(replay.step_listener);
  const engine::Setup setup = setup_of(*replay.scope);
  WorkerEnding ending = worker.run({.setup = setup,
                                    .stimulus = test_.request.stimulus,
                                    .is_live = true,
                                    .observes_until = replay.observes_until},
                                   limit, timeline);
  const auto goes_on = [&] {
    os::throw_if_stopped();
    return ending.is_paused && !ending.corrupted_report;
  };
  std::size_t applied = 0;
  for (Tick stride = kFirstStride, end = 0; goes_on(); end += stride) {
    const Stopwatch stopwatch;
    const Position next = std::min(replay.end, Position{end, false});
    const engine::protocol::Order order{setup, writes_until(applied, replay.repeats_writes ? next.tick : -1),
                                        next};
    applied += order.writes.size();
    ending = worker.execute(order, limit, timeline);
    if (next == replay.end) break;
    if (stopwatch.seconds() < kSecondsInStride) stride *= 2;
  }
  return goes_on() ? worker.execute({setup}, limit, timeline) : ending;
}

std::optional<SignalId> Session::replay(const project::RigScope& wider, trace::TraceSink& sink) {
  const std::vector<Marked> own = read_signals();
  const WorkerEnding last = replay_with({&wider, position_}, sink);
  os::throw_if_stopped();
  if (!last.is_paused || last.corrupted_report) throw Trouble(trouble_of(last, "in the replay: "));
  for (SignalId id = 0; id < target().signals.size(); ++id) {
    if (last.values[2 * std::size_t{id}] != own[id].value) return id;
  }
  return std::nullopt;
}

Session::Stop Session::trouble_of(const WorkerEnding& ending, const std::string& context) const {
  const std::string backtrace = describe_backtrace(ending.frames, test_.plan->plan);
  const std::string details = backtrace + advice_for_crash(ending);
  verdict::Observations seen{.evals = {{}}};
  std::string text;
  if (ending.timed_out) {
    seen.passed_wall_limit = test_.wall_limit_seconds;
    text = fmt::format("the ECU hung: the tick had not ended after {} s{}",
                       format_number(test_.wall_limit_seconds), details);
  } else if (ending.corrupted_report || ending.is_paused) {
    seen.exception = text = "the ECU's code overwrote the memory through which its worker reports";
  } else if (ending.error_kind != engine::protocol::ErrorKind::kNone) {
    const bool is_setup = ending.error_kind == engine::protocol::ErrorKind::kSetup;
    (is_setup ? seen.setup_error : seen.component_error) = text = ending.error;
  } else if (ended_by_signal(ending)) {
    seen.exception = text = "the ECU crashed: " + describe_crash(ending) + details;
  } else {
    text = describe_exit(ending);
  }
  if (ending.failed_to_load) seen.setup_error = text;
  return {.trouble = context + text, .outcome = verdict::classify(seen).outcome, .backtrace = backtrace};
}

}  // namespace sils::run
