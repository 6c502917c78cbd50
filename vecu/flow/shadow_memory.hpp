#pragma once

#include <array>
#include <span>
#include <unordered_map>

#include "vecu/flow/graph.hpp"

namespace sils::flow {

/// A value as it passes through registers and memory.
struct Flow {
  NodeId node = 0;
  std::optional<std::uint64_t> value;
  /// The value is the address of a variable, so a use of it as a pointer depends on nothing.
  bool is_address = false;
};

/// Knows for each byte of one ECU's memory which node wrote it last.
class ShadowMemory {
 public:
  struct Access {
    std::uint32_t address = 0;
    std::uint8_t size = 0;
    std::uint64_t value = 0;
  };
  struct Reader {
    std::uint32_t instruction = 0;
    /// The address was computed from this node.
    NodeId address = 0;
    /// If the memory does not have the value that was written last, this node is the reason.
    NodeId unobserved_writer = 0;
  };

  /// The graph must outlive this object.
  explicit ShadowMemory(Graph& graph) : graph_(&graph) {}

  Flow load(const Access& access, const Reader& reader);
  /// Returns a bit for each byte that has changed.
  std::uint8_t store(const Access& access, NodeId node, bool is_address = false);
  /// Returns nothing if the code has never accessed one of the bytes.
  std::optional<std::uint64_t> value_at(std::uint32_t address, std::uint8_t size);
  NodeId writer_of(std::uint32_t address) { return cell_at(address).node; }
  /// Forgets all memory outside those ranges, which have a first address and a size.
  void clear_except(std::span<const std::pair<std::uint32_t, std::uint32_t>> kept);

 private:
  struct Cell {
    NodeId node = 0;
    /// The cell has this byte of the node's value.
    std::uint8_t byte = 0;
    std::uint8_t value = 0;
    bool is_address = false;
  };
  static constexpr std::uint32_t kPageSize = 4096;
  using Page = std::array<Cell, kPageSize>;

  Cell& cell_at(std::uint32_t address) {
    auto& [number, page] = recent_pages_[(address / kPageSize) % recent_pages_.size()];
    if (page == nullptr || number != address / kPageSize) {
      number = address / kPageSize;
      page = &pages_[number];
    }
    return (*page)[address % kPageSize];
  }
  void explain_new_values(const Access& access, NodeId unobserved_writer);

  Graph* graph_;
  std::unordered_map<std::uint32_t, Page> pages_;
  std::array<std::pair<std::uint32_t, Page*>, 64> recent_pages_{};
};

}  // namespace sils::flow
