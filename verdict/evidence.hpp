#pragma once

#include <string>

#include "bus/signal/condition.hpp"

/// These rules say when a sample shows what running code did. docs/test-ir.md explains them to users.
namespace sils::verdict {

/// A doubt is a reason why a signal's value may not come from running code. The values are bits.
enum Doubt : std::uint8_t {
  kForced = 1,
  /// The case's own SEND or CORRUPT delivered the value.
  kInjected = 2,
  /// No frame has arrived yet, or none without a fault has arrived since the case injected one.
  kDisturbed = 4,
  /// The message has a period, and no frame has arrived for three periods.
  kSilent = 8,
  /// The last frame was too short to carry the signal.
  kTruncated = 16,
  /// The ECU has no power, or has run nothing since power-up.
  kNotRunning = 32,
  /// The case wrote the value into a variable. Code that keeps the value is evidence, but has not produced
  /// it.
  kWritten = 64,
  /// `prev` looks at a time before sample 0.
  kBeforeStart = 128,
};
using Doubts = unsigned;

struct DoubtChange {
  Tick tick = 0;
  SignalId signal = 0;
  Doubt doubt = kForced;
  bool applies = false;
};

/// Says where the component outputs that one check reads come from, at one sample.
class Evidence {
 public:
  void add_signal(Doubts doubts) {
    has_own_value_ = has_own_value_ || (doubts & (kForced | kInjected)) == 0;
    is_from_code_ = is_from_code_ || (doubts & ~Doubts{kWritten}) == 0;
    is_made_by_code_ = is_made_by_code_ || doubts == 0;
    doubts_ |= doubts;
  }

  /// Returns true if the case itself gave every signal its value.
  [[nodiscard]] bool is_overridden() const { return doubts_ != 0 && !has_own_value_; }
  /// A sample that is neither from code nor overridden is idle.
  [[nodiscard]] bool is_from_code() const { return is_from_code_; }
  /// Only such a sample shows that a value was reached.
  [[nodiscard]] bool is_made_by_code() const { return is_made_by_code_; }
  [[nodiscard]] Doubts doubts() const { return doubts_; }

 private:
  bool has_own_value_ = false;
  bool is_from_code_ = false;
  bool is_made_by_code_ = false;
  Doubts doubts_ = 0;
};

/// Returns the causes as a phrase that can follow "because".
std::string describe_doubts(Doubts doubts);

}  // namespace sils::verdict
