// This file follows what the worker does to the ECUs, and passes the events of their code on.
#include "vecu/flow/graph_builder.hpp"

#include <cstring>

#include "bus/os/activity.hpp"
#include "vecu/flow/code_follower.hpp"
#include "vecu/runtime/observer.hpp"

namespace sils::flow {
namespace {

using Kind = Node::Kind;

class EcuFollower {
 public:
  EcuFollower(const ObservedEcu& observed, Graph& graph, Graph::Ecu& own)
      : plan_(observed.plan),
        graph_(&graph),
        own_(&own),
        memory_(graph),
        code_(*observed.program, graph, own, memory_) {}

  CodeFollower& code() { return code_; }

  void note_addresses(const sils_event& event) {
    loaded_ = {event.address, event.context};
    code_.power_up(loaded_);
    own_->library_and_glue[own_->library_and_glue.empty() ? 0 : graph_->next_id()] = {loaded_.library,
                                                                                      loaded_.glue};
  }

  void follow(const sils_event& event) {
    if (event.kind <= SILS_EVENT_STORE) {
      code_.follow(event);
    } else if (event.kind == SILS_EVENT_FRAME_ARRIVES || event.kind == SILS_EVENT_FRAME_LEAVES) {
      begin_frame(event);
    } else if (event.size <= sizeof event.value && event.offset < 64 && event.bit_count <= 64) {
      follow_worker(event);
    }
  }

 private:
  void follow_worker(const sils_event& event) {
    switch (event.kind) {
      case SILS_EVENT_POWER_UP: power_up(event); break;
      case SILS_EVENT_POWER_DOWN: own_->power_downs.push_back(graph_->add({})); break;
      case SILS_EVENT_INPUT: write(event, {.kind = Kind::kInput}); break;
      case SILS_EVENT_PARAMETER: write(event, {.kind = Kind::kParameter}); break;
      case SILS_EVENT_SET: write(event, {.kind = Kind::kSet}); break;
      case SILS_EVENT_TIME: write(event, {.kind = Kind::kTime}); break;
      case SILS_EVENT_CONSTANT: write(event, {}); break;
      case SILS_EVENT_ARGUMENT: pass_variable(event); break;
      case SILS_EVENT_TRIGGER:
        code_.add_trigger(graph_->add({.kind = Kind::kInput, .instruction = event.subject}));
        break;
      case SILS_EVENT_OUTPUT: own_->outputs[event.subject].push_back(read(event)); break;
      case SILS_EVENT_SAMPLE: own_->samples[event.subject].push_back(read(event)); break;
      case SILS_EVENT_FRAME_HEADER_IN: write(event, {.kind = Kind::kFrame, .other = latest_arrival()}); break;
      case SILS_EVENT_PAYLOAD_IN:
      case SILS_EVENT_PAYLOAD_OUT: add_payload(event); break;
      default: break;
    }
  }

  void power_up(const sils_event& event) {
    note_addresses(event);
    std::vector<std::pair<std::uint32_t, std::uint32_t>> kept;
    for (const auto& [location, size] : plan_->image.nvm) {
      const std::array<std::uint32_t, 3> starts = {loaded_.library, loaded_.glue, 0};
      kept.emplace_back(starts.at(static_cast<std::size_t>(location.base)) + location.offset, size);
    }
    for (const runtime::ChipMemory& memory : plan_->image.chip_memory) {
      if (memory.is_flash) kept.emplace_back(memory.range.address, memory.range.size);
    }
    memory_.clear_except(kept);
  }

  static Bits bits_of(const sils_event& event) {
    return event.bit_count != 0 ? shifted(kAllBits, event.bit_count - 64) << event.offset
                                : observe::mask_of(event.size);
  }

  void write(const sils_event& event, Node source) {
    source.size = event.size;
    source.instruction = event.subject;
    source.address = event.address;
    source.value = event.value;
    NodeId node = graph_->add(source);
    if (const auto old = event.bit_count != 0 ? memory_.value_at(event.address, event.size) : std::nullopt) {
      const NodeId rest =
          select_bits(*graph_, memory_.load({event.address, event.size, *old}, {}).node, ~bits_of(event));
      const NodeId own = select_bits(*graph_, node, bits_of(event));
      node = graph_->add({.kind = Kind::kBitwise, .size = event.size, .data = own, .other = rest});
    }
    memory_.store({event.address, event.size, event.value}, node, source.kind == Kind::kNone);
  }

  void pass_variable(const sils_event& event) {
    const auto size = static_cast<std::uint8_t>(std::min<std::uint32_t>(event.context, 8));
    const std::uint64_t value = memory_.value_at(event.subject, size).value_or(event.value);
    const NodeId variable = memory_.load({event.subject, size, value}, {}).node;
    memory_.store({event.address, event.size, event.value}, combine(*graph_, variable, 0, 0));
  }

  NodeId read(const sils_event& event) {
    const NodeId loaded = memory_.load({event.address, event.size, event.value}, {}).node;
    const NodeId data = select_bits(*graph_, loaded, bits_of(event));
    return graph_->add({.kind = Kind::kOutput, .data = data, .control = code_.control_of_call()});
  }

  [[nodiscard]] std::uint32_t latest_arrival() const {
    return static_cast<std::uint32_t>(graph_->arrivals.size() - 1);
  }

  void begin_frame(const sils_event& event) {
    const can::CanFrame frame{static_cast<std::int64_t>(event.value), event.context,
                              static_cast<std::uint16_t>(event.subject), event.size};
    if (event.kind == SILS_EVENT_FRAME_LEAVES) {
      graph_->sent_frames.push_back(
          {frame, graph_->add({.kind = Kind::kOutput, .control = code_.control_of_call()})});
      return;
    }
    graph_->arrivals.push_back(frame);
    code_.forget_triggers();
    code_.add_trigger(graph_->add({.kind = Kind::kFrame, .other = latest_arrival()}));
  }

  void add_payload(sils_event event) {
    const std::uint8_t offset = std::exchange(event.offset, 0);
    const bool is_in = event.kind == SILS_EVENT_PAYLOAD_IN;
    if (offset % 8 != 0 || (!is_in && graph_->sent_frames.empty())) return;
    can::CanFrame& frame = is_in ? graph_->arrivals.back() : graph_->sent_frames.back().frame;
    std::memcpy(&frame.data.at(offset), &event.value, event.size);
    if (is_in) {
      write(event,
            {.kind = Kind::kPayload, .shift = static_cast<std::int8_t>(offset), .other = latest_arrival()});
    } else {
      graph_->sent_frames.back().parts.push_back(read(event));
    }
  }

  const runtime::EcuPlan* plan_;
  Graph* graph_;
  Graph::Ecu* own_;
  LoadAddresses loaded_;
  ShadowMemory memory_;
  CodeFollower code_;
};

void begin_step(Graph& graph, const sils_event& event) {
  const Tick tick = event.value == runtime::kBeforeNextStep ? kNever : static_cast<Tick>(event.value);
  for (auto step = graph.steps.rbegin(); tick != kNever && step->tick == kNever; ++step) step->tick = tick;
  graph.steps.push_back({graph.next_id(), event.subject, tick});
}

}  // namespace

Graph build_graph(const Events& events, std::span<const ObservedEcu> ecus) {
  Graph graph;
  graph.nodes.reserve(2 * events.all.size());
  graph.ecus.resize(ecus.size());
  graph.arrivals.emplace_back();
  std::vector<std::unique_ptr<EcuFollower>> followers(ecus.size());
  for (std::size_t index = 0; index < ecus.size(); ++index) {
    if (ecus[index].program == nullptr) continue;
    followers[index] = std::make_unique<EcuFollower>(ecus[index], graph, graph.ecus[index]);
  }
  EcuFollower* current = nullptr;
  for (const sils_event& event : events.all) {
    if (event.kind != SILS_EVENT_STEP) {
      if (current != nullptr) current->follow(event);
      continue;
    }
    os::throw_if_stopped();
    current = event.subject < followers.size() ? followers[event.subject].get() : nullptr;
    if (current == nullptr) continue;
    begin_step(graph, event);
    current->code().forget_triggers();
    // The log may have lost the power-up.
    if (graph.ecus[event.subject].library_and_glue.empty()) current->note_addresses(event);
  }
  if (!events.is_whole && graph.steps.size() > 1) graph.first_tick = graph.steps[1].tick;
  if (current != nullptr) current->code().note_last_instruction();
  for (const std::unique_ptr<EcuFollower>& follower : followers) {
    if (follower != nullptr && events.is_whole) follower->code().note_uncalled_functions();
  }
  return graph;
}

}  // namespace sils::flow
