#pragma once

#include <array>

#include "harness/assurance/compare/recording.hpp"

namespace sils::assurance {

/// Says which signal of A is compared with which signal of B.
struct Pairing {
  /// The positions in `signals()` of A and of B.
  std::vector<std::array<std::size_t, 2>> pairs;
  /// These chosen signals of A have no samples in B, although they have some in A.
  std::vector<std::string> missing_in_b;
  /// A has these chosen signals without samples, and B has them with samples.
  std::vector<std::string> empty_in_a;
  /// The list is empty if the user has chosen the signals.
  std::vector<std::string> only_in_b;
};

/// An entry of `chosen` is a name, a shell pattern, or "NAME_IN_A=NAME_IN_B". Without entries, all signals of
/// A are chosen. Throws `InputError` if an entry fits no signal, or if there is no pair.
Pairing pair_signals(const Recording& a, const Recording& b, const std::vector<std::string>& chosen,
                     const std::vector<std::string>& ignored);

/// Returns the positions of the signals that have the name. If there is none, the name is a shell pattern.
std::vector<std::size_t> signals_like(const Recording& recording, const std::string& pattern);

[[noreturn]] void reject_signal_name(const Recording& recording, const std::string& name,
                                     const std::string& option);

}  // namespace sils::assurance
