#pragma once

#include <cstddef>
#include <vector>

#include "vecu/runtime/ecu_plan.hpp"

namespace sils::runtime {

/// One range of a register space. It can take its contents out of the mapped memory, and put them back.
///
/// Of a chip's memory it moves only the lines that have been written, and leaves all lines blank behind.
class RegisterBlock {
 public:
  enum class Kind : std::uint8_t { kPlain, kPeripherals, kFlash };

  RegisterBlock(const RegisterRange& range, Kind kind);

  [[nodiscard]] const RegisterRange& range() const { return range_; }
  [[nodiscard]] Kind kind() const { return kind_; }

  [[nodiscard]] bool has_contents() const { return !runs_.empty(); }

  /// Gives the mapped memory the contents of a new block.
  void make_blank() const { make_blank(range_); }
  void note_write(const RegisterRange& access);
  /// Notes each line that is not blank, for writes that had no hook.
  void find_writes();
  void swap_out();
  void swap_in() const;

 private:
  struct Run {
    RegisterRange range;
    std::vector<std::byte> saved;
  };

  [[nodiscard]] std::byte blank() const { return kind_ == Kind::kFlash ? std::byte{0xFF} : std::byte{0}; }
  void make_blank(const RegisterRange& part) const;
  [[nodiscard]] RegisterRange line(std::size_t number) const;
  void add_run(const RegisterRange& line);

  RegisterRange range_;
  Kind kind_;
  std::vector<bool> is_written_;
  /// These cover the written lines, in the order of their addresses.
  std::vector<Run> runs_;
};

}  // namespace sils::runtime
