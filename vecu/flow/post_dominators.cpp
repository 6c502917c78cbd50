// This is the algorithm of Cooper, Harvey and Kennedy, on the reversed graph of a function's blocks.
#include "vecu/flow/post_dominators.hpp"

#include <algorithm>
#include <ranges>

namespace sils::flow {
namespace {

class BlockGraph {
 public:
  BlockGraph(std::span<const observe::Instruction> instructions, const observe::Function& function) {
    for (std::uint32_t position = function.first; position < function.end; ++position) {
      if (instructions[position].starts_block) starts_.push_back(position);
    }
    exit_ = starts_.size();
    starts_.push_back(function.end);
    blocks_.resize(starts_.size());
    for (std::size_t block = 0; block < exit_; ++block) {
      const observe::Instruction& last = instructions[starts_[block + 1] - 1];
      if (last.ends_block()) link(block, last.destination != 0 ? block_at(last.destination) : exit_);
      if (!last.ends_block() || last.operation == observe::Operation::kBranch) link(block, block + 1);
    }
    order_from(exit_);
    // An endless loop is taken to end at its last jump, so that the branches in it have joins too.
    for (std::size_t block = exit_; block-- > 0;) {
      if (blocks_[block].is_reached) continue;
      link(block, exit_);
      order_from(block);
    }
    std::erase(order_, exit_);
    order_.push_back(exit_);
  }

  void write_joins(std::span<std::uint32_t> joins) {
    for (std::size_t rank = 0; rank < order_.size(); ++rank) blocks_[order_[rank]].rank = rank;
    blocks_[exit_].join = exit_;
    while (improve()) {
    }
    for (std::size_t block = 0; block < exit_; ++block) {
      const std::size_t join = blocks_[block].join;
      joins[starts_[block + 1] - 1] = join < exit_ ? starts_[join] : 0;
    }
  }

 private:
  static constexpr std::size_t kUnknown = ~std::size_t{0};

  struct Block {
    std::vector<std::size_t> next;
    std::vector<std::size_t> previous;
    std::size_t join = kUnknown;
    std::size_t rank = 0;
    bool is_reached = false;
  };

  [[nodiscard]] std::size_t block_at(std::uint32_t position) const {
    return static_cast<std::size_t>(std::ranges::lower_bound(starts_, position) - starts_.begin());
  }

  void link(std::size_t from, std::size_t to) {
    blocks_[from].next.push_back(to);
    blocks_[to].previous.push_back(from);
  }

  /// Generated code has functions with so many blocks that recursion would overflow the stack.
  void order_from(std::size_t root) {
    blocks_[root].is_reached = true;
    for (std::vector<std::pair<std::size_t, std::size_t>> path = {{root, 0}}; !path.empty();) {
      auto& [block, visited] = path.back();
      if (visited == blocks_[block].previous.size()) {
        order_.push_back(block);
        path.pop_back();
      } else if (const std::size_t other = blocks_[block].previous[visited++];
                 !std::exchange(blocks_[other].is_reached, true)) {
        path.emplace_back(other, 0);
      }
    }
  }

  [[nodiscard]] std::size_t common_join(std::size_t left, std::size_t right) const {
    while (left != right) {
      std::size_t& earlier = blocks_[left].rank < blocks_[right].rank ? left : right;
      earlier = blocks_[earlier].join;
    }
    return left;
  }

  bool improve() {
    bool has_changed = false;
    for (const std::size_t block : order_ | std::views::reverse | std::views::drop(1)) {
      std::size_t join = kUnknown;
      for (const std::size_t next : blocks_[block].next) {
        if (blocks_[next].join != kUnknown) join = join == kUnknown ? next : common_join(next, join);
      }
      has_changed = std::exchange(blocks_[block].join, join) != join || has_changed;
    }
    return has_changed;
  }

  std::vector<std::uint32_t> starts_;
  std::size_t exit_ = 0;
  std::vector<Block> blocks_;
  /// A block comes after the blocks that were reached from it.
  std::vector<std::size_t> order_;
};

}  // namespace

void find_joins(std::span<const observe::Instruction> instructions, const observe::Function& function,
                std::span<std::uint32_t> joins) {
  BlockGraph(instructions, function).write_joins(joins);
}

}  // namespace sils::flow
