#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "vecu/runtime/memory/ecu_memory.hpp"

namespace sils::runtime {

/// Gives registers their behaviour. The code's hooks come before an access, so a write is finished later.
class ActingRegisters {
 public:
  /// This is a range of `sils_watch`.
  struct Watch {
    RegisterRange range;
    void (*on_read)(std::uintptr_t word) = nullptr;
    void (*on_write)(std::uintptr_t word) = nullptr;
  };

  /// The plan and the memory must outlive this object.
  ActingRegisters(const FirmwarePlan& plan, const EcuMemory& memory);

  void power_up();
  /// Returns false if there are too many watches.
  bool add(const Watch& watch);

  /// Returns a range that contains all registers that act.
  [[nodiscard]] const RegisterRange& bounds() const { return bounds_; }
  [[nodiscard]] bool acts_on(const RegisterRange& access) const;
  [[nodiscard]] bool has_read_function(const RegisterRange& access) const;

  void before_read(const RegisterRange& access) const;
  void before_write(const RegisterRange& access);
  [[nodiscard]] bool has_unfinished_write() const { return write_.has_value(); }
  /// Returns true if the unfinished write has changed a byte, which shows that it has happened.
  [[nodiscard]] bool is_write_visible() const;
  void finish_write();

 private:
  struct Register {
    const RegisterPlan* plan = nullptr;
    Value before_write = 0;
  };

  /// All watches that an access overlaps are among these.
  struct Lookup {
    RegisterRange access;
    std::span<const Watch> watches;
  };

  [[nodiscard]] std::span<const Watch> watches_near(const RegisterRange& access) const;
  void call(const std::optional<std::uint64_t>& function) const;

  const EcuMemory* memory_;
  std::vector<Register> registers_;
  std::vector<Watch> watches_;
  /// A pack has many watches, and the code uses few registers often.
  mutable std::array<Lookup, 61> lookups_;
  RegisterRange bounds_;
  std::optional<RegisterRange> write_;
  Value first_bytes_before_write_ = 0;
};

}  // namespace sils::runtime
