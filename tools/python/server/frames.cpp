// These requests read CAN frames, and the responses in them.
#include <fmt/format.h>

#include "bus/can/diagnostics/uds_names.hpp"
#include "tools/python/server/server.hpp"

namespace sils::python {
namespace {

using engine::protocol::FrameFilter;

FrameFilter read_filter(const JsonNode& request, const project::Target& target) {
  constexpr std::int64_t kAllBits = 0xFFFF'FFFF;
  FrameFilter filter{target.buses->require_bus(request.at("bus").string(), {})};
  for (const JsonNode& pattern : request.items_at("patterns")) {
    filter.patterns.push_back({static_cast<std::uint32_t>(pattern.at("key").integer(0, kAllBits)),
                               static_cast<std::uint32_t>(pattern.at("mask").integer(0, kAllBits))});
  }
  if (const JsonNode* message = request.find("message")) {
    const can::BusSpec& bus = (*target.buses)[filter.bus];
    const can::MessagePlan& found = bus.plan.messages[bus.require_message(message->string(), {})];
    filter.patterns.push_back({found.key, static_cast<std::uint32_t>(kAllBits)});
  }
  return filter;
}

/// Keeps the frames that a request has asked for.
class ChosenFrames final : public trace::TraceSink {
 public:
  ChosenFrames(FrameFilter filter, std::int64_t after_ns) : filter_(std::move(filter)), after_ns_(after_ns) {}

  void add_marker(const Marker& /*marker*/) override {}
  void add_samples(const SampleBlock& /*samples*/) override {}
  void add_frames(std::span<const can::CanFrame> frames) override {
    for (const can::CanFrame& frame : frames) {
      if (frame.end_ns > after_ns_ && filter_.accepts(frame) && frames_.size() <= kMost)
        frames_.push_back(frame);
    }
  }

  [[nodiscard]] const std::vector<can::CanFrame>& all() const {
    if (frames_.size() <= kMost) return frames_;
    throw InputError(
        fmt::format("more than {} frames are to be read; select fewer, or read them sooner", kMost));
  }

 private:
  static constexpr std::size_t kMost = 1'000'000;

  FrameFilter filter_;
  std::int64_t after_ns_;
  std::vector<can::CanFrame> frames_;
};

}  // namespace

void Server::frames(const JsonNode& request, Reply& reply) {
  const std::int64_t after_ns = request.at("after_ns").integer(0, kLongestTimeNs);
  ChosenFrames chosen(read_filter(request, session().target()), after_ns);
  if (request.flag_at("sample")) take_sample();
  const run::Recording& recording = session().recording();
  if (after_ns < recording.frames_lost_until_ns()) {
    session().replay(session().scope(), chosen);
  } else {
    for (const can::CanFrame& frame :
         recording.frames_between(after_ns / session().target().time.step_ns, sample_count()))
      chosen.add_frames({&frame, 1});
  }
  Json& list = reply.json["frames"] = Json::array();
  for (const can::CanFrame& frame : chosen.all()) list.push_back(frame_json(frame));
}

void Server::receive(const JsonNode& request, Reply& reply) {
  const FrameFilter filter = read_filter(request, session().target());
  const std::int64_t after_ns = request.at("after_ns").integer(0, kLongestTimeNs);
  const auto take_first = [&](Tick first, Tick end) {
    for (const can::CanFrame& frame : session().recording().frames_between(first, end)) {
      if (frame.end_ns <= after_ns || !filter.accepts(frame)) continue;
      reply.json["frame"] = frame_json(frame);
      return true;
    }
    return false;
  };
  if (after_ns < session().recording().frames_lost_until_ns()) {
    reply.json["is_behind"] = true;
    return;
  }
  const Tick end = request.at("end").integer(0, kLongestTimeNs);
  if (take_first(after_ns / session().target().time.step_ns, session().next_tick())) return;
  const auto take_from_sample = [&] {
    const run::Session::Position here = session().position();
    return here.is_sampled && take_first(here.tick, here.tick + 1);
  };
  if (request.flag_at("sample")) {
    take_sample();
    take_from_sample();
  }
  if (end <= session().next_tick()) return;
  shows_sample_ = true;
  // The first frame can be one that was read from a preview.
  while (execute(run::command::RunToFrame{filter, end}).has_met_condition && !take_from_sample()) {
  }
}

void Server::await_response(const JsonNode& request, Reply& reply) {
  shows_sample_ = false;
  if (!execute(run::command::AwaitResponse{request.at("end").integer(0, kLongestTimeNs)}).has_met_condition)
    return;
  const can::UdsExchange exchange = session().exchange();
  reply.json = {{"response", exchange.is_answered() ? can::format_bytes(exchange.response().bytes()) : ""},
                {"failure", session().failure_of_request()},
                {"is_over", exchange.is_over()},
                {"duration", seconds_from_ns(exchange.times().latest_frame_ns)},
                {"p2", seconds_from_ns(exchange.times().first_response_ns.value_or(0))},
                {"p2_star", seconds_from_ns(exchange.times().longest_pending_ns)},
                {"pending", exchange.pending_responses()}};
}

Json Server::frame_json(const can::CanFrame& frame) const {
  const std::uint32_t message = messages_[frame.bus].find(frame.key);
  const can::Dbc& dbc = *(*session_->target().buses)[frame.bus].dbc;
  return Json::array({frame.end_ns, frame.id(),
                      fmt::format("{:02X}", fmt::join(std::span(frame.data).first(frame.length), "")),
                      message != can::kNoMessage ? Json(dbc.messages[message].name) : Json(),
                      frame.is_extended(), frame.has(can::CanFrame::kFd),
                      frame.has(can::CanFrame::kBitRateSwitch), frame.has(can::CanFrame::kDisturbed)});
}

}  // namespace sils::python
