#include "harness/run/why/signal_sources.hpp"

#include <cstring>
#include <ranges>

#include <fmt/format.h>

#include "bus/can/diagnostics/uds_names.hpp"

namespace sils::run {
namespace {

using flow::NodeId;
using PayloadWords = std::array<flow::Bits, can::kFdPayloadBytes / 8>;

/// Returns the latest node of a sorted list that is before `end`, or 0.
NodeId latest_before(const std::vector<NodeId>& nodes, NodeId end) {
  const auto after = std::ranges::lower_bound(nodes, end);
  return after != nodes.begin() ? *std::prev(after) : 0;
}

NodeId latest_before(const auto& lists, std::uint32_t key, NodeId end) {
  const auto found = lists.find(key);
  return found != lists.end() ? latest_before(found->second, end) : 0;
}

bool has_bits_in(const can::BitField& field, const can::Payload& bits) { return field.read(bits) != 0; }

/// A length that does not fit in its usual place is 0 there, and follows it (ISO 15765-2).
std::size_t header_size_of(const can::CanFrame& frame) {
  if (frame.data[0] >> 4U == 1) return frame.data[0] == 0x10 && frame.data[1] == 0 ? 6 : 2;
  return frame.data[0] == 0 ? 2 : 1;
}

}  // namespace

NamedValue SignalSources::value_of(SignalId signal, Tick tick) const {
  const Signal& own = run_->scope().signal(signal);
  const Number number = to_number(run_->history().at(signal, tick).value, own.type);
  return {own.name, number, !is_float(own.type), own.describe(number)};
}

Cause SignalSources::input(SignalId signal, Tick tick, std::string note) const {
  return {.kind = Cause::Kind::kInput,
          .tick = run_->history().at(signal, tick).tick,
          .value = value_of(signal, tick),
          .note = std::move(note)};
}

Sources SignalSources::of_sample(SignalId signal, Tick tick) const {
  return run_->scope().is_signal(signal) ? of_signal(signal, tick, end_of(tick)) : of_variable(signal, tick);
}

Sources SignalSources::of_unobserved(SignalId signal, Tick tick, std::uint32_t writer) const {
  const project::ComponentSpec& spec = *run_->components()[writer].spec;
  Sources sources{.cause = input(signal, tick,
                                 spec.is_controller() ? "from " + spec.name + ", which is not observed"
                                                      : "from the plant " + spec.name),
                  .is_behind_plant = true};
  std::vector<std::uint32_t> passed = {writer};
  for (std::size_t index = 0; index < passed.size(); ++index) {
    for (const SignalId read : run_->components()[passed[index]].spec->reads) {
      const std::optional<std::uint32_t> earlier = run_->writer_of(read);
      if (!earlier || run_->history().forced_since(read, tick)) continue;
      if (run_->components()[*earlier].ecu != nullptr) {
        add_output(sources, *earlier, read, end_of(tick - 1));
      } else if (std::ranges::count(passed, *earlier) == 0) {
        passed.push_back(*earlier);
      }
    }
  }
  return sources;
}

Sources SignalSources::of_variable(SignalId variable, Tick tick) const {
  const engine::Variable own = run_->scope().setup().variables.at(variable - run_->target().signals.size());
  const ObservedRun::Component& component = run_->components()[own.component];
  const NodeId sample = latest_before(run_->graph().ecus[own.component].samples, own.index, end_of(tick));
  if (component.ecu == nullptr) return of_unobserved(variable, tick, own.component);
  return sample != 0 ? Sources{.nodes = {{sample}}} : Sources{input(variable, tick, "behind a null pointer")};
}

Sources SignalSources::of_signal(SignalId signal, Tick tick, NodeId before) const {
  if (const std::optional<Tick> since = run_->history().forced_since(signal, tick)) {
    Sources forced{input(signal, tick, "forced by the case")};
    forced.cause->tick = *since;
    return forced;
  }
  const std::optional<can::BusAddress> address = run_->scope().bus_address(signal);
  if (address && address->kind != can::BusAddress::Kind::kLoad) return of_bus_signal(signal, *address, tick);
  const std::optional<std::uint32_t> writer = run_->writer_of(signal);
  if (!writer) {
    const SignalHistory::Change change = run_->history().at(signal, tick);
    const bool is_initial = change.tick == 0 && change.value == run_->scope().signal(signal).initial;
    if (address) return {input(signal, tick, "from the bus")};
    return {input(signal, tick, is_initial ? "its initial value" : "set by the case")};
  }
  const ObservedRun::Component& component = run_->components()[*writer];
  if (component.ecu == nullptr) return of_unobserved(signal, tick, *writer);
  Sources sources;
  add_output(sources, *writer, signal, before);
  if (sources.nodes.empty()) {
    const bool was_on = latest_before(run_->graph().ecus[*writer].power_downs, before) != 0;
    sources.cause = input(signal, tick,
                          fmt::format("its initial value, since {} {}", component.spec->name,
                                      was_on ? "lost its power" : "has not written it"));
  }
  return sources;
}

void SignalSources::add_output(Sources& sources, std::uint32_t component, SignalId signal,
                               NodeId before) const {
  const flow::Graph::Ecu& ecu = run_->graph().ecus[component];
  const NodeId output = latest_before(ecu.outputs, signal, before);
  const NodeId power_down = latest_before(ecu.power_downs, before);
  if (output > power_down) sources.nodes.push_back({output});
  sources.unchanged.push_back({.component = component,
                               .address = flow::address_of_signal(signal),
                               .after = std::max(output, power_down),
                               .before = before,
                               .name = run_->scope().signal(signal).name});
}

Sources SignalSources::of_bus_signal(SignalId signal, const can::BusAddress& address, Tick tick) const {
  const can::MessagePlan& message = (*run_->target().buses)[address.bus].plan.messages[address.message];
  const bool is_count = address.kind == can::BusAddress::Kind::kFrameCount;
  for (const can::CanFrame& frame : run_->history().frames_until(tick) | std::views::reverse) {
    if (frame.bus != address.bus || frame.key != message.key) continue;
    if (!is_count && !can::is_in_frame(message.layouts, address.signal, frame.data, frame.length)) continue;
    can::Payload bits{};
    if (!is_count) message.layouts[address.signal].field.write(bits, ~std::uint64_t{0});
    Sources sources = of_frame(frame, bits);
    add_missing_frame(sources, address.bus, message.key, tick);
    return sources;
  }
  Sources sources{input(
      signal, tick, "its start value, since no frame has had it" + note_of_fault(address.bus, message.key))};
  add_missing_frame(sources, address.bus, message.key, tick);
  return sources;
}

std::optional<std::uint32_t> SignalSources::message_of(std::uint32_t bus, std::uint32_t key) const {
  const std::vector<can::MessagePlan>& all = (*run_->target().buses)[bus].plan.messages;
  const auto found = std::ranges::find_if(
      all, [key](const can::MessagePlan& own) { return own.key == key && !own.name.empty(); });
  return found != all.end() ? std::optional<std::uint32_t>(found - all.begin()) : std::nullopt;
}

std::string SignalSources::name_of_frame(std::uint32_t bus, std::uint32_t key) const {
  const can::BusPlan& plan = (*run_->target().buses)[bus].plan;
  const std::optional<std::uint32_t> message = message_of(bus, key);
  return message ? plan.messages[*message].name
                 : plan.name + " " + can::format_id(key & ~can::kExtendedIdFlag);
}

std::string SignalSources::note_of_fault(std::uint32_t bus, std::uint32_t key) const {
  const std::optional<std::uint32_t> message = message_of(bus, key);
  const std::optional<Tick> tick = message ? run_->latest_fault(bus, *message) : std::nullopt;
  return tick ? fmt::format("; the case injected a fault into this message at {} s",
                            format_number(run_->target().time.seconds(*tick)))
              : "";
}

Sources SignalSources::of_frame(const can::CanFrame& frame, const can::Payload& bits) const {
  if (frame.bus >= run_->target().buses->all().size()) return {};
  const std::span payload =
      std::span(frame.data).first(std::min<std::size_t>(frame.length, frame.data.size()));
  Cause cause{.kind = Cause::Kind::kFrame,
              .tick = frame.delivery_tick(run_->target().time),
              .value = {.name = name_of_frame(frame.bus, frame.key), .text = can::format_bytes(payload)}};
  const std::optional<std::uint32_t> position = message_of(frame.bus, frame.key);
  const can::DbcMessage* message =
      position ? &(*run_->target().buses)[frame.bus].dbc->messages[*position] : nullptr;
  for (std::uint32_t index = 0; message != nullptr && index < message->signals.size(); ++index) {
    const can::SignalLayout& layout = message->layouts[index];
    if (!message->signals[index].flaw.empty() || !has_bits_in(layout.field, bits) ||
        !can::is_in_frame(message->layouts, index, frame.data, frame.length))
      continue;
    const Signal& declared = message->signals[index].declaration;
    const Number number = to_number(layout.decode(layout.field.read(frame.data)), declared.type);
    cause.operands.push_back({cause.value.name + "." + declared.name, number, !is_float(declared.type),
                              declared.describe(number)});
  }
  Sources sources{std::move(cause)};
  if (!add_sending_code(sources, frame, bits)) add_other_sender(sources, frame);
  if (sources.cause) sources.cause->note += note_of_fault(frame.bus, frame.key);
  return sources;
}

bool SignalSources::add_sending_code(Sources& sources, const can::CanFrame& frame,
                                     const can::Payload& bits) const {
  const flow::Graph& graph = run_->graph();
  Cause& cause = sources.cause.value();  // NOLINT(*-optional-access): it is the frame
  const NodeId before = end_of(cause.tick - 1);
  const auto sent_end =
      std::ranges::lower_bound(graph.sent_frames, before, {}, &flow::Graph::SentFrame::node);
  for (const flow::Graph::SentFrame& sent :
       std::ranges::subrange(graph.sent_frames.begin(), sent_end) | std::views::reverse) {
    if (sent.frame.bus != frame.bus || sent.frame.key != frame.key ||
        std::memcmp(sent.frame.data.data(), frame.data.data(),
                    std::min<std::size_t>(sent.frame.length, frame.data.size())) != 0)
      continue;
    cause.note = "sent by " + run_->components()[graph.step_of(sent.node).component].spec->name;
    for (std::size_t part = 0; part < sent.parts.size() && 8 * part < bits.size(); ++part) {
      if (const auto wanted = std::bit_cast<PayloadWords>(bits).at(part))
        sources.nodes.push_back({sent.parts[part], wanted});
    }
    if (sources.nodes.empty()) sources.nodes.push_back({sent.node});
    return true;
  }
  return false;
}

void SignalSources::add_other_sender(Sources& sources, const can::CanFrame& frame) const {
  Cause& cause = sources.cause.value();  // NOLINT(*-optional-access): it is the frame
  const std::span delivered = run_->history().frames_until(cause.tick);
  const auto is_it = [&](const can::CanFrame& other) {
    return other.end_ns == frame.end_ns && other.bus == frame.bus;
  };
  const auto recorded = std::ranges::find_if(delivered | std::views::reverse, is_it);
  const bool is_from_case =
      recorded.base() != delivered.begin() &&
      (recorded->has(can::CanFrame::kDisturbed) || recorded->has(can::CanFrame::kDiagnostic));
  const std::optional<std::uint32_t> message = message_of(frame.bus, frame.key);
  const std::optional<std::size_t> owner =
      message ? run_->scope().rig().messages[frame.bus][*message].owner : std::nullopt;
  cause.note = owner ? "sent for " + run_->target().components[*owner].name : "from the rest-bus simulation";
  if (is_from_case) cause.note = "sent or changed by the case";
  if (run_->graph().first_tick != 0 && cause.tick <= run_->graph().first_tick)
    cause.note = "sent before the log began";
  for (const NamedValue& carried : is_from_case ? std::span<const NamedValue>() : std::span(cause.operands)) {
    const std::optional<SignalId> signal = run_->target().signals.find(carried.name);
    const std::optional<std::uint32_t> writer = signal ? run_->writer_of(*signal) : std::nullopt;
    if (!signal || !writer) continue;
    cause.note = "sent by " + run_->components()[*writer].spec->name;
    if (run_->components()[*writer].ecu != nullptr && !run_->history().forced_since(*signal, cause.tick - 1))
      add_output(sources, *writer, *signal, end_of(cause.tick - 1));
  }
}

void SignalSources::add_missing_frame(Sources& sources, std::uint32_t bus, std::uint32_t key,
                                      Tick tick) const {
  const flow::Graph& graph = run_->graph();
  NodeId after = 0;
  for (const flow::Graph::SentFrame& sent : graph.sent_frames) {
    if (sent.frame.bus == bus && sent.frame.key == key && sent.node < end_of(tick)) after = sent.node;
  }
  for (std::uint32_t component = 0; component < run_->components().size(); ++component) {
    if (after != 0 && graph.step_of(after).component != component) continue;
    sources.unchanged.push_back({.component = component,
                                 .address = flow::address_of_bus(bus),
                                 .after = after,
                                 .before = end_of(tick),
                                 .name = name_of_frame(bus, key)});
  }
}

Sources SignalSources::of_response(const Response& response) const {
  const SignalHistory& history = run_->history();
  std::vector<can::CanFrame> frames;
  for (const can::CanFrame& frame :
       history.frames_until(response.last)
           .subspan(history.frames_until(std::min(response.first, response.last) - 1).size())) {
    const bool is_flow_control = frame.data[0] >> 4U == 3;
    if (frame.bus != response.bus || frame.key != response.key || is_flow_control) continue;
    // Only the final response counts, and it starts with a single frame or a first frame.
    if (frame.data[0] >> 4U <= 1) frames.clear();
    frames.push_back(frame);
  }
  Sources all;
  std::size_t bytes_before = 0;
  for (const can::CanFrame& frame : frames) {
    const std::size_t header = header_size_of(frame);
    can::Payload bits{};
    for (std::size_t byte = 0; byte < frame.length; ++byte) {
      bits.at(byte) =
          !response.wrong_byte || (byte >= header && bytes_before + byte - header == response.wrong_byte)
              ? 0xFF
              : 0;
    }
    bytes_before += frame.length - std::min<std::size_t>(header, frame.length);
    if (bits == can::Payload()) continue;
    Sources own = of_frame(frame, bits);
    all.cause = std::move(own.cause);
    std::ranges::copy(own.nodes, std::back_inserter(all.nodes));
  }
  if (!response.is_complete) add_missing_frame(all, response.bus, response.key, response.last);
  return all;
}

Sources SignalSources::of_node(NodeId node, flow::Bits bits) const {
  const flow::Graph& graph = run_->graph();
  const flow::Node& own = graph.nodes[node];
  if (own.kind == flow::Node::Kind::kInput) {
    return own.instruction < run_->target().signals.size()
               ? of_signal(own.instruction, graph.step_of(node).tick, node)
               : Sources();
  }
  PayloadWords wanted{};
  if (own.kind == flow::Node::Kind::kPayload) wanted.at(static_cast<std::size_t>(own.shift) / 8) = bits;
  return of_frame(graph.arrivals.at(own.other), std::bit_cast<can::Payload>(wanted));
}

}  // namespace sils::run
