#pragma once

#include <string>
#include <vector>

#include "bus/trace/trace.hpp"
#include "harness/cases/case_file.hpp"
#include "harness/run/disturbances.hpp"
#include "harness/target/workspace.hpp"
#include "harness/worker/protocol.hpp"
#include "verdict/check.hpp"

namespace sils {

/// A valid case, split into what its worker is told and what only its judge is.
struct TestCase {
  JsonDocument document;
  TraceHeader header;
  /// Null if the case was only validated.
  const RigPlan* plan = nullptr;
  double wall_limit_seconds = 0;
  protocol::Request request;
  Expectations expectations;
  std::vector<WatchedMessage> watched_messages;
  /// Where the stimulus's steps and the checks stand in the case's document.
  std::vector<const JsonNode*> step_nodes;
  std::span<const JsonNode> eval_nodes;
  /// ECU variables that could not be looked up, since there is no code yet.
  std::vector<std::string> unchecked_names;
};

/// Builds the case's rig too. Throws `InputError`.
TestCase prepare_case(const CaseFile& found, Workspace& workspace);

/// Builds only an ECU whose variables the case names, and only if it has code.
TestCase validate_case(const CaseFile& found, Workspace& workspace);

/// The ids that the case states, as far as they can be read.
std::vector<std::string> requirement_ids_of(const CaseFile& found);

}  // namespace sils
