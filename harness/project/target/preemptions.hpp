#pragma once

#include "bus/base/json_output.hpp"
#include "harness/project/target/workspace.hpp"
#include "vecu/runtime/preemption/preemption_plan.hpp"

/// Reads and writes the entries of a case's "preemptions".
namespace sils::project {

/// A pre-emption whose place has names, and no addresses.
struct NamedPreemption {
  std::string component;
  std::string function;
  std::string statement;
  /// This is empty for memory that has no name.
  std::string variable;
  runtime::Preemption plan;
};

std::string_view timing_name(runtime::Preemption::Timing timing);
Json preemption_json(const NamedPreemption& preemption, TimeBase time);

/// Checks all that needs no code. Throws `InputError`.
void check_preemption(const JsonNode& node, TimeBase time);

/// Finds the places in the code of the firmware at that position in the rig. Throws `InputError` if one is
/// gone.
runtime::PreemptionPlan plan_preemptions(std::span<const JsonNode* const> nodes, Workspace& workspace,
                                         const Rig& rig, std::size_t position);

}  // namespace sils::project
