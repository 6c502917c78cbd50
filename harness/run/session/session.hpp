#pragma once

#include "harness/project/cases/test_case.hpp"
#include "harness/project/target/rig_scope.hpp"
#include "harness/run/plot/recording.hpp"
#include "harness/run/session/checkpoint_list.hpp"
#include "harness/run/session/commands.hpp"
#include "harness/run/session/own_build.hpp"
#include "harness/run/session/script.hpp"
#include "harness/run/session/transcript.hpp"
#include "harness/run/suite/case_result.hpp"
#include "harness/run/supervision/worker_process.hpp"

namespace sils::run {

/// A rig in a confined worker, driven one command at a time, perhaps on top of a case's steps.
///
/// Going back replays from a checkpoint, or from the start. Later writes are kept and are replayed too, until
/// a new write replaces them. Bad input throws `InputError` and changes nothing. It must stay on one thread.
///
/// The session keeps the build with which it started. If the thread's `os::Activity` is stopped, any method
/// can throw `os::Stopped`. The session then stays at the time that it has reached.
class Session {
 public:
  using Position = engine::protocol::Position;

  struct Setting {
    /// This is a case's id or file. The case then gives the rig and the parameters.
    std::string case_name;
    std::string rig;
    /// This is a JSON object, as in a case.
    std::string parameters = "{}";
    /// If this is true, the samples and all frames are kept for plots. Otherwise only the latest frames are.
    bool records = false;
  };
  struct Stop {
    /// Describes a crash, hang or error. The session is then at the start of the tick in which it happened.
    std::string trouble;
    bool has_met_condition = false;
    bool was_interrupted = false;
    /// With trouble in the rig, a case would have this outcome. The text of the trouble has the backtrace
    /// too.
    std::optional<verdict::Outcome> outcome;
    std::string backtrace;
  };
  /// The rig had trouble in a command that cannot return a `Stop`.
  struct Trouble : InputError {
    explicit Trouble(const Stop& found)
        : InputError(found.trouble), stop(std::make_shared<const Stop>(found)) {}
    std::shared_ptr<const Stop> stop;
  };
  /// For a signal, `mark` says that it is forced. For a variable, it says that the variable could be read.
  struct Marked {
    Value value = 0;
    bool mark = false;
  };

  /// The workspace must outlive the session.
  Session(project::Workspace& workspace, const Setting& setting);

  [[nodiscard]] project::Workspace& workspace() const { return *workspace_; }
  [[nodiscard]] const project::Target& target() const { return workspace_->target(); }
  [[nodiscard]] const project::RigScope& scope() const { return scope_; }
  [[nodiscard]] const project::CaseFile* case_file() const { return case_file_ ? &*case_file_ : nullptr; }
  /// Without a case, the result has no steps, evals or document.
  [[nodiscard]] const project::TestCase& test() const { return test_; }
  [[nodiscard]] const JsonNode& parameters() const { return *parameters_; }
  [[nodiscard]] const Script& script() const { return script_; }
  [[nodiscard]] const Recording& recording() const { return recording_; }
  [[nodiscard]] Position position() const { return position_; }
  /// Returns the tick in which a write would act.
  [[nodiscard]] Tick next_tick() const {
    return position_.tick + (position_.is_sampled && !is_preview_ ? 1 : 0);
  }

  /// This is asked some tens of times a second while time passes. If it returns false, the move ends there.
  using KeepRunning = std::function<bool()>;
  Stop execute(const command::Any& command, const KeepRunning& keep_running = {});

  /// Returns the wait or the request of the opened case that has failed, so that no later step acts. Or null.
  [[nodiscard]] const JsonNode* failed_step() const {
    const auto expiry = timeline_ ? timeline_->sequencer().expiry() : std::nullopt;
    return expiry ? test_.step_nodes[expiry->step_index] : nullptr;
  }

  /// Returns how far the latest `Request` has got up to the position. Throws `InputError` if there is none.
  [[nodiscard]] can::UdsExchange exchange() const;
  /// Returns why that request has failed as a step of a case would, or else an empty text.
  [[nodiscard]] std::string failure_of_request() const;

  /// Returns the verdict on the case as it is written, from a separate run.
  const CaseResult& verdict();
  /// Runs another case of the same rig with the session's build, and keeps no file.
  WorkerEnding run_case(project::TestCase test, CaseResult& result) const;

  /// Runs again from the start to the position, in a worker of its own. `wider` is the session's scope,
  /// perhaps with more names. Returns a signal that has another value than in the session, if the code is not
  /// deterministic.
  std::optional<SignalId> replay(const project::RigScope& wider, trace::TraceSink& sink);

  struct Replay {
    /// This is the session's scope, perhaps with more names, or `same_scope` of that.
    const project::RigScope* scope = nullptr;
    Position end;
    /// Without the session's writes, the run is that of the case as it is written.
    bool repeats_writes = true;
    /// These are for an observed build of the same target.
    const project::RigPlan* plan = nullptr;
    std::optional<Tick> observes_until;
    /// `Timeline::set_step_listener` describes it.
    std::function<void(std::uint32_t, Tick)> step_listener;
  };
  /// Works like `replay`. Returns the values of the signals at the end, or else the trouble on the way.
  WorkerEnding replay_with(const Replay& replay, trace::TraceSink& sink) const;
  /// Returns a scope for another build of the target, in which each of those names has the same id.
  [[nodiscard]] project::RigScope same_scope(project::Workspace& other, const project::RigScope& names) const;

  /// Adds a variable or bus signal to every sample. With `is_plotted`, it is also recorded from the start of
  /// the run.
  SignalId resolve(const std::string& name, bool is_plotted = false);
  std::vector<Marked> read_signals() { return read({}); }
  std::vector<Marked> read(std::vector<engine::protocol::Order::Peek> peeks);
  /// Returns what the ECU has printed since the last call, other than in a replay.
  std::string take_output() { return std::exchange(output_, {}); }
  /// Returns the end of what the ECU has printed from the start of the run up to the position.
  [[nodiscard]] std::string printed() const;

 private:
  using Until = engine::protocol::Order::Until;

  Stop go_to(Position position, const KeepRunning& keep_running = {});
  /// Runs the latest samples again, so that the worker has the values that `prev` needs.
  void replay_watched(const Until& until);
  Stop run_until(const command::RunUntil& command, const KeepRunning& keep_running);
  Stop run_to_frame(const command::RunToFrame& command, const KeepRunning& keep_running);
  Stop await_response(Tick end, const KeepRunning& keep_running);
  [[nodiscard]] const Script::Write& latest_request() const;
  Stop preview();
  /// Goes to the start of `next_tick`. Throws `Trouble`.
  void go_to_next_tick();
  Position failure();
  Stop undo(const command::Undo& command, const KeepRunning& keep_running);
  void reset();
  /// Reads the step as a case's steps are read, and applies it. `Kind` is what that type is read as.
  template <class Kind>
  Stop write(const std::string& step_json);
  void apply(const engine::ManualStep& step, const JsonDocument& steps, const project::RigScope& wider);

  [[nodiscard]] project::RigScope fresh_scope(project::Workspace& workspace) const;
  [[nodiscard]] engine::Setup setup_of(const project::RigScope& scope) const;
  void restart();
  void keep_checkpoint(bool is_for_preview = false);
  /// Goes back to the latest checkpoint up to `position`. Returns false if there is none that works.
  bool resume_before(Position position);
  void start_recording(std::map<SignalId, Type> signals);
  /// Goes back to a position that was reached before, or as near to it as possible.
  void recover(Position position);
  Stop advance(Position stop, const std::optional<Until>& until, const KeepRunning& keep_running);
  /// Recovers after a move to `stop` has failed in that tick.
  Stop recover_before(Tick tick, Position stop, const WorkerEnding& ending);
  /// Returns the script's writes from index `first` on, up to that tick.
  [[nodiscard]] std::vector<engine::protocol::Order::Write> writes_until(std::size_t first, Tick tick) const;
  WorkerEnding send(const engine::protocol::Order& order);
  /// The text of the trouble starts with `context`.
  [[nodiscard]] Stop trouble_of(const WorkerEnding& ending, const std::string& context = {}) const;

  project::Workspace* workspace_;
  std::optional<project::CaseFile> case_file_;
  project::TestCase test_;
  OwnBuild build_;
  JsonDocument parameters_;
  project::RigScope scope_;
  std::optional<CaseResult> verdict_;
  Script script_;
  bool records_;
  std::map<SignalId, Type> recorded_;
  Recording recording_;
  WorkerProcess worker_;
  /// This is null while no worker waits for an order.
  std::unique_ptr<Timeline> timeline_;
  Position position_;
  bool is_preview_ = false;
  /// The latest preview was taken back, so the next one is worth a checkpoint.
  bool takes_previews_back_ = false;
  /// The worker has applied this many of the script's writes.
  std::size_t applied_ = 0;
  CheckpointList checkpoints_;
  std::uint32_t checkpoints_made_ = 0;
  /// A replay from the latest checkpoint would take this long.
  double seconds_since_checkpoint_ = 0;
  std::string output_;
  Transcript transcript_;
  /// The tick at the position printed this text before it crashed or hung.
  std::string last_words_;
};

/// Returns the one case that an id or a file names. Throws `InputError`.
project::CaseFile require_one_case(const project::Target& target, const std::string& name);

}  // namespace sils::run
