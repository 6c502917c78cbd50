#include "harness/run/supervision/worker_process.hpp"

#include <utility>  // Asio 1.81 uses std::exchange without including this

#include <boost/asio/io_context.hpp>
#include <boost/asio/posix/stream_descriptor.hpp>
#include <boost/asio/read.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/write.hpp>
#include <fmt/format.h>
#include <sys/eventfd.h>
#include <sys/ioctl.h>
#include <sys/socket.h>

#include "bus/base/wire.hpp"
#include "bus/os/activity.hpp"
#include "bus/os/confine/call_filter.hpp"
#include "bus/os/confine/call_gate.hpp"
#include "bus/os/confine/confinement.hpp"
#include "bus/os/process.hpp"
#include "harness/run/supervision/crash_report.hpp"
#include "harness/run/supervision/report_reader.hpp"
#include "harness/run/supervision/resource_watch.hpp"
#include "harness/run/supervision/worker_command.hpp"
#include "harness/run/supervision/worker_files.hpp"

namespace sils::run {
namespace {

namespace asio = boost::asio;
using boost::system::error_code;
using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;
using Stream = asio::posix::basic_stream_descriptor<asio::io_context::executor_type>;

/// Loading does not depend on the case, so it gets at least this time, even if the case's limit is shorter.
constexpr Seconds kShortestLoadLimit{2};
/// A case that has timed out gets this time to report its backtrace.
constexpr Seconds kBacktraceLimit{0.2};
/// The resources of a running case are checked at this interval.
constexpr std::chrono::milliseconds kWatchInterval{100};
constexpr std::size_t kKeptOutputBytes = std::size_t{1} << 16U;

/// The length is filled in afterwards, because a message with a log is too large to copy again.
std::string framed(const auto& message) {
  engine::protocol::MessageLength length = 0;
  wire::Writer writer;
  writer(length, message);
  std::string bytes = writer.take();
  length = static_cast<engine::protocol::MessageLength>(bytes.size() - sizeof length);
  std::memcpy(bytes.data(), &length, sizeof length);
  return bytes;
}

/// Gives one end of a new socket to `own_end`, and returns the other.
os::Descriptor connect(Stream& own_end) {
  std::array<int, 2> sockets{};
  if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets.data()) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot create a socket for the worker");
  }
  own_end.assign(sockets[0]);
  return os::Descriptor(sockets[1]);
}

engine::protocol::Confinement confinement_for(const project::WorkerProfile& profile) {
  const os::ConfinementSupport& support = os::confinement_support();
  return {support.landlock_abi != 0, os::worker_call_filter(profile.data_model == build::DataModel::kIlp32),
          support.has_call_gate};
}

}  // namespace

class WorkerProcess::Session {
 public:
  explicit Session(const project::RigPlan& rig)
      : report_(rig.plan), file_rules_(worker_file_rules(rig, scratch_.path())) {
    const os::Descriptor worker_socket = connect(control_);
    const os::Descriptor gate_socket = connect(gate_events_);
    doorbell_.assign(::eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK));
    os::Pipe pipe = os::make_pipe();
    output_.assign(pipe.read_end.release());
    output_.non_blocking(true);
    os::Command command = worker_command(rig.profile);
    command.folder = scratch_.path();
    command.environment.push_back("TMPDIR=" + scratch_.path().string());
    add_environment(rig.plan, command);
    process_ = std::make_unique<os::Process>(
        command,
        std::vector{-1, pipe.write_end.get(), pipe.write_end.get(), worker_socket.get(), report_.descriptor(),
                    doorbell_.native_handle(), file_rules_.descriptor(), gate_socket.get()});
    listen_to_output();
    listen_to_doorbell();
    gate_events_.async_wait(Stream::wait_read, [this](const error_code& /*error*/) { take_gate(); });
  }

  /// Returns nothing if the rig has loaded.
  std::optional<WorkerEnding> load(const project::RigPlan& rig, Seconds limit) {
    if (exchange(framed(rig.plan) + framed(confinement_for(rig.profile)),
                 std::max(limit, kShortestLoadLimit)) &&
        state_ == State::kReplied) {
      let_worker_fork();
      return std::nullopt;
    }
    WorkerEnding ending;
    ending.failed_to_load = true;
    ending.timed_out = state_ == State::kWaiting;
    ending.wait_status = end_process();
    collect(ending);
    return ending;
  }

  WorkerEnding run(const engine::protocol::Request& request, Seconds limit, Timeline& timeline) {
    report_.begin(request.setup, request.stimulus.steps.size(), 0);
    is_live_ = request.is_live;
    repeats_ = request.repeats;
    observes_ = request.observes_until.has_value();
    WorkerEnding ending = supervise(framed(request), limit, timeline);
    if (ending.has_ended && !is_live_ && !report_.is_intact()) ending.corrupted_report = true;
    if (request.reads_probes && ending.has_ended) ending.probes = report_.probes();
    if (observes_ && !ending.is_paused) ending.events = report_.events();
    if (request.profile_delay_us && ending.has_ended)
      ending.profile = std::make_shared<engine::protocol::TimeProfile>(report_.profile());
    return ending;
  }

  WorkerEnding execute(const engine::protocol::Order& order, std::size_t signal_count, Seconds limit,
                       Timeline& timeline) {
    report_.begin(order.setup, 0, timeline.sample_count());
    // Files are not part of a checkpoint.
    if (order.checkpoints && scratch_.was_used()) return {.is_paused = true};
    if (gate_) gate_->let_case_fork(order.checkpoints && !order.checkpoints->resumes);
    WorkerEnding ending = supervise(framed(order), limit, timeline);
    if (!order.stop && !order.checkpoints) {
      ending.values = report_.values(
          2 * (order.peeks.empty() ? signal_count + order.setup.variables.size() : order.peeks.size()));
    }
    if (observes_ && (!ending.is_paused || !order.stop)) ending.events = report_.events();
    return ending;
  }

  [[nodiscard]] bool is_usable() const { return is_usable_; }
  [[nodiscard]] bool is_live() const { return is_live_; }
  [[nodiscard]] bool can_take(const engine::protocol::Request& request) const {
    return !is_live_ && (request.repeats || !repeats_);
  }

 private:
  enum class State : std::uint8_t { kWaiting, kReplied, kDied, kCorrupted, kExceeded };

  WorkerEnding supervise(std::string message, Seconds limit, Timeline& timeline) {
    timeline_ = &timeline;
    WorkerEnding ending;
    ending.timed_out = !exchange(std::move(message), limit);
    if (ending.timed_out) {
      process_->signal_group(engine::protocol::kWatchdogSignal);
      wait_for_reply(kBacktraceLimit, {});
    }
    const bool has_replied = state_ == State::kReplied && !ending.timed_out;
    if (is_live_ || (repeats_ && reply_.is_paused != 0)) {
      ending.is_paused = is_usable_ = has_replied && reply_.is_paused != 0;
    } else {
      // A new worker comes with a new scratch folder, in which constructors can make their files again.
      is_usable_ = has_replied && reply_.left_processes == 0 && !scratch_.was_used();
      if (is_usable_) let_worker_fork();
    }
    const int own_status = is_usable_ ? 0 : end_process();
    ending.wait_status = state_ == State::kReplied ? reply_.wait_status : own_status;
    ending.corrupted_report = state_ == State::kCorrupted || !report_.take_samples(true, timeline);
    timeline_ = nullptr;
    collect(ending);
    return ending;
  }

  /// Returns false on a timeout, and if the user has stopped the wait.
  bool exchange(std::string message, Seconds limit) {
    message_ = std::move(message);
    state_ = State::kWaiting;
    // A failed write needs no handling: the worker is gone, and the read says so.
    asio::async_write(control_, asio::buffer(message_),
                      [](const error_code& /*error*/, std::size_t /*size*/) {});
    asio::async_read(control_, asio::buffer(&reply_, sizeof reply_),
                     [this](const error_code& error, std::size_t /*size*/) {
                       if (state_ == State::kWaiting) state_ = error ? State::kDied : State::kReplied;
                     });
    return wait_for_reply(limit, os::current_stop_token());
  }

  bool wait_for_reply(Seconds limit, const std::stop_token& stop) {
    const auto timeout = std::chrono::duration_cast<Clock::duration>(limit);
    auto deadline = Clock::now() + timeout;
    Tick position = report_.half_ticks();
    while (state_ == State::kWaiting && Clock::now() < deadline) {
      watchdog_.expires_at(std::min(deadline, Clock::now() + kWatchInterval));
      watchdog_.async_wait([](const error_code& /*error*/) {});
      // The clock is read here, not in the timer's handler, so that many events cannot delay the timeout.
      while (state_ == State::kWaiting && Clock::now() < watchdog_.expiry()) io_.run_one();
      if (state_ != State::kWaiting) break;
      if (is_live_ && report_.half_ticks() != position) {
        position = report_.half_ticks();
        deadline = Clock::now() + timeout;
      } else if (stop.stop_requested()) {
        return false;
      }
      excess_ = find_excess(process_->id(), scratch_);
      if (!excess_.empty()) state_ = State::kExceeded;
    }
    return Clock::now() < deadline;
  }

  /// This is called early, so that the worker forks while this case is evaluated and the next is prepared.
  void let_worker_fork() {
    take_gate();  // the first reply can arrive before the gate
    if (gate_) gate_->let_worker_fork();
  }

  /// Without a gate, a system call that the filter suspends fails, and then the worker fails.
  void take_gate() {
    if (gate_ || !gate_events_.is_open()) return;
    os::CallGate gate(gate_events_.native_handle(), process_->id());
    gate_events_.close();
    if (!gate.is_open()) return;
    gate_events_.assign(::fcntl(gate.descriptor(), F_DUPFD_CLOEXEC, 0));
    gate_ = std::move(gate);
    listen_to_gate();
  }

  void listen_to_gate() {
    gate_events_.async_wait(Stream::wait_read, [this](const error_code& error) {
      if (error || !gate_) return;
      // A reply is read first, since it is what allows the fork that follows it.
      int unread = 0;
      ::ioctl(control_.native_handle(), FIONREAD, &unread);
      if (unread != 0 || gate_->answer()) listen_to_gate();
    });
  }

  /// A worker that closed its socket may be about to exit. Its own exit status is more useful than a kill.
  int end_process() {
    if (state_ == State::kDied) process_->wait_until_ended(kBacktraceLimit);
    return process_->kill();
  }

  void listen_to_doorbell() {
    doorbell_.async_wait(Stream::wait_read, [this](const error_code& error) {
      if (error) return;
      eventfd_t rings = 0;
      ::eventfd_read(doorbell_.native_handle(), &rings);
      if (timeline_ != nullptr && !report_.take_samples(false, *timeline_)) state_ = State::kCorrupted;
      listen_to_doorbell();
    });
  }

  void listen_to_output() {
    output_.async_wait(Stream::wait_read, [this](const error_code& error) {
      if (!error && read_output()) listen_to_output();
    });
  }

  /// Reads at most the capacity of a pipe. Returns false when the pipe is closed.
  bool read_output() {
    error_code error;
    const std::size_t size = output_.read_some(asio::buffer(chunk_), error);
    printed_.append(chunk_.data(), size);
    if (printed_.size() > 2 * kKeptOutputBytes) printed_.erase(0, printed_.size() - kKeptOutputBytes);
    return !error || error == asio::error::would_block;
  }

  void collect(WorkerEnding& ending) {
    read_output();
    ending.output = printed_.substr(printed_.size() - std::min(printed_.size(), kKeptOutputBytes));
    printed_.clear();
    ending.excess = excess_;
    report_.read_into(ending);
  }

  /// This member is first, so that the folder is removed after the processes have ended.
  os::ScratchFolder scratch_;
  std::string excess_;
  ReportReader report_;
  os::FileRules file_rules_;
  std::string message_;
  engine::protocol::Reply reply_;
  std::vector<char> chunk_ = std::vector<char>(kKeptOutputBytes);
  std::string printed_;
  asio::io_context io_{1};
  Stream control_{io_};
  Stream doorbell_{io_};
  Stream output_{io_};
  /// The socket on which the gate arrives, and then the gate.
  Stream gate_events_{io_};
  std::optional<os::CallGate> gate_;
  asio::steady_timer watchdog_{io_};
  std::unique_ptr<os::Process> process_;
  Timeline* timeline_ = nullptr;
  State state_ = State::kWaiting;
  bool is_usable_ = true;
  bool is_live_ = false;
  bool repeats_ = false;
  bool observes_ = false;
};

WorkerProcess::WorkerProcess(const project::RigPlan& plan) : plan_(&plan) {}

WorkerProcess::~WorkerProcess() = default;

WorkerEnding WorkerProcess::run(const engine::protocol::Request& request, double wall_limit_seconds,
                                Timeline& timeline) {
  // Held here, so that it ends if anything throws.
  std::unique_ptr<Session> session = std::move(session_);
  if (!session || !session->can_take(request)) {
    session = std::make_unique<Session>(*plan_);
    if (auto failure = session->load(*plan_, Seconds(wall_limit_seconds))) {
      os::throw_if_stopped(" while the rig was loading");
      return *failure;
    }
  }
  WorkerEnding ending = session->run(request, Seconds(wall_limit_seconds), timeline);
  if (ending.timed_out && os::current_stop_token().stop_requested()) {
    const double seconds = plan_->plan.time.seconds(timeline.sample_count());
    throw os::Stopped(fmt::format(" after {} s of simulated time{}", format_number(seconds),
                                  describe_backtrace(ending.frames, plan_->plan)));
  }
  if (session->is_usable()) session_ = std::move(session);
  return ending;
}

WorkerEnding WorkerProcess::execute(const engine::protocol::Order& order, double wall_limit_seconds,
                                    Timeline& timeline) {
  std::unique_ptr<Session> session = std::move(session_);
  if (!session || !session->is_live()) throw std::logic_error("no paused case is waiting for an order");
  WorkerEnding ending =
      session->execute(order, plan_->plan.initial.size(), Seconds(wall_limit_seconds), timeline);
  if (session->is_usable()) session_ = std::move(session);
  return ending;
}

}  // namespace sils::run
