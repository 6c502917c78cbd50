#pragma once

#include "harness/ledger/meaning/parts.hpp"
#include "harness/target/target.hpp"

namespace sils {

/// All of a rig that can bear on any of its cases, without its ECUs' code and C names.
Parts describe_rig(const Rig& rig, const Target& target);

/// What matters only to a case that names the signal.
std::string describe_named_signal(SignalId id, const Rig& rig, const Target& target);
std::string describe_enum(const Signal& signal);

}  // namespace sils
