#pragma once

#include "harness/run/why/code_names.hpp"
#include "harness/run/why/skipped_finder.hpp"

namespace sils::run {

/// Says how a search has come to a cause. `Cause` describes `effect` and `is_remote`.
struct Link {
  std::optional<std::size_t> effect;
  double distance = 0;
  bool is_remote = false;
};

/// Turns nodes into causes. Each method returns the position of the cause, which an earlier run of the same
/// statement may already have.
class CauseList {
 public:
  /// Both arguments must outlive this object.
  CauseList(const ObservedRun& run, std::vector<Cause>& causes) : run_(&run), names_(run), causes_(&causes) {}

  /// Returns nothing for a node that users do not see. `reader` is the statement that has read the node.
  std::optional<std::size_t> add_node(flow::NodeId node, flow::Bits bits, flow::NodeId reader,
                                      const Link& link);
  std::size_t add_source(Cause cause, const Link& link);
  std::size_t add_skipped(const Obstacle& obstacle, const Sources::Unchanged& place, const Link& link);

  std::string name_of(flow::NodeId load, flow::Bits bits, flow::NodeId reader) {
    return names_.place_of(load, bits, reader).value.name;
  }

 private:
  std::vector<Cause> describe(flow::NodeId node, flow::Bits bits, flow::NodeId reader);
  /// One store can write several members.
  std::vector<Cause> describe_variables(flow::NodeId node, flow::Bits bits, flow::NodeId reader);
  std::optional<Cause> describe_store(flow::NodeId node, const CodeNames::Place& place);
  std::optional<Cause> describe_outside_write(flow::NodeId node, const CodeNames::Place& place);
  /// In a list of initialisers, the compiler gives each store the line at which the list starts.
  [[nodiscard]] std::uint32_t initialiser_of(flow::NodeId store) const;
  /// Returns the instruction of the statement that a user sees for a node, or 0.
  [[nodiscard]] std::uint32_t shown_instruction(flow::NodeId node) const;

  const ObservedRun* run_;
  CodeNames names_;
  std::vector<Cause>* causes_;
  /// Names are slow to find, so each instruction is described once for each address.
  using NodeKey =
      std::tuple<std::uint32_t, flow::Node::Kind, std::uint32_t, std::uint32_t, std::uint32_t, flow::Bits>;
  std::map<NodeKey, std::optional<std::size_t>> by_node_;
  std::map<std::string, std::size_t> by_text_;
  std::map<std::string, std::set<Tick>> changes_of_inputs_;
  /// For each skipped assignment, this many further decisions stood between its condition and itself.
  std::map<std::size_t, std::uint32_t> depths_;
};

}  // namespace sils::run
