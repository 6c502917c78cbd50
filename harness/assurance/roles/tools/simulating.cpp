// The executor steps a rig with this tool. Unlike the console, the tool cannot write a file.
#include <chrono>

#include "harness/assurance/roles/tools/tool_call.hpp"
#include "harness/run/session/inspector.hpp"

namespace sils::assurance::roles {
namespace {

struct OwnedSession {
  OwnedSession(const ToolCall& call, const std::string& case_id)
      : workspace(call.setting->target),
        session(workspace, {case_id.empty() ? "" : std::string(project::kIdPrefix) + case_id,
                            call.arguments->string_at("rig")}) {}

  project::Workspace workspace;
  run::Session session;
};

/// Returns nothing for "print", which does not change the session.
std::optional<run::command::Any> read_command(const JsonNode& command, TimeBase time) {
  constexpr std::array<std::string_view, 11> kVerbs = {"set",  "force", "release", "step",  "run",  "until",
                                                       "back", "goto",  "fail",    "reset", "print"};
  command.allow_keys({"do", "name", "value", "ticks", "seconds", "condition"});
  const std::string_view verb = kVerbs.at(command.at("do").choice(kVerbs, "command"));
  const auto name = [&] { return command.at("name").string(); };
  const auto json_at = [&](std::string_view key) { return dump_json(json_of(command.at(key))); };
  const auto ticks = [&] { return read_ticks(command.at("seconds"), time); };
  if (verb == "set") return run::command::Set{name(), json_at("value")};
  if (verb == "force") return run::command::Force{name(), json_at("value")};
  if (verb == "release") return run::command::Release{name()};
  if (verb == "step") {
    const JsonNode* count = command.find("ticks");
    return run::command::Move{count != nullptr ? count->integer(0, kLongestTimeNs) : 1};
  }
  if (verb == "run") return run::command::Move{ticks()};
  if (verb == "back") return run::command::Move{-ticks()};
  if (verb == "until") return run::command::RunUntil{json_at("condition"), ticks()};
  if (verb == "goto") return run::command::GoTo{{ticks(), false}};
  if (verb == "fail") return run::command::GoToFailure{};
  if (verb == "reset") return run::command::Reset{};
  return std::nullopt;
}

void execute_command(run::Session& session, const JsonNode& node,
                     const run::Session::KeepRunning& keep_running, Json& result) {
  const std::optional<run::command::Any> command = read_command(node, session.target().time);
  if (!command) {
    constexpr std::size_t kMostMembers = 64;
    result["value"] =
        run::inspect(session, node.at("name").nonempty_string(), {.depth = 4, .most_members = kMostMembers})
            .json();
    return;
  }
  const run::Session::Stop stop = session.execute(*command, keep_running);
  if (!stop.trouble.empty()) throw InputError(stop.trouble);
  if (std::holds_alternative<run::command::RunUntil>(*command) && !stop.has_met_condition &&
      !stop.was_interrupted)
    throw InputError("no sample met the condition");
}

}  // namespace

Json simulate(const ToolCall& call) {
  constexpr std::size_t kSessionsKept = 4;
  constexpr std::size_t kMostCommands = 64;
  constexpr std::chrono::seconds kLongestCall{20};
  const std::span<const JsonNode> commands = call.arguments->items_at("commands");
  if (commands.size() > kMostCommands) call.arguments->at("commands").fail("give at most 64 at once");
  const JsonNode* given = call.arguments->find("session_id");
  if (given != nullptr &&
      (call.arguments->find("case_id") != nullptr || call.arguments->find("rig") != nullptr))
    given->fail("a session keeps its case and its rig");
  if (given == nullptr) {
    const auto owned = std::make_shared<OwnedSession>(call, call.arguments->string_at("case_id"));
    keep(*call.sessions, "session", std::shared_ptr<run::Session>(owned, &owned->session), kSessionsKept);
  }
  run::Session& session =
      given != nullptr ? find_handle(*call.sessions, *given) : *call.sessions->back().second;
  const auto end = std::chrono::steady_clock::now() + kLongestCall;
  bool was_cut_short = false;
  const auto keep_running = [&] {
    was_cut_short = call.is_cancelled() || std::chrono::steady_clock::now() > end;
    return !was_cut_short;
  };
  const auto now = [&] { return session.target().time.seconds(session.position().tick); };
  Json results = Json::array();
  for (const JsonNode& command : commands) {
    Json& result = results.emplace_back(Json{{"ok", true}});
    try {
      execute_command(session, command, keep_running, result);
      if (was_cut_short) {
        throw InputError(
            "the command was stopped, because one call may take at most 20 s; continue in another call");
      }
    } catch (const InputError& error) {
      result = {{"ok", false}, {"error", clipped(error.what())}};
    }
    result["time"] = now();
    if (const std::string output = session.take_output(); !output.empty())
      result["output"] = clipped(output, 1000);
    if (result["ok"] == false) break;
  }
  return {{"session_id", given != nullptr ? given->string() : call.sessions->back().first},
          {"time", now()},
          {"results", results}};
}

}  // namespace sils::assurance::roles
