#pragma once

#include "harness/ledger/meaning/parts.hpp"
#include "harness/target/target.hpp"

namespace sils {

/// How an ECU is run and connected, without its C names. An output that nothing reads is left out, so that
/// adding one voids no approval.
Parts describe_ecu(const EcuSpec& ecu, const Rig& rig, const Target& target);

/// Those C names, for the evidence.
Parts c_names_of(const EcuSpec& ecu, const Target& target);

std::string describe_scaling(const Scaling& scaling);

}  // namespace sils
