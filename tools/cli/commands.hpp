#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "harness/adequacy/races/races.hpp"
#include "harness/adequacy/search/search.hpp"
#include "harness/assurance/gate/baselines.hpp"
#include "harness/assurance/ledger/adjudication.hpp"
#include "harness/assurance/ledger/rulings.hpp"
#include "harness/project/draft/draft.hpp"
#include "harness/project/requirements/import/import.hpp"
#include "tools/agents/settings/loop_options.hpp"
#include "tools/agents/settings/service_options.hpp"
#include "tools/cli/text/terminal.hpp"

/// Each command calls the harness and prints the result. An invalid command line throws.
namespace sils::cli {

enum class ExitStatus : std::uint8_t { kSuccess = 0, kDidNotPass = 1, kUnusable = 2, kNeedsPerson = 3 };

struct Arguments {
  struct Role {
    std::string name;
    std::string identity;
    std::vector<std::string> command;
    std::vector<std::string> readable;
    std::vector<std::string> writable;
    std::vector<std::string> environment;
    bool is_offline = false;
  };

  /// The name with which `sils` was started. It is used in the command that replays a failure.
  std::string program;
  std::optional<std::string> target;
  bool json = false;
  bool sanitize = false;
  bool always_forks = false;
  unsigned repeats = 5;
  std::vector<std::string> selection;
  unsigned jobs = 0;
  std::optional<std::string> junit;
  std::optional<std::string> html;
  std::optional<std::string> trace_folder;
  Role role;
  std::string rig;
  std::vector<std::string> parameters;
  std::vector<std::string> data_sets;
  std::vector<std::string> set_values;
  std::optional<std::uint64_t> seed;
  std::optional<std::string> draws_folder;
  bool debugs = false;
  std::string stop_seconds = "0";
  std::string signal;
  std::optional<std::string> sample_seconds;
  bool is_quick = false;
  bool only_prepares = false;
  std::uint16_t port = 0;
  int control_descriptor = -1;
  settings::ServiceOptions agent_service;
  project::DraftOptions draft;
  project::ImportOptions import_options;
  bool force = false;
  assurance::Signature signature;
  assurance::ReviewRequest review;
  assurance::BaselineRequest baseline;
  assurance::RulingRequest ruling;
  settings::LoopOptions loop_options;
  bool allows_unconfined = false;
  bool is_strict = false;
  std::string encoding;
  bool all = false;
  std::optional<std::string> shard;
  std::vector<std::string> sources;
  std::optional<std::string> lcov;
  std::optional<std::string> lcov_folder;
  bool lcov_has_mcdc = false;
  std::vector<std::string> mutants;
  std::vector<std::string> accepted_mutants;
  std::vector<std::string> justified_gaps;
  std::optional<std::string> least_score;
  adequacy::SearchOptions search;
  adequacy::RaceOptions races;
  std::string schema;
  std::string input;
  std::string output;
};

using Command = std::function<ExitStatus(const Arguments&, Terminal&)>;

/// The commands that only sils-agents contains.
struct AgentCommands {
  Command loop;
  Command koans;
  Command agent;
};

ExitStatus run(const Arguments& arguments, Terminal& terminal);
ExitStatus bench(const Arguments& arguments, Terminal& terminal);
ExitStatus check(const Arguments& arguments, Terminal& terminal);
ExitStatus build(const Arguments& arguments, Terminal& terminal);
ExitStatus init(const Arguments& arguments, Terminal& terminal);
ExitStatus import_file(const Arguments& arguments, Terminal& terminal);
ExitStatus doctor(const Arguments& arguments, Terminal& terminal);
ExitStatus signals(const Arguments& arguments, Terminal& terminal);
ExitStatus schema(const Arguments& arguments, Terminal& terminal);
ExitStatus convert(const Arguments& arguments, Terminal& terminal);

ExitStatus step(const Arguments& arguments, Terminal& terminal);
ExitStatus why(const Arguments& arguments, Terminal& terminal);
ExitStatus serve_python(const Arguments& arguments, Terminal& terminal);
ExitStatus debug(const Arguments& arguments, Terminal& terminal);
ExitStatus serve(const Arguments& arguments, Terminal& terminal);

ExitStatus serve_role(const Arguments& arguments, Terminal& terminal);
/// Returns the exit status of the agent's command.
ExitStatus launch_role(const Arguments& arguments, Terminal& terminal);

ExitStatus coverage(const Arguments& arguments, Terminal& terminal);
ExitStatus mutate(const Arguments& arguments, Terminal& terminal);
ExitStatus search_case(const Arguments& arguments, Terminal& terminal);
ExitStatus races(const Arguments& arguments, Terminal& terminal);

/// These commands run one shard (--shard), or combine the shards.
ExitStatus run_one_shard(const Arguments& arguments, Terminal& terminal);
ExitStatus verify_one_shard(const Arguments& arguments, Terminal& terminal);
ExitStatus merge(const Arguments& arguments, Terminal& terminal);

ExitStatus review(const Arguments& arguments, Terminal& terminal);
ExitStatus gate(const Arguments& arguments, Terminal& terminal);
ExitStatus status(const Arguments& arguments, Terminal& terminal);
ExitStatus baseline(const Arguments& arguments, Terminal& terminal);
ExitStatus escalations(const Arguments& arguments, Terminal& terminal);
ExitStatus rule(const Arguments& arguments, Terminal& terminal);
ExitStatus upgrade(const Arguments& arguments, Terminal& terminal);
ExitStatus waive_requirement(const Arguments& arguments, Terminal& terminal);

}  // namespace sils::cli
