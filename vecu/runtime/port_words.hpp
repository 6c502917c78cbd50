#pragma once

#include <array>
#include <vector>

#include "vecu/runtime/memory/ecu_memory.hpp"

namespace sils::runtime {

/// Groups bound variables that lie side by side into words of 1, 2, 4 or 8 bytes, and keeps a copy of each
/// word. One load or store then serves several variables, and only a variable that changed is converted.
class PortWords {
 public:
  struct Port {
    SignalLink link;
    const EcuBinding* binding = nullptr;
    /// These say where the variable is: its word, and its bits in that word.
    std::uint32_t word = 0;
    std::uint32_t shift = 0;
    std::uint64_t mask = 0;
  };

  /// Returns whether the variable is whole bytes at a fixed address.
  static bool can_hold(const Location& location) { return location.hops.empty() && location.bit_count == 0; }

  PortWords() = default;
  PortWords(std::vector<const EcuBinding*> bindings, const EcuMemory& memory);

  [[nodiscard]] const std::vector<Port>& ports() const { return ports_; }

  /// Changes the copy. `raw` must fit the variable.
  void set(const Port& port, Value raw) {
    const Type type = port.link.conversion.raw_type;
    const Value bits =
        type == Type::kF32 ? std::bit_cast<std::uint32_t>(static_cast<float>(to_double(raw, type))) : raw;
    std::uint64_t& copy = words_[port.word].copy;
    copy = (copy & ~port.mask) | ((bits << port.shift) & port.mask);
  }

  /// Writes the whole copy into the ECU's memory.
  void store() const {
    for_each_word([this]<class Bits>(std::size_t word, Bits /*kind*/) {
      store_as(words_[word].address, static_cast<Bits>(words_[word].copy));
    });
  }

  /// Updates the copy from the ECU's memory, and calls `visit` with the port and the raw value of each
  /// variable that changed. With `takes_all`, every variable counts as changed.
  void load(bool takes_all, const auto& visit) {
    const std::uint64_t anyway = takes_all ? ~std::uint64_t{0} : 0;
    for_each_word([&, words = words_.data()]<class Bits>(std::size_t word, Bits /*kind*/) {
      const auto bits = load_as<Bits>(words[word].address);
      std::uint64_t changed = ((bits ^ words[word].copy) | anyway) & std::numeric_limits<Bits>::max();
      if (changed == 0) return;
      words[word].copy = bits;
      while (changed != 0) {
        const Port& port = ports_[ports_by_byte_[(word * sizeof changed) +
                                                 (static_cast<unsigned>(std::countr_zero(changed)) / 8)]];
        changed &= ~port.mask;
        visit(port, raw_value(port, bits));
      }
    });
  }

 private:
  struct Word {
    std::byte* address = nullptr;
    std::uint64_t copy = 0;
  };

  static Value raw_value(const Port& port, std::uint64_t word) {
    const Type type = port.link.conversion.raw_type;
    const Value bits = (word & port.mask) >> port.shift;
    if (type == Type::kF32) return from_double(std::bit_cast<float>(static_cast<std::uint32_t>(bits)));
    const Value sign = is_signed(type) ? ((port.mask >> port.shift) >> 1U) + 1 : 0;
    return (bits ^ sign) - sign;
  }

  void for_each_word(const auto& visit) const {
    std::size_t word = 0;
    for (const std::size_t end = ends_[0]; word < end; ++word) visit(word, std::uint64_t{});
    for (const std::size_t end = ends_[1]; word < end; ++word) visit(word, std::uint32_t{});
    for (const std::size_t end = ends_[2]; word < end; ++word) visit(word, std::uint16_t{});
    for (const std::size_t end = ends_[3]; word < end; ++word) visit(word, std::uint8_t{});
  }

  std::vector<Port> ports_;
  /// The words are sorted by size, from the largest, and `ends_` says where each size ends.
  std::vector<Word> words_;
  std::array<std::size_t, 4> ends_{};
  /// There are eight entries for each word.
  std::vector<std::uint32_t> ports_by_byte_;
};

}  // namespace sils::runtime
