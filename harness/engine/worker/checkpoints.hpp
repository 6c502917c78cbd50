#pragma once

#include <map>

#include "bus/os/descriptor.hpp"
#include "harness/engine/worker/limits.hpp"
#include "harness/engine/worker/protocol.hpp"
#include "harness/engine/worker/shared_memory.hpp"

namespace sils::engine {

/// Keeps forks of a live case that wait, so that the case can go back to one of them.
class Checkpoints {
 public:
  /// A process that ends with this status is not the end of its case.
  static constexpr int kRetiredStatus = 113;

  /// `open_files` are those that the worker had before the case. The memory must outlive this object.
  Checkpoints(const SharedMemory& memory, OpenFiles open_files) : memory_(&memory), own_files_(open_files) {}

  /// Returns true if it has made a checkpoint. It returns a second time when that checkpoint continues.
  bool execute(const protocol::Order::Checkpoints& order);

 private:
  /// Both ends stay open, so that writing is harmless when the checkpoint has already ended.
  struct Pipe {
    os::Descriptor read_end;
    os::Descriptor write_end;
  };

  /// Returns false if a fork would not be an exact and independent copy, or would be too large.
  [[nodiscard]] bool can_copy() const;
  bool add(std::uint32_t number);
  void wait_on(Pipe pipe) const;

  const SharedMemory* memory_;
  OpenFiles own_files_;
  pid_t worker_ = ::getppid();
  std::map<std::uint32_t, Pipe> pipes_;
};

}  // namespace sils::engine
