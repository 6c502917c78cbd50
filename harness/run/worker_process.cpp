#include "harness/run/worker_process.hpp"

#include <utility>  // Asio 1.81 uses std::exchange without including this

#include <boost/asio/io_context.hpp>
#include <boost/asio/posix/stream_descriptor.hpp>
#include <boost/asio/read.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/write.hpp>
#include <sys/eventfd.h>
#include <sys/socket.h>

#include "bus/os/process.hpp"
#include "bus/wire.hpp"
#include "harness/run/report_reader.hpp"
#include "harness/run/worker_command.hpp"

namespace sils {
namespace {

namespace asio = boost::asio;
using boost::system::error_code;
using Seconds = std::chrono::duration<double>;
using Stream = asio::posix::basic_stream_descriptor<asio::io_context::executor_type>;

/// Loading is not the case's doing, so it gets at least this long, whatever the case's limit.
constexpr Seconds kShortestLoadLimit{2};
/// For a case that is out of time to say where it is.
constexpr Seconds kLastWordsLimit{0.2};
constexpr std::size_t kKeptOutputBytes = std::size_t{1} << 16U;

std::string framed(const auto& message) {
  return wire::encode(wire::encode(message));  // a string is encoded behind its length
}

}  // namespace

class WorkerProcess::Session {
 public:
  explicit Session(const RigPlan& rig) : report_(rig.plan) {
    std::array<int, 2> sockets{};
    if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets.data()) != 0) {
      throw std::system_error(errno, std::generic_category(), "cannot create a socket for the worker");
    }
    const os::Descriptor worker_socket(sockets[1]);
    control_.assign(sockets[0]);
    doorbell_.assign(::eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK));
    os::Pipe pipe = os::make_pipe();
    output_.assign(pipe.read_end.release());
    output_.non_blocking(true);
    const os::Command command = worker_command(rig.profile);
    process_ = std::make_unique<os::Process>(
        command, std::vector{-1, pipe.write_end.get(), pipe.write_end.get(), worker_socket.get(),
                             report_.descriptor(), doorbell_.native_handle()});
    listen_to_output();
    listen_to_doorbell();
  }

  /// Nothing if the rig is up.
  std::optional<WorkerEnding> load(const Plan& plan, Seconds limit) {
    if (exchange(framed(plan), std::max(limit, kShortestLoadLimit)) && state_ == State::kReplied)
      return std::nullopt;
    WorkerEnding ending;
    ending.failed_to_load = true;
    ending.timed_out = state_ == State::kWaiting;
    ending.wait_status = end_process();
    collect(ending);
    return ending;
  }

  WorkerEnding run(const protocol::Request& request, Seconds limit, Timeline& timeline) {
    report_.begin(request);
    timeline_ = &timeline;
    WorkerEnding ending;
    ending.timed_out = !exchange(framed(request), limit);
    if (ending.timed_out) {
      process_->signal_group(protocol::kWatchdogSignal);
      wait_for_reply(kLastWordsLimit);
    }
    is_usable_ = state_ == State::kReplied && !ending.timed_out && reply_.left_processes == 0;
    const int own_status = is_usable_ ? 0 : end_process();
    ending.wait_status = state_ == State::kReplied ? reply_.wait_status : own_status;
    ending.corrupted_report = state_ == State::kCorrupted || !report_.take_samples(true, timeline);
    timeline_ = nullptr;
    collect(ending);
    return ending;
  }

  [[nodiscard]] bool is_usable() const { return is_usable_; }

 private:
  enum class State : std::uint8_t { kWaiting, kReplied, kDied, kCorrupted };

  /// False if the time ran out first.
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
    return wait_for_reply(limit);
  }

  bool wait_for_reply(Seconds limit) {
    watchdog_.expires_after(std::chrono::duration_cast<std::chrono::nanoseconds>(limit));
    watchdog_.async_wait([](const error_code& /*error*/) {});
    // The clock is read here, not in the timer's handler, so that no flood of events can outrun it.
    const auto has_time = [this] { return std::chrono::steady_clock::now() < watchdog_.expiry(); };
    while (state_ == State::kWaiting && has_time()) io_.run_one();
    return has_time();
  }

  /// A worker that closed its socket may be on its way out; its own status says more than a kill's.
  int end_process() {
    if (state_ == State::kDied) process_->wait_until_ended(kLastWordsLimit);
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

  /// Takes at most a pipe's worth. False once the pipe has ended.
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
    report_.read_into(ending);
  }

  ReportReader report_;
  std::string message_;
  protocol::Reply reply_;
  std::vector<char> chunk_ = std::vector<char>(kKeptOutputBytes);
  std::string printed_;
  asio::io_context io_{1};
  Stream control_{io_};
  Stream doorbell_{io_};
  Stream output_{io_};
  asio::steady_timer watchdog_{io_};
  std::unique_ptr<os::Process> process_;
  Timeline* timeline_ = nullptr;
  State state_ = State::kWaiting;
  bool is_usable_ = true;
};

WorkerProcess::WorkerProcess(const RigPlan& plan) : plan_(&plan) {}

WorkerProcess::~WorkerProcess() = default;

WorkerEnding WorkerProcess::run(const protocol::Request& request, double wall_limit_seconds,
                                Timeline& timeline) {
  // Held here, so that it ends if anything throws.
  std::unique_ptr<Session> session = std::move(session_);
  if (!session) {
    session = std::make_unique<Session>(*plan_);
    if (auto failure = session->load(plan_->plan, Seconds(wall_limit_seconds))) return *failure;
  }
  WorkerEnding ending = session->run(request, Seconds(wall_limit_seconds), timeline);
  if (session->is_usable()) session_ = std::move(session);
  return ending;
}

}  // namespace sils
