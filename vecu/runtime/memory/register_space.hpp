#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "vecu/runtime/ecu_plan.hpp"

namespace sils::runtime {

/// An ECU's registers, mapped at their real addresses and zero at first.
///
/// Two ECUs may have registers at one address. Each then keeps its own contents, and `claim` swaps them in.
/// Addresses belong to the process, so all spaces must be used from one thread.
class RegisterSpace {
 public:
  /// Throws `SetupError` if the process uses one of the addresses for something else.
  explicit RegisterSpace(std::vector<RegisterRange> ranges);
  RegisterSpace(const RegisterSpace&) = delete;
  RegisterSpace(RegisterSpace&&) = delete;
  RegisterSpace& operator=(const RegisterSpace&) = delete;
  RegisterSpace& operator=(RegisterSpace&&) = delete;
  ~RegisterSpace();

  /// Call this before any access.
  void claim() {
    if (!is_resident_) swap_in();
  }
  void clear();
  [[nodiscard]] std::vector<std::span<std::byte>> pages() const;

 private:
  [[nodiscard]] bool overlaps(const RegisterSpace& other) const;
  void make_room_to_swap();
  void swap_in();
  void swap_out();
  void unmap();

  std::vector<RegisterRange> ranges_;
  std::vector<std::uint64_t> pages_;
  /// This saves the contents of all ranges while another space is resident. It is empty if no other space
  /// overlaps.
  std::vector<std::byte> swapped_;
  bool is_resident_ = true;
};

}  // namespace sils::runtime
