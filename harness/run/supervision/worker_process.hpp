#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "harness/engine/worker/protocol.hpp"
#include "harness/project/target/workspace.hpp"
#include "harness/run/suite/timeline.hpp"
#include "vecu/flow/events.hpp"

namespace sils::run {

/// How a case ended in its worker. Every part has been checked against the plan and the request.
struct WorkerEnding {
  bool timed_out = false;
  /// The rig did not load, so the case never began.
  bool failed_to_load = false;
  /// The worker wrote invalid data into the shared memory.
  bool corrupted_report = false;
  /// If the worker was stopped for overusing a resource, this names the resource.
  std::string excess;
  int wait_status = 0;
  std::vector<std::string> components;
  engine::protocol::ErrorKind error_kind = engine::protocol::ErrorKind::kNone;
  std::string error;
  bool has_started = false;
  bool has_ended = false;
  std::optional<engine::MissedWrite> missed_write;
  int signal = 0;
  engine::protocol::Fault fault = engine::protocol::Fault::kOther;
  /// This is 0 unless the code read or wrote an address that is not mapped.
  std::uint64_t fault_address = 0;
  std::vector<engine::protocol::Frame> frames;
  std::vector<ThreadReport> threads;
  std::vector<FirmwareWarning> warnings;
  /// This is the end of what the worker printed.
  std::string output;
  /// A live case has not ended, but waits for its next order. Its position is the one that the worker
  /// reports.
  bool is_paused = false;
  Tick half_ticks = 0;
  std::vector<Value> values;
  /// There is one reading for each component, if readings were requested and the case reached its end.
  std::vector<std::string> probes;
  /// This is null unless the request asked for it. A live case gives it only when it ends or is read.
  std::shared_ptr<const flow::Events> events;
  /// This is null unless a profile was requested and the case reached its end.
  std::shared_ptr<const engine::protocol::TimeProfile> profile;
};

/// Supervises one `sils-worker`, which is started when needed and replaced when it cannot be trusted.
/// It must stay on the thread that first runs it.
class WorkerProcess {
 public:
  /// `plan` must outlive this object.
  explicit WorkerProcess(const project::RigPlan& plan);
  WorkerProcess(const WorkerProcess&) = delete;
  WorkerProcess(WorkerProcess&&) = delete;
  WorkerProcess& operator=(const WorkerProcess&) = delete;
  WorkerProcess& operator=(WorkerProcess&&) = delete;
  ~WorkerProcess();

  WorkerEnding run(const engine::protocol::Request& request, double wall_limit_seconds, Timeline& timeline);
  /// Call this for a live case that is paused. The time limit applies to each tick.
  WorkerEnding execute(const engine::protocol::Order& order, double wall_limit_seconds, Timeline& timeline);

 private:
  class Session;

  const project::RigPlan* plan_;
  std::unique_ptr<Session> session_;
};

}  // namespace sils::run
