#include "tools/python/server/server.hpp"

#include "bus/base/json_strings.hpp"
#include "bus/can/message_frames.hpp"
#include "bus/os/activity.hpp"
#include "bus/signal/signal_json.hpp"
#include "harness/run/session/command_text.hpp"
#include "harness/run/session/session_draft.hpp"

namespace sils::python {
namespace {

namespace command = run::command;

}  // namespace

Reply Server::answer(const JsonNode& request) {
  Reply reply;
  try {
    dispatch(request, reply);
  } catch (const run::Session::Trouble& trouble) {
    shows_sample_ = false;
    reply = {{{"error", trouble.what()}}};
    if (const auto outcome = trouble.stop->outcome) {
      reply.json["outcome"] = verdict::outcome_name(*outcome);
      reply.json["backtrace"] = trouble.stop->backtrace;
      reply.json["output"] = session_ ? session_->printed() : "";
    }
  } catch (const std::runtime_error& error) {
    reply = {{{"error", error.what()}}};
  } catch (const os::Stopped& stopped) {
    shows_sample_ = false;
    reply = {{{"error", stopped.what()}}};
  }
  if (session_) {
    reply.json["tick"] = session_->position().tick;
    reply.json["next_tick"] = session_->next_tick();
    if (const JsonNode* failed = session_->failed_step()) {
      reply.json["failed_step"] =
          failed->origin().message("this step of the case has failed, so no later step acts");
    }
  }
  return reply;
}

void Server::dispatch(const JsonNode& request, Reply& reply) {
  using Handler = void (Server::*)(const JsonNode&, Reply&);
  static const std::map<std::string, Handler> handlers = {{"open", &Server::open},
                                                          {"set", &Server::write},
                                                          {"force", &Server::write},
                                                          {"release", &Server::write},
                                                          {"send", &Server::write},
                                                          {"uds", &Server::write},
                                                          {"await_response", &Server::await_response},
                                                          {"go_to", &Server::go_to},
                                                          {"until", &Server::wait_until},
                                                          {"reset", &Server::reset},
                                                          {"mark", &Server::mark},
                                                          {"restore", &Server::restore},
                                                          {"get", &Server::get},
                                                          {"trace", &Server::trace},
                                                          {"frames", &Server::frames},
                                                          {"receive", &Server::receive},
                                                          {"output", &Server::output},
                                                          {"draft", &Server::draft},
                                                          {"cases", &Server::list_cases},
                                                          {"run_cases", &Server::run_cases}};
  const std::string& name = request.at("command").string();
  if (name == "echo") {
    reply.json["echo"] = request.at("text").string();
  } else if (const auto handler = handlers.find(name); handler != handlers.end()) {
    (this->*handler->second)(request, reply);
  } else {
    request.at("command").fail("there is no such command");
  }
}

void Server::open(const JsonNode& request, Reply& reply) {
  if (session_) throw InputError("the simulation is open already");
  const JsonNode* parameters = request.find("parameters");
  session_ = std::make_unique<run::Session>(
      workspace(), run::Session::Setting{request.string_at("case"), request.string_at("rig"),
                                         parameters != nullptr ? dump_json(json_of(*parameters)) : "{}"});
  const project::Target& target = session_->target();
  reply.json = {{"target", target.name},
                {"rig", session_->scope().rig().name},
                {"step_ns", target.time.step_ns},
                {"signals", Json::array()},
                {"buses", Json::array()}};
  for (const Signal& signal : target.signals.all()) {
    Json& listed = reply.json["signals"].emplace_back(declaration_json(signal));
    listed["name"] = signal.name;
  }
  for (const can::BusSpec& bus : target.buses->all()) {
    reply.json["buses"].push_back({{"name", bus.plan.name}, {"fd", bus.plan.carries_fd}});
    messages_.push_back(can::index_messages(*bus.dbc));
  }
}

void Server::write(const JsonNode& request, Reply& reply) {
  const std::string& verb = request.at("command").string();
  const std::string name = request.string_at("name");
  const auto value = [&] {
    const JsonNode& given = request.at("value");
    // As a whole number, a zero would lose its sign.
    const bool is_zero = given.is(JsonNode::Kind::kNumber) && given.number() == 0;
    return dump_json(is_zero ? Json(given.real()) : json_of(given));
  };
  if (verb == "set") execute(command::Set{name, value()});
  if (verb == "force") execute(command::Force{name, value()});
  if (verb == "release") execute(command::Release{name});
  if (verb == "uds") execute(command::Request{value()});
  if (verb == "send") {
    execute(command::Send{value()});
    const can::CanFrame& frame =
        std::get<engine::BusStep>(session().script().writes.back().order.step).actions.front().frame;
    reply.json["frame"] = {{"bus", (*session().target().buses)[frame.bus].plan.name},
                           {"fields", frame_json(frame)}};
  }
  shows_sample_ = false;
}

void Server::go_to(const JsonNode& request, Reply& /*reply*/) {
  execute(command::GoTo{{request.at("tick").integer(0, kLongestTimeNs), request.flag_at("past_sample")}});
  shows_sample_ = request.flag_at("sample");
}

void Server::wait_until(const JsonNode& request, Reply& reply) {
  const JsonNode& condition = request.at("condition");
  const std::string json = condition.is(JsonNode::Kind::kString)
                               ? run::condition_json(session(), condition.string())
                               : dump_json(json_of(condition));
  reply.json["met"] =
      execute(command::RunUntil{json, request.at("ticks").integer(0, kLongestTimeNs)}).has_met_condition;
}

void Server::reset(const JsonNode& /*request*/, Reply& /*reply*/) {
  shows_sample_ = false;
  execute(command::Reset{});
}

void Server::mark(const JsonNode& /*request*/, Reply& reply) {
  const Tick tick = session().position().tick;
  const std::vector<run::Script::Write>& writes = session().script().writes;
  const auto later = std::ranges::partition_point(
      writes, [&](const run::Script::Write& made) { return made.order.tick <= tick; });
  reply.json["mark"] = marks_.size();
  marks_.push_back({{static_cast<std::size_t>(later - writes.begin()), {tick, session().next_tick() != tick}},
                    later == writes.begin() ? nullptr : std::prev(later)->steps,
                    shows_sample_});
}

void Server::restore(const JsonNode& request, Reply& /*reply*/) {
  if (marks_.empty()) throw InputError("no mark has been made");
  const Mark& mark = marks_[static_cast<std::size_t>(request.at("mark").integer(0, std::ssize(marks_) - 1))];
  const std::vector<run::Script::Write>& writes = session().script().writes;
  if (mark.last_write &&
      (mark.undo.kept > writes.size() || writes[mark.undo.kept - 1].steps != mark.last_write))
    throw InputError("the writes before this mark have been dropped");
  execute(mark.undo);
  shows_sample_ = mark.shows_sample;
}

void Server::output(const JsonNode& /*request*/, Reply& reply) {
  take_sample();
  reply.json["output"] = session().printed();
}

void Server::draft(const JsonNode& request, Reply& reply) {
  execute(command::GoTo{{session().position().tick, session().next_tick() != session().position().tick}});
  const run::SessionDraft made = run::draft_case(
      session(),
      {request.at("file").string(), strings_at(request, "requirements"), strings_at(request, "names")});
  reply.json = {{"text", made.text}, {"notes", made.notes}};
}

project::Workspace& Server::workspace() {
  // NOLINTNEXTLINE(modernize-make-unique): a workspace cannot be moved
  if (!workspace_) workspace_.reset(new project::Workspace(open_workspace_()));
  return *workspace_;
}

run::Session& Server::session() {
  if (!session_) throw InputError("no simulation is open");
  return *session_;
}

run::Session::Stop Server::execute(const run::command::Any& command) {
  run::Session::Stop stop = session().execute(command);
  if (!stop.trouble.empty()) throw run::Session::Trouble(stop);
  return stop;
}

void Server::take_sample() {
  if (shows_sample_) execute(command::Preview{});
}

}  // namespace sils::python
