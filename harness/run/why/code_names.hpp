#pragma once

#include <map>

#include "harness/run/why/explanation.hpp"
#include "harness/run/why/observed_run.hpp"
#include "vecu/debug/variable_map.hpp"

namespace sils::run {

/// Gives the nodes of an observed run the names and the lines that they have in the sources.
class CodeNames {
 public:
  /// What a node has at an address.
  struct Place {
    NamedValue value;
    /// The value has these bits of the node.
    flow::Bits bits = flow::kAllBits;
    /// This is empty for memory without a name.
    std::optional<debug::VariablePart> part;
  };

  /// The run must outlive this object.
  explicit CodeNames(const ObservedRun& run);

  /// Returns the variable with the lowest of those bits, for a node that has an address. `at` is a node with
  /// a `control`, from a time at which a local variable existed.
  Place place_of(flow::NodeId node, flow::Bits bits, flow::NodeId at);
  /// Returns true if the source gives the variable the value that the node has found there.
  [[nodiscard]] bool has_initial_value(flow::NodeId node, const Place& place) const;
  /// Returns what a function gave back.
  NamedValue result_of(flow::NodeId result);
  /// Returns the named values from which a node was computed in its own statement.
  std::vector<NamedValue> operands_of(flow::NodeId node);

  SourceLine line_of(std::uint32_t component, std::uint32_t instruction);
  /// Returns the line that gives the variable its initial value.
  SourceLine declaration_of(std::uint32_t component, const debug::VariablePart& part);

 private:
  std::optional<debug::VariablePart> find_part(flow::NodeId node, debug::VariableMap::Bits bits,
                                               flow::NodeId at);
  [[nodiscard]] std::optional<std::uint64_t> bits_in_memory(flow::NodeId node,
                                                            const debug::VariablePart& part) const;
  [[nodiscard]] const debug::Definition* definition_of(std::uint32_t component, std::uint32_t function) const;
  const std::vector<std::string>& lines_of(std::uint32_t component, const std::filesystem::path& file);

  const ObservedRun* run_;
  /// The index is the position in the rig.
  std::vector<std::unique_ptr<debug::VariableMap>> variables_;
  std::map<std::filesystem::path, std::vector<std::string>> sources_;
};

}  // namespace sils::run
