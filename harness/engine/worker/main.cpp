// sils-worker: confines itself, loads one rig, then runs each case in a fork of itself. It never receives
// the expected values.
#include <cfenv>
#include <cstdio>
#include <cstdlib>

#include <stdio_ext.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include "bus/base/wire.hpp"
#include "bus/os/descriptor.hpp"
#include "harness/engine/kernel/case_player.hpp"
#include "harness/engine/worker/checkpoints.hpp"
#include "harness/engine/worker/confine.hpp"
#include "harness/engine/worker/crash_handler.hpp"
#include "harness/engine/worker/debug_run.hpp"
#include "harness/engine/worker/leftovers.hpp"
#include "harness/engine/worker/limits.hpp"
#include "harness/engine/worker/live_run.hpp"
#include "harness/engine/worker/profiler.hpp"
#include "harness/engine/worker/shared_memory.hpp"
#include "vecu/platform/observer/event_log.h"
#include "vecu/runtime/memory/ecu_memory.hpp"
#include "vecu/runtime/memory/heap_pattern.hpp"

namespace sils::engine {
namespace {

using protocol::ErrorKind;
using protocol::kControlDescriptor;
using protocol::Report;

template <class Message>
Message receive() {
  protocol::MessageLength length = 0;
  if (os::read_up_to(kControlDescriptor, &length, sizeof length) != sizeof length) std::_Exit(EXIT_FAILURE);
  std::string bytes(length, '\0');
  if (os::read_up_to(kControlDescriptor, bytes.data(), length) != static_cast<ssize_t>(length)) {
    std::_Exit(EXIT_FAILURE);
  }
  return wire::decode<Message>(bytes);
}

void send(const protocol::Reply& reply) {
  if (::write(kControlDescriptor, &reply, sizeof reply) != sizeof reply) std::_Exit(EXIT_FAILURE);
}

void report_error(Report& report, ErrorKind kind, const std::exception& error) {
  report.error.append(error.what());
  report.error_kind = kind;
}

class Worker {
 public:
  Worker(const Plan& plan, const SharedMemory& memory, Report& report)
      : plan_(&plan), memory_(&memory), report_(&report), kernel_(std::make_unique<Kernel>(plan)) {
    for (const std::string& name : kernel_->component_names()) component_names_ += name + '\n';
    install_crash_handler(report, kernel_);
    // What constructors printed would otherwise be repeated by every case.
    static_cast<void>(std::fflush(nullptr));
  }

  /// The fork comes before its request, so nothing of one case is ever in the memory of the next.
  [[noreturn]] void serve() {
    const pid_t self = ::getpid();
    leave_watchdog_signal_to_children();
    static_cast<void>(std::signal(SIGCHLD, SIG_DFL));
    ::prctl(PR_SET_CHILD_SUBREAPER, 1);
    for (protocol::Reply reply;;) {
      send(reply);
      // There is one thread, so fork's handlers would only cost page faults.
      const pid_t child = ::_Fork();
      if (child < 0) std::_Exit(EXIT_FAILURE);
      if (child == 0) run_case(self);
      while (::waitpid(child, &reply.wait_status, 0) < 0 && errno == EINTR) {
      }
      // A live case can hand over to one of its checkpoints, which the worker then adopts.
      while (reply.wait_status == W_EXITCODE(Checkpoints::kRetiredStatus, 0) &&
             (::waitpid(-1, &reply.wait_status, 0) > 0 || errno == EINTR)) {
      }
      reply.left_processes = ::waitpid(-1, nullptr, WNOHANG) >= 0 ? 1 : 0;
    }
  }

 private:
  [[noreturn]] void run_case(pid_t parent) {
    ::prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (::getppid() != parent) std::_Exit(EXIT_FAILURE);
    if (is_sanitized_) watch_resident_size();
    const auto request = receive<protocol::Request>();
    if (!request.is_live && !request.repeats) ::close(kControlDescriptor);
    // Where the kernel lets the ECU fork, the copy must not record samples, or end the run in its place.
    memory_->withhold_from_forks();
    // Nothing else is caught: an exception of the ECU's must end in std::terminate with its stack intact.
    try {
      if (request.repeats) repeat(request);
      play(request);
    } catch (const SetupError& error) {
      report_error(*report_, ErrorKind::kSetup, error);
    } catch (const ComponentError& error) {
      report_error(*report_, ErrorKind::kComponent, error);
      report_threads(*kernel_, *report_);
    }
    if (::__fpending(stdout) != 0) static_cast<void>(std::fflush(stdout));
    ::_exit(EXIT_SUCCESS);
  }

  [[noreturn]] void repeat(protocol::Request request) {
    const Kernel::LoadedComponents loaded = kernel_->loaded();
    for (const auto& component : loaded) component->keep_copy();
    std::fenv_t floating_point{};
    std::fegetenv(&floating_point);
    for (;; request = receive<protocol::Request>()) {
      play(request);
      std::fesetenv(&floating_point);
      kernel_.reset();
      for (const auto& component : loaded) component->restore();
      kernel_ = std::make_unique<Kernel>(*plan_, loaded);
      send({.is_paused = 1});
    }
  }

  void play(const protocol::Request& request) {
    report_->components.append(component_names_);
    kernel_->set_up(request.setup);
    const OpenFiles own_files = request.is_live ? find_open_files() : OpenFiles();
    runtime::fill_new_heap_memory();
    std::optional<Profiler> profiler;
    if (request.profile_delay_us) profiler.emplace(*plan_, *kernel_, *report_, *request.profile_delay_us);
    if (request.observes_until) start_log(*request.observes_until);
    clear_leftovers();
    kernel_->start();
    CasePlayer player(*kernel_, request.stimulus, plan_->time);
    report_->has_started = 1;
    if (request.is_live) obey_orders(player, own_files);
    RingRecorder recorder(*report_, ring());
    player.play(recorder);
    kernel_->finish();
    report_threads(*kernel_, *report_);
    report_->checksum = recorder.finish();
    if (const auto missed = player.missed_write()) {
      report_->missed_step = missed->step_index + 1;
      report_->missed_tick = missed->tick;
    }
    if (request.reads_probes) read_probes();
    report_->has_ended = 1;
  }

  void start_log(Tick last_tick) const {
    static_assert(sizeof(sils_event_log) <= protocol::kProbeBytes);
    const std::span room(memory_->bytes() + protocol::probe_offset(*plan_), protocol::kProbeBytes);
    auto& log = *reinterpret_cast<sils_event_log*>(room.data());
    log.count = 0;
    log.is_on = 1;
    for (const auto& component : kernel_->loaded()) component->observe(room, last_tick);
  }

  void read_probes() const {
    std::span room(reinterpret_cast<char*>(memory_->bytes()) + protocol::probe_offset(*plan_),
                   protocol::kProbeBytes);
    for (const auto& component : kernel_->loaded()) {
      const auto length = static_cast<protocol::MessageLength>(
          component->read_probe(room.subspan(sizeof(protocol::MessageLength))));
      if (length > room.size() - (2 * sizeof length))
        throw SetupError("the code is too large to be measured");
      std::memcpy(room.data(), &length, sizeof length);
      room = room.subspan(sizeof length + length);
    }
  }

  [[noreturn]] void obey_orders(CasePlayer& player, const OpenFiles& own_files) {
    Checkpoints checkpoints(*memory_, own_files);
    int ecu_errno = errno;
    for (LiveRun run(*kernel_, player, *report_);;) {
      static_cast<void>(std::fflush(stdout));
      send({.is_paused = 1});
      const auto order = receive<protocol::Order>();
      if (order.checkpoints) {
        report_->has_ended = checkpoints.execute(*order.checkpoints) ? 1 : 0;
        continue;
      }
      kernel_->set_up(order.setup);
      errno = ecu_errno;
      run.execute(order, ring());
      if (order.stop) ecu_errno = errno;
    }
  }

  [[nodiscard]] protocol::RingShape ring() const {
    return {memory_->bytes(), plan_->initial.size(), kernel_->width()};
  }

  const Plan* plan_;
  const SharedMemory* memory_;
  Report* report_;
  std::unique_ptr<Kernel> kernel_;
  std::string component_names_;
  bool is_sanitized_ = is_sanitized();
};

int run_worker() {
  const auto plan = receive<Plan>();
  const auto confinement = receive<protocol::Confinement>();
  const SharedMemory memory(protocol::kMemoryDescriptor, protocol::shared_memory_bytes(plan));
  ::close(protocol::kMemoryDescriptor);
  auto& report = *reinterpret_cast<Report*>(memory.bytes());
  try {
    confine(confinement);
    Worker(plan, memory, report).serve();
  } catch (const SetupError& error) {
    report_error(report, ErrorKind::kSetup, error);
  }
  return EXIT_FAILURE;
}

}  // namespace
}  // namespace sils::engine

// NOLINTNEXTLINE(bugprone-exception-escape): std::terminate reports what the ECU throws
int main(int argc, char** argv) {
  if (argc == 2 && std::string_view(argv[1]) == "--serve=" SILS_VERSION) return sils::engine::run_worker();
  if (argc == 3 && std::string_view(argv[1]) == "--debug") return sils::engine::run_under_debugger(argv[2]);
  static_cast<void>(
      std::fputs("sils-worker " SILS_VERSION " is started by sils of the same version\n", stderr));
  return EXIT_FAILURE;
}
