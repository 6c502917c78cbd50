#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "vecu/runtime/memory/memory_access.hpp"

namespace sils::runtime {

/// Remembers the first value of each word that is written, so a word that gets its value back is unchanged.
class WriteLog {
 public:
  WriteLog() : slots_(kSlots) { words_.reserve(kMostWords); }

  void clear() {
    for (const Word& word : words_) slots_[word.slot] = 0;
    words_.clear();
    is_full_ = false;
  }

  /// Call this before the write.
  void add(std::uintptr_t address, std::uintptr_t size) {
    // If the address is not mapped, the crash must name this byte and not the start of its word.
    if (size == 0) return;
    static_cast<void>(*reinterpret_cast<const volatile char*>(pointer_to(address)));
    for (std::uintptr_t word = address & ~(kWordBytes - 1); word < address + size && !is_full_;
         word += kWordBytes) {
      const std::uintptr_t before = address > word ? address - word : 0;
      const std::uintptr_t after = word + kWordBytes - std::min(word + kWordBytes, address + size);
      add_word(word, (~std::uint64_t{0} << (8 * before)) & (~std::uint64_t{0} >> (8 * after)));
    }
  }

  /// After very many writes, the answer is always yes.
  [[nodiscard]] bool has_changes() const {
    return is_full_ || std::ranges::any_of(words_, [](const Word& word) {
             return ((load_as<std::uint64_t>(pointer_to(word.address)) ^ word.first_value) & word.written) !=
                    0;
           });
  }

 private:
  static constexpr std::uintptr_t kWordBytes = 8;
  static constexpr std::size_t kMostWords = 2048;
  static constexpr std::size_t kSlots = 2 * kMostWords;

  struct Word {
    std::uintptr_t address = 0;
    std::uint64_t first_value = 0;
    /// The other bytes may belong to a counter of `sils` itself.
    std::uint64_t written = 0;
    std::size_t slot = 0;
  };

  void add_word(std::uintptr_t address, std::uint64_t written) {
    std::size_t slot = (static_cast<std::uint32_t>(address / kWordBytes) * 0x9E37'79B1U >> 16U) % kSlots;
    for (; slots_[slot] != 0; slot = (slot + 1) % kSlots) {
      Word& known = words_[slots_[slot] - 1U];
      if (known.address != address) continue;
      known.written |= written;
      return;
    }
    is_full_ = words_.size() == kMostWords;
    if (is_full_) return;
    words_.push_back({address, load_as<std::uint64_t>(pointer_to(address)), written, slot});
    slots_[slot] = static_cast<std::uint16_t>(words_.size());
  }

  std::vector<Word> words_;
  /// This hash table has the position of each word, plus one.
  std::vector<std::uint16_t> slots_;
  bool is_full_ = false;
};

}  // namespace sils::runtime
