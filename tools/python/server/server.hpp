#pragma once

#include <nlohmann/json.hpp>

#include "harness/run/session/session.hpp"

/// This is the side of the Python package that is inside `sils`. Both sides always have the same version, so
/// the requests are no stable interface.
namespace sils::python {

struct Reply {
  Json json = Json::object();
  /// These follow the line of JSON as raw bytes.
  std::vector<std::vector<Value>> columns;
};

/// Turns each request into commands of a session, or runs cases of the same target.
class Server {
 public:
  explicit Server(std::function<project::Workspace()> open_workspace)
      : open_workspace_(std::move(open_workspace)) {}

  /// A request that fails gets a reply with an "error".
  Reply answer(const JsonNode& request);

 private:
  struct Mark {
    run::command::Undo undo;
    /// This tells whether the writes up to the mark are still the same. It is null if there are none.
    JsonDocument last_write;
    bool shows_sample = false;
  };

  void dispatch(const JsonNode& request, Reply& reply);

  void open(const JsonNode& request, Reply& reply);
  void write(const JsonNode& request, Reply& reply);
  void go_to(const JsonNode& request, Reply& reply);
  void wait_until(const JsonNode& request, Reply& reply);
  void reset(const JsonNode& request, Reply& reply);
  void mark(const JsonNode& request, Reply& reply);
  void restore(const JsonNode& request, Reply& reply);
  void get(const JsonNode& request, Reply& reply);
  void trace(const JsonNode& request, Reply& reply);
  void frames(const JsonNode& request, Reply& reply);
  void receive(const JsonNode& request, Reply& reply);
  void await_response(const JsonNode& request, Reply& reply);
  void output(const JsonNode& request, Reply& reply);
  void draft(const JsonNode& request, Reply& reply);
  void list_cases(const JsonNode& request, Reply& reply);
  void run_cases(const JsonNode& request, Reply& reply);

  project::Workspace& workspace();
  run::Session& session();
  /// Throws `Session::Trouble` if the command does not arrive.
  run::Session::Stop execute(const run::command::Any& command);
  /// Takes the sample of the present tick, if the latest move has asked for it.
  void take_sample();
  /// Unlike `Session::next_tick`, this counts a previewed sample, because a script can read that sample.
  Tick sample_count();
  [[nodiscard]] Json frame_json(const can::CanFrame& frame) const;

  std::function<project::Workspace()> open_workspace_;
  std::unique_ptr<project::Workspace> workspace_;
  std::unique_ptr<run::Session> session_;
  /// There is one for each bus.
  std::vector<can::MessageIndex> messages_;
  std::vector<project::CaseFile> cases_;
  std::vector<Mark> marks_;
  /// The sample is taken only when it is read, because a write would have to take it back.
  bool shows_sample_ = false;
};

}  // namespace sils::python
