#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "vecu/platform/include/sils/firmware.h"
#include "vecu/runtime/firmware/activation.hpp"
#include "vecu/runtime/firmware/fiber.hpp"

namespace sils::runtime {

/// This is an element of the variable `os.task`. `build::write_task_view` writes the matching C.
struct TaskView {
  enum class State : std::uint32_t { kAbsent, kSuspended, kReady, kWaiting, kRunning };
  /// `os.running` comes before the tasks, and has these values. The first task has the next one.
  static constexpr std::uint32_t kNone = 0;
  static constexpr std::uint32_t kOther = 1;

  State state = State::kAbsent;
  std::uint32_t runs = 0;
};

struct Thread {
  explicit Thread(std::size_t stack_bytes) : fiber(stack_bytes) {}

  Fiber fiber;
  std::string name;
  void (*function)(void*) = nullptr;
  void* argument = nullptr;
  Activation activation;
  std::optional<Tick> left_at;
  sils_thread_state state = SILS_THREAD_SUSPENDED;
  Tick state_since = 0;
  /// This is the thread's position among the plan's task names.
  std::optional<std::size_t> row;
  Tick last_tick = -1;
  bool exists = false;
  bool starts_anew = true;
};

/// Keeps the threads of one processor, and shows them in the variable `os`.
class ThreadTable {
 public:
  /// The plan must outlive this object.
  explicit ThreadTable(const FirmwarePlan& plan);

  /// Starts with only the main thread. `view` is the place of the variable `os`, if the plan has task names.
  void power_up(std::byte* view);
  void power_down();
  /// Returns nothing if there are too many threads.
  std::optional<int> create(std::string_view name, void (*function)(void*), void* argument);
  void remove(Thread& thread);
  /// Returns null if no thread has this number.
  [[nodiscard]] Thread* find(std::int64_t number) const;
  [[nodiscard]] std::span<const std::unique_ptr<Thread>> all() const { return threads_; }

  /// Returns true if this is no task name of the plan, but the start of several.
  [[nodiscard]] bool is_ambiguous(std::string_view name) const;

  [[nodiscard]] Thread& current() const { return *current_; }
  [[nodiscard]] int current_number() const { return current_number_; }
  [[nodiscard]] bool is_main_current() const { return current_number_ == SILS_MAIN_THREAD; }
  void make_current(int number, Tick tick);

  void set_state(Thread& thread, sils_thread_state state, Tick tick);
  /// Call this when the current thread goes on.
  void note_run(Tick tick);
  /// Call this at the end of each tick.
  void show(Tick tick);

 private:
  [[nodiscard]] std::optional<std::size_t> find_row(std::string_view name) const;
  [[nodiscard]] TaskView* view_of(const Thread& thread) const;

  const FirmwarePlan* plan_;
  /// A deleted thread keeps its stack for the next one.
  std::vector<std::unique_ptr<Thread>> threads_;
  Thread* current_;
  int current_number_ = SILS_MAIN_THREAD;
  /// This is the last thread, other than main and the idle thread, that has run in this tick.
  const Thread* latest_ = nullptr;
  std::byte* view_ = nullptr;
  /// The view is written in this many more ticks, because a thread that has run is shown so for one tick.
  int ticks_to_show_ = 0;
};

}  // namespace sils::runtime
