#pragma once

#include <atomic>
#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <system_error>

#include <linux/futex.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace sils::engine {

/// Maps the memory that `sils` and its worker share.
class SharedMemory {
 public:
  SharedMemory(int descriptor, std::size_t size)
      : bytes_(::mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0)), size_(size) {
    if (bytes_ == MAP_FAILED)
      throw std::system_error(errno, std::generic_category(), "cannot map shared memory");
  }
  SharedMemory(const SharedMemory&) = delete;
  SharedMemory(SharedMemory&&) = delete;
  SharedMemory& operator=(const SharedMemory&) = delete;
  SharedMemory& operator=(SharedMemory&&) = delete;
  ~SharedMemory() { ::munmap(bytes_, size_); }

  [[nodiscard]] std::byte* bytes() const { return static_cast<std::byte*>(bytes_); }
  void withhold_from_forks() const { ::madvise(bytes(), size_, MADV_DONTFORK); }
  void share_with_forks() const { ::madvise(bytes(), size_, MADV_DOFORK); }

 private:
  void* bytes_;
  std::size_t size_;
};

// std::atomic's own wait and notify do not reach another process.

inline void sleep_while_equal(std::atomic<std::uint32_t>& word, std::uint32_t value) {
  // ECU code can read errno, and whether this call fails depends on timing.
  const int before = errno;
  ::syscall(SYS_futex, &word, FUTEX_WAIT, value, nullptr);
  errno = before;
}

inline void wake_sleeper(std::atomic<std::uint32_t>& word) { ::syscall(SYS_futex, &word, FUTEX_WAKE, 1); }

}  // namespace sils::engine
