#pragma once

#include <span>
#include <vector>

#include "bus/signal.hpp"

namespace sils {

/// The present value of every signal.
///
/// Forcing redirects a signal's writer to a hidden slot, so that neither readers nor writers test for it.
class SignalTable {
 public:
  explicit SignalTable(std::span<const Value> initial)
      : slots_(2 * initial.size()), driven_slot_(initial.size()) {
    for (SignalId id = 0; id < size(); ++id) {
      slots_[id] = initial[id];
      driven_slot_[id] = id;
    }
  }

  [[nodiscard]] SignalId size() const { return static_cast<SignalId>(driven_slot_.size()); }
  /// What readers see, indexed by `SignalId`.
  [[nodiscard]] const Value* values() const { return slots_.data(); }
  [[nodiscard]] Value read(SignalId id) const { return slots_[id]; }
  void write(SignalId id, Value value) { slots_[driven_slot_[id]] = value; }

  void force(SignalId id, Value value) {
    slots_[size() + id] = slots_[driven_slot_[id]];
    driven_slot_[id] = size() + id;
    slots_[id] = value;
  }
  void release(SignalId id) {
    slots_[id] = slots_[driven_slot_[id]];
    driven_slot_[id] = id;
  }

 private:
  std::vector<Value> slots_;
  std::vector<SignalId> driven_slot_;
};

}  // namespace sils
