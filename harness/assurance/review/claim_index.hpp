#pragma once

#include <functional>
#include <map>
#include <span>

#include "harness/assurance/review/formula.hpp"

namespace sils::assurance {

/// Finds the cases that could contradict a case, without a look at the other cases.
class ClaimIndex {
 public:
  /// A claim is true if each of its quantities is in its range. Two claims can contradict each other only if
  /// they have entries that share a quantity and a tick, but no value.
  struct Entry {
    std::string_view quantity;
    Tick from = 0;
    Tick to = 0;
    /// An empty range shares a value with no range.
    Range range;
  };

  /// There is a list of entries for each case. The lists must outlive the index.
  explicit ClaimIndex(std::span<const std::vector<Entry>> cases);

  /// A search finds only cases that have been added.
  void add(std::size_t position);

  /// Calls `visit` with each case that could contradict this one, in order, until it returns false. Only the
  /// ticks before `end_for` of the other case count, and they must not increase with that case's position.
  void search(std::size_t position, const std::function<Tick(std::size_t)>& end_for,
              const std::function<bool(std::size_t)>& visit) const;

 private:
  /// Sums up the added entries below a node of a tree.
  struct Node {
    std::size_t first_case = 0;
    /// These ticks include those of all entries, and the range is the part that all entries share.
    Tick from = kNever;
    Tick to = -1;
    Range range;

    [[nodiscard]] bool is_empty() const { return from == kNever; }
  };
  /// The children of node n are 2n and 2n + 1. The second half has the entries, in order of time.
  using Tree = std::vector<Node>;

  std::span<const std::vector<Entry>> cases_;
  std::map<std::string_view, Tree> trees_;
  std::map<const Entry*, std::size_t> leaves_;
};

}  // namespace sils::assurance
