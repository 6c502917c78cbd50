#pragma once

#include <set>
#include <string>
#include <vector>

#include "bus/trace/trace.hpp"
#include "harness/engine/worker/protocol.hpp"
#include "harness/project/cases/case_file.hpp"
#include "harness/project/cases/evidence_plan.hpp"
#include "harness/project/cases/watched_message.hpp"
#include "harness/project/target/workspace.hpp"
#include "verdict/check.hpp"

namespace sils::project {

/// A valid case has two parts: the data for the worker, and the data that only the judge gets.
struct TestCase {
  JsonDocument document;
  trace::TraceHeader header;
  /// The plan is null if the case was only validated.
  const RigPlan* plan = nullptr;
  double wall_limit_seconds = 0;
  engine::protocol::Request request;
  verdict::Expectations expectations;
  std::vector<WatchedMessage> watched_messages;
  EvidencePlan evidence;
  /// These are the places of the stimulus's steps and of the checks in the case's document.
  std::vector<const JsonNode*> step_nodes;
  std::span<const JsonNode> eval_nodes;
  /// These ECU variables could not be looked up, because there is no code yet.
  std::vector<std::string> unchecked_names;
  /// These messages are about parts of the case that are valid, but probably wrong. Each starts with its
  /// place.
  std::vector<std::string> warnings;
  /// The steps and the evals read these files.
  std::set<std::filesystem::path> files;
  /// Expressions use the declarations of these signals.
  std::set<std::string> names_in_steps;
  std::set<std::string> names_in_evals;
  /// This is set if the case is a row of a table, or a draw.
  std::optional<Row> row;
};

/// Builds the case's rig too, and draws the values of a drawn row. Throws `InputError`.
TestCase prepare_case(const CaseFile& found, Workspace& workspace);

/// Builds only an ECU whose variables the case names, and only if it has code.
TestCase validate_case(const CaseFile& found, Workspace& workspace);

/// Returns the title of an eval, which may be empty.
std::string title_of(const JsonNode& eval);

/// Returns the ids that the case states, as far as they can be read.
std::vector<std::string> requirement_ids_of(const CaseFile& found);

}  // namespace sils::project
