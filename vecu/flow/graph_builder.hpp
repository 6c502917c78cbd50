#pragma once

#include "vecu/flow/events.hpp"
#include "vecu/flow/graph.hpp"
#include "vecu/flow/program.hpp"

namespace sils::flow {

/// Both members are null for a component that is not observed.
struct ObservedEcu {
  const Program* program = nullptr;
  const runtime::EcuPlan* plan = nullptr;
};

/// `ecus` has an entry for each component of the rig.
Graph build_graph(const Events& events, std::span<const ObservedEcu> ecus);

}  // namespace sils::flow
