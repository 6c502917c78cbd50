#pragma once

#include <optional>
#include <vector>

#include "bus/condition.hpp"

namespace sils {

/// What PLAY plays. Times are strictly increasing, and count from its step.
struct Profile {
  Type type = Type::kF64;
  bool hold = false;
  std::vector<std::int64_t> times_ns;
  std::vector<Value> values;

  void fields(auto& archive) { archive(type, hold, times_ns, values); }
};

struct Step {
  enum class Kind : std::uint8_t {
    kSet,
    kForce,
    kRelease,
    kWaitTime,
    kWaitUntil,
    kPlay,
    kRepeat,
    kEndRepeat
  };

  Kind kind = Kind::kSet;
  SignalId signal = 0;
  Value value = 0;
  /// The ticks of a wait or its timeout, or the rounds of a REPEAT.
  std::int64_t count = 0;
  /// The profile or the condition, or for `kEndRepeat` the first step of the body.
  std::uint32_t index = 0;
  std::optional<LabelId> label;
  bool may_be_missed = false;

  void fields(auto& archive) { archive(kind, signal, value, count, index, label, may_be_missed); }
};

/// A case's steps: all of a case that its worker is told. Every REPEAT runs at least one step.
struct Stimulus {
  std::vector<Step> steps;
  std::vector<Profile> profiles;
  std::vector<Condition> conditions;
  /// Those of `conditions`.
  std::vector<Recall> recalls;
  std::uint32_t label_count = 0;
  Tick settle_ticks = 0;

  void fields(auto& archive) { archive(steps, profiles, conditions, recalls, label_count, settle_ticks); }
};

}  // namespace sils
