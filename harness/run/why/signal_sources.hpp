#pragma once

#include "harness/run/why/explanation.hpp"
#include "harness/run/why/observed_run.hpp"

namespace sils::run {

/// Where a value came from that an ECU has read, or that a sample has.
struct Sources {
  struct Node {
    flow::NodeId id = 0;
    flow::Bits bits = flow::kAllBits;
  };
  /// Code that did not run between the two nodes could have written these bits, at that address of the ECU.
  struct Unchanged {
    std::uint32_t component = 0;
    std::uint32_t address = 0;
    flow::Bits bits = flow::kAllBits;
    std::optional<std::uint64_t> value;
    flow::NodeId after = 0;
    flow::NodeId before = 0;
    std::string name;
  };

  /// This is the step of the case, the plant or the frame, if there is one.
  std::optional<Cause> cause;
  std::vector<Node> nodes;
  std::vector<Unchanged> unchanged;
  /// The value is the output of a plant, and the nodes are what the ECUs last gave that plant.
  bool is_behind_plant = false;
};

/// Follows values from one component to another, through signals and CAN frames.
class SignalSources {
 public:
  /// The run must outlive this object.
  explicit SignalSources(const ObservedRun& run) : run_(&run) {}

  [[nodiscard]] Sources of_sample(SignalId signal, Tick tick) const;
  /// Takes a node of the kind `kInput`, `kFrame` or `kPayload`.
  [[nodiscard]] Sources of_node(flow::NodeId node, flow::Bits bits) const;
  /// The frames with that key that were delivered from tick `first` to `last` are a response over ISO-TP.
  struct Response {
    std::uint32_t bus = 0;
    std::uint32_t key = 0;
    Tick first = 0;
    Tick last = 0;
    bool is_complete = false;
    /// Without this position in the response, all its bytes are followed.
    std::optional<std::size_t> wrong_byte;
  };
  [[nodiscard]] Sources of_response(const Response& response) const;

  [[nodiscard]] NamedValue value_of(SignalId signal, Tick tick) const;

 private:
  [[nodiscard]] Sources of_signal(SignalId signal, Tick tick, flow::NodeId before) const;
  [[nodiscard]] Sources of_variable(SignalId variable, Tick tick) const;
  [[nodiscard]] Sources of_bus_signal(SignalId signal, const can::BusAddress& address, Tick tick) const;
  [[nodiscard]] Sources of_unobserved(SignalId signal, Tick tick, std::uint32_t writer) const;
  void add_output(Sources& sources, std::uint32_t component, SignalId signal, flow::NodeId before) const;
  /// Without any bit of the payload, only the sending of the frame is followed.
  [[nodiscard]] Sources of_frame(const can::CanFrame& frame, const can::Payload& bits) const;
  /// Returns false unless the code of an ECU has sent this very payload.
  bool add_sending_code(Sources& sources, const can::CanFrame& frame, const can::Payload& bits) const;
  void add_other_sender(Sources& sources, const can::CanFrame& frame) const;
  void add_missing_frame(Sources& sources, std::uint32_t bus, std::uint32_t key, Tick tick) const;
  [[nodiscard]] std::optional<std::uint32_t> message_of(std::uint32_t bus, std::uint32_t key) const;
  [[nodiscard]] std::string name_of_frame(std::uint32_t bus, std::uint32_t key) const;
  [[nodiscard]] std::string note_of_fault(std::uint32_t bus, std::uint32_t key) const;
  [[nodiscard]] Cause input(SignalId signal, Tick tick, std::string note) const;
  [[nodiscard]] flow::NodeId end_of(Tick tick) const { return run_->graph().first_node_of(tick + 1); }

  const ObservedRun* run_;
};

}  // namespace sils::run
