#pragma once

#include <map>
#include <unordered_map>

#include "bus/can/runtime/bus_plan.hpp"

namespace sils::can {

/// Finds the message of an identifier. A J1939 message is found by its parameter group number (PGN).
class MessageIndex {
 public:
  void add(std::uint32_t message, std::uint32_t key, bool is_j1939);

  /// Returns `kNoMessage` if there is none, or if several messages fit equally well.
  [[nodiscard]] std::uint32_t find(std::uint32_t key) const;
  [[nodiscard]] bool has_j1939() const { return !by_group_.empty(); }

 private:
  struct Entry {
    std::uint32_t message = 0;
    std::uint32_t key = 0;
  };

  std::unordered_map<std::uint32_t, std::uint32_t> by_key_;
  std::multimap<std::uint32_t, Entry> by_group_;
};

}  // namespace sils::can
