#pragma once

#include <algorithm>
#include <bit>
#include <span>
#include <utility>
#include <vector>

#include "bus/signal/signal.hpp"

namespace sils::inline signal {

/// The present value of every signal.
///
/// Forcing redirects a signal's writer to a hidden slot, so that neither readers nor writers test for it. The
/// writer of a CAN signal is redirected in the same way, to a slot from which the bus takes its frames.
class SignalTable {
 public:
  /// Reserves room for `spare` later calls of `add`.
  explicit SignalTable(std::span<const Value> initial, std::size_t spare = 0)
      : capacity_(static_cast<SignalId>(initial.size() + spare)),
        slots_(3 * std::size_t{capacity_}),
        marks_((slots_.size() / kWordBits) + 1) {
    std::ranges::copy(initial, slots_.begin());
    written_slot_.reserve(capacity_);
    driven_slot_.reserve(capacity_);
    while (size() < initial.size()) add();
  }

  SignalId add() {
    const SignalId id = size();
    written_slot_.push_back(id);
    driven_slot_.push_back(id);
    return id;
  }

  [[nodiscard]] SignalId size() const { return static_cast<SignalId>(driven_slot_.size()); }
  /// Returns the values that readers see, indexed by `SignalId`.
  [[nodiscard]] const Value* values() const { return slots_.data(); }
  [[nodiscard]] Value read(SignalId id) const { return slots_[id]; }
  void write(SignalId id, Value value) { store(written_slot_[id], value); }

  void force(SignalId id, Value value) {
    drive(id, capacity_ + id);
    store(id, value);
  }
  void release(SignalId id) { drive(id, id); }
  [[nodiscard]] bool is_forced(SignalId id) const { return driven_slot_[id] != id; }
  /// Returns the value that readers would see without a force.
  [[nodiscard]] Value read_driven(SignalId id) const { return slots_[driven_slot_[id]]; }

  /// From now on, a written value goes only to the CAN bus, and readers see the value that the bus delivers.
  void route_through_bus(SignalId id) {
    written_slot_[id] = (2 * capacity_) + id;
    write(id, read_driven(id));
  }
  [[nodiscard]] Value read_outgoing(SignalId id) const { return slots_[(2 * capacity_) + id]; }
  void deliver(SignalId id, Value value) { store(driven_slot_[id], value); }

  /// From now on, the table marks each value that changes.
  void mark_changes() { marks_changes_ = true; }
  /// Calls `visit` in order with each marked signal below `count`, and removes the marks.
  void take_marks(SignalId count, const auto& visit) {
    for (SignalId first = 0; first < count; first += kWordBits) {
      for (std::uint64_t marks = std::exchange(marks_[first / kWordBits], 0); marks != 0;
           marks &= marks - 1) {
        const SignalId id = first + static_cast<SignalId>(std::countr_zero(marks));
        if (id < count) visit(id);
      }
    }
  }

 private:
  static constexpr SignalId kWordBits = 64;

  void store(SignalId slot, Value value) {
    if (marks_changes_ && slots_[slot] != value)
      marks_[slot / kWordBits] |= std::uint64_t{1} << (slot % kWordBits);
    slots_[slot] = value;
  }

  void drive(SignalId id, SignalId slot) {
    store(slot, read_driven(id));
    if (written_slot_[id] == driven_slot_[id]) written_slot_[id] = slot;
    driven_slot_[id] = slot;
  }

  SignalId capacity_;
  bool marks_changes_ = false;
  std::vector<Value> slots_;
  /// There is one bit for each slot.
  std::vector<std::uint64_t> marks_;
  std::vector<SignalId> written_slot_;
  std::vector<SignalId> driven_slot_;
};

}  // namespace sils::inline signal
