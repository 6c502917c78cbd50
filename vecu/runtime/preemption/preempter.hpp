#pragma once

#include <functional>
#include <map>

#include "vecu/runtime/firmware/interrupt_controller.hpp"
#include "vecu/runtime/memory/ecu_memory.hpp"
#include "vecu/runtime/preemption/access_log.hpp"

namespace sils::runtime {

/// Follows the accesses of firmware, logs them, and makes the interrupts of a plan arrive at their places.
///
/// A hook comes before its access. So an access stays open until the code next calls the worker, and only
/// then can an interrupt arrive after it.
class Preempter {
 public:
  struct Access {
    RegisterRange range;
    /// The hook returns to this address. It is 0 for the write that ends an atomic update.
    std::uintptr_t caller = 0;
    /// These are flags of `LoggedAccess`.
    std::uint8_t flags = 0;
  };
  /// Makes the requests pending, and keeps the running code where it is until the tick.
  using Arrive = std::function<void(std::span<const InterruptRequest> requests, Tick until)>;

  /// The references must outlive this object.
  Preempter(PreemptionPlan plan, const EcuPlan& ecu, const EcuMemory& memory,
            const InterruptController& interrupts, Arrive arrive);

  void power_up();
  void begin_tick(Tick tick);
  /// Returns true if the hooks must report all accesses in this tick.
  [[nodiscard]] bool is_listening() const { return is_listening_; }
  [[nodiscard]] bool is_stalling() const { return tick_ < stalls_until_; }

  /// Call this first in a hook. An interrupt can arrive in it.
  void before(const Access& access);
  /// Call this last in the hook.
  void open(const Access& access);
  /// Call this when the open access has happened. An interrupt can arrive in it.
  void close();

  /// Calls `run`, unless the request is one that a pre-emption moves elsewhere.
  void run_handler(const InterruptRequest& request, int priority, const std::function<void()>& run);
  void enter_thread(int number, const std::string& name, bool starts_anew);
  /// A handler's job ends only when the handler does.
  void end_job_of_thread();

  /// Throws `SetupError` if a pre-emption with a description has not happened.
  void finish() const;
  [[nodiscard]] const AccessLog& log() const { return writer_.log(); }

 private:
  struct Planned {
    enum class State : std::uint8_t { kWaiting, kMasked, kReached, kDone };

    Preemption plan;
    State state = State::kWaiting;
    std::uint32_t occurrences = 0;
    /// After this tick, the other side comes too late to be the pre-emption.
    Tick deadline = kNever;
    std::vector<InterruptRequest> held;
  };

  struct Context {
    std::uint8_t number = 0;
    std::uint32_t job = 0;
    bool is_triggered = false;
  };

  /// What is left to do for the latest access, or for both accesses of a copy.
  struct Open {
    Access write;
    /// These are the bytes before the write. They are kept only if the log or a pre-emption needs them.
    std::string overwritten;
    std::optional<std::size_t> logged_write;
    Planned* armed = nullptr;
    /// The first part of a torn read shows its old bytes, and then gets the new ones back.
    std::uintptr_t torn = 0;
    std::string old_part;
    std::string new_part;
    std::uintptr_t last_caller = 0;
  };

  [[nodiscard]] bool is_part_of_open(const Access& access) const;
  [[nodiscard]] bool is_logging() const { return tick_ >= plan_.first_logged && tick_ <= plan_.last_logged; }
  [[nodiscard]] bool is_in(const std::string& name) const { return log().contexts[now_.number].name == name; }
  [[nodiscard]] LoggedAccess entry_for(const Access& access) const;
  Planned* find_place(const Access& access);
  void tear_read(const Access& access, Planned& planned);
  void tear_write(const Open& open);
  void note_changes(const Open& open);
  void arrive(Planned& planned);
  void mark(LoggedAccess::Flag flag, const Planned& planned);
  [[nodiscard]] std::string name_of(const InterruptRequest& request) const;
  bool takes(const InterruptRequest& request, const std::string& name);
  void enter(const Context& context);

  PreemptionPlan plan_;
  const EcuPlan* ecu_;
  const EcuMemory* memory_;
  const InterruptController* interrupts_;
  Arrive arrive_;
  std::vector<Planned> planned_;
  /// Each of these periodic handlers has already made its next run.
  std::vector<std::uint32_t> early_tasks_;
  AccessLogWriter writer_;
  std::map<int, Context> threads_;
  int thread_ = 0;
  Context now_;
  Open open_;
  std::uint32_t jobs_ = 0;
  Tick tick_ = 0;
  Tick stalls_until_ = 0;
  bool is_listening_ = false;
  bool has_thread_run_ = false;
};

}  // namespace sils::runtime
