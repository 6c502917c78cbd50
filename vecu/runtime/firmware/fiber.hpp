#pragma once

#include <cstddef>
#include <cstdint>

namespace sils::runtime {

/// A fiber is a stack on which code can stop and later go on. A switch makes no system call.
class Fiber {
 public:
  using Function = void (*)(void* argument);

  /// Throws `SetupError` if there is no memory for the stack.
  explicit Fiber(std::size_t bytes);
  Fiber(const Fiber&) = delete;
  Fiber(Fiber&&) = delete;
  Fiber& operator=(const Fiber&) = delete;
  Fiber& operator=(Fiber&&) = delete;
  ~Fiber();

  /// Forgets what is on the stack. The next `resume` calls `body`, which must never return.
  void restart(Function body, void* argument);
  /// Runs the fiber until it calls `suspend`.
  void resume();
  void suspend();
  /// Calls `errand` on top of the suspended fiber's stack, so that it can unwind that stack.
  void visit(Function errand, void* argument);

  [[nodiscard]] bool is_running() const { return is_running_; }
  [[nodiscard]] const std::byte* top() const { return memory_ + bytes_; }
  [[nodiscard]] bool holds(std::uintptr_t address) const {
    return address - reinterpret_cast<std::uintptr_t>(memory_) < bytes_;
  }

 private:
  /// The lowest part is a guard that cannot be accessed.
  static constexpr std::size_t kGuardBytes = std::size_t{1} << 16U;

  std::size_t bytes_;
  std::byte* memory_;
  void* own_stack_pointer_ = nullptr;
  void* host_stack_pointer_ = nullptr;
  Function errand_ = nullptr;
  void* errand_argument_ = nullptr;
  bool has_begun_ = false;
  bool is_running_ = false;
};

}  // namespace sils::runtime
