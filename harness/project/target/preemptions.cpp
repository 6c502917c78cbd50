#include "harness/project/target/preemptions.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "bus/signal/signal_json.hpp"
#include "vecu/bind/code_places.hpp"

namespace sils::project {
namespace {

using runtime::Preemption;

constexpr std::array<std::string_view, 3> kTimingNames = {"late", "early", "slow"};
constexpr std::array<std::string_view, 3> kPositionNames = {"after", "before", "within"};
constexpr std::array<std::string_view, 2> kAccessNames = {"read", "write"};

NamedPreemption read_preemption(const JsonNode& node, TimeBase time) {
  node.allow_keys({"component", "by", "in", "function", "statement", "access", "variable", "position",
                   "bytes_done", "at", "occurrence", "timing", "shift"});
  NamedPreemption named{node.at("component").nonempty_string(), node.at("function").nonempty_string(),
                        node.at("statement").string(), node.string_at("variable")};
  Preemption& plan = named.plan;
  plan.by = node.at("by").nonempty_string();
  plan.interrupted = node.at("in").nonempty_string();
  if (plan.by == plan.interrupted) node.at("by").fail("a handler or a task cannot interrupt itself");
  plan.is_write = node.at("access").choice(kAccessNames, "access") != 0;
  if (const JsonNode* position = node.find("position"))
    plan.position = static_cast<Preemption::Position>(position->choice(kPositionNames, "position"));
  if (plan.position == Preemption::Position::kWithin) {
    plan.bytes_done = static_cast<std::uint32_t>(node.at("bytes_done").integer(1, UINT32_MAX));
  } else if (const JsonNode* bytes = node.find("bytes_done")) {
    bytes->fail(R"(this needs "position": "within")");
  }
  plan.at = read_ticks(node.at("at"), time);
  if (const JsonNode* occurrence = node.find("occurrence"))
    plan.occurrence = static_cast<std::uint32_t>(occurrence->integer(1, UINT32_MAX));
  plan.timing = static_cast<Preemption::Timing>(node.at("timing").choice(kTimingNames, "timing"));
  const JsonNode* shift = plan.timing == Preemption::Timing::kSlow ? &node.at("shift") : node.find("shift");
  if (shift == nullptr) return named;
  plan.shift = read_ticks(*shift, time);
  if (plan.timing == Preemption::Timing::kEarly)
    shift->fail("an early handler is its next periodic run, so it has no shift");
  if (plan.timing == Preemption::Timing::kSlow && plan.shift == 0)
    shift->fail("the code must stay at the place for at least one step");
  return named;
}

std::string describe_place(const NamedPreemption& named) {
  return fmt::format(R"({} the {} of {} in "{}" of the function {})",
                     kPositionNames.at(static_cast<std::size_t>(named.plan.position)),
                     kAccessNames.at(named.plan.is_write ? 1 : 0),
                     named.variable.empty() ? "memory" : named.variable, named.statement, named.function);
}

void find_place(NamedPreemption& named, const JsonNode& node, bind::CodePlaces& places) {
  const auto refuse = [&](const char* key, const std::string& cause) {
    node.at(key).fail(fmt::format(
        "the place of this pre-emption is gone, because {}; it was {}; search again with sils races", cause,
        describe_place(named)));
  };
  if (!places.has_function(named.function)) refuse("function", "the code has no such function");
  named.plan.code = places.code_of(named.function, named.statement);
  if (named.plan.code.empty()) refuse("statement", "no line of the function has this statement");
  if (named.variable.empty()) return;
  named.plan.data = places.data_of(named.variable);
  if (named.plan.data.empty()) refuse("variable", "the code has no such variable");
}

}  // namespace

std::string_view timing_name(Preemption::Timing timing) {
  return kTimingNames.at(static_cast<std::size_t>(timing));
}

Json preemption_json(const NamedPreemption& preemption, TimeBase time) {
  const Preemption& plan = preemption.plan;
  Json json = {{"component", preemption.component},
               {"by", plan.by},
               {"in", plan.interrupted},
               {"function", preemption.function},
               {"statement", preemption.statement},
               {"position", kPositionNames.at(static_cast<std::size_t>(plan.position))},
               {"access", kAccessNames.at(plan.is_write ? 1 : 0)}};
  if (!preemption.variable.empty()) json["variable"] = preemption.variable;
  if (plan.position == Preemption::Position::kWithin) json["bytes_done"] = plan.bytes_done;
  json["at"] = time.seconds(plan.at);
  json["occurrence"] = plan.occurrence;
  json["timing"] = timing_name(plan.timing);
  if (plan.timing != Preemption::Timing::kEarly) json["shift"] = time.seconds(plan.shift);
  return json;
}

void check_preemption(const JsonNode& node, TimeBase time) { static_cast<void>(read_preemption(node, time)); }

runtime::PreemptionPlan plan_preemptions(std::span<const JsonNode* const> nodes, Workspace& workspace,
                                         const Rig& rig, std::size_t position) {
  const std::size_t component = rig.components[position];
  const spec::EcuSpec& code = *workspace.target().components[component].c_code();
  runtime::PreemptionPlan plan{workspace.plan(rig).plan.components[position].own.functions};
  const auto periodic = std::span(plan.function_names).first(code.tasks.size());
  bind::CodePlaces places(workspace.ecu(component).build().library, code.recipe);
  for (const JsonNode* node : nodes) {
    NamedPreemption named = read_preemption(*node, workspace.target().time);
    if (named.plan.timing == Preemption::Timing::kEarly && std::ranges::count(periodic, named.plan.by) == 0) {
      node->at("by").fail(
          fmt::format(R"(only one of the ECU's "tasks" can come early, and "{}" is none)", named.plan.by));
    }
    find_place(named, *node, places);
    named.plan.description = node->origin().message(fmt::format(
        "the pre-emption of {} by {}, {},", named.plan.interrupted, named.plan.by, describe_place(named)));
    plan.preemptions.push_back(std::move(named.plan));
  }
  return plan;
}

}  // namespace sils::project
