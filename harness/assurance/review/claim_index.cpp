#include "harness/assurance/review/claim_index.hpp"

#include <algorithm>
#include <bit>
#include <queue>

namespace sils::assurance {

ClaimIndex::ClaimIndex(std::span<const std::vector<Entry>> cases) : cases_(cases) {
  std::map<std::string_view, std::vector<const Entry*>> by_quantity;
  for (const std::vector<Entry>& entries : cases) {
    for (const Entry& entry : entries) by_quantity[entry.quantity].push_back(&entry);
  }
  for (auto& [quantity, entries] : by_quantity) {
    std::ranges::sort(
        entries, {}, [](const Entry* entry) { return std::tuple(entry->from, entry->to, entry->range.low); });
    std::size_t leaf = std::bit_ceil(entries.size());
    trees_[quantity].resize(2 * leaf);
    for (const Entry* entry : entries) leaves_[entry] = leaf++;
  }
}

void ClaimIndex::add(std::size_t position) {
  for (const Entry& entry : cases_[position]) {
    Tree& tree = trees_.at(entry.quantity);
    for (std::size_t index = leaves_.at(&entry); index != 0; index /= 2) {
      Node& node = tree[index];
      node = {node.is_empty() ? position : std::min(node.first_case, position),
              std::min(node.from, entry.from),
              std::max(node.to, entry.to),
              {std::max(node.range.low, entry.range.low), std::min(node.range.high, entry.range.high)}};
    }
  }
}

void ClaimIndex::search(std::size_t position, const std::function<Tick(std::size_t)>& end_for,
                        const std::function<bool(std::size_t)>& visit) const {
  struct Lead {
    std::size_t first_case = 0;
    const Entry* entry = nullptr;
    const Tree* tree = nullptr;
    std::size_t node = 0;
  };
  const auto is_later = [](const Lead& one, const Lead& other) { return one.first_case > other.first_case; };
  std::priority_queue<Lead, std::vector<Lead>, decltype(is_later)> leads;
  const auto follow = [&](const Entry& entry, const Tree& tree, std::size_t index) {
    const Node& node = tree[index];
    const Tick from = std::max(node.from, entry.from);
    const bool differs = node.range.low > entry.range.high || node.range.high < entry.range.low ||
                         entry.range.low > entry.range.high;
    if (differs && from <= std::min(node.to, entry.to) && from < end_for(node.first_case))
      leads.push({node.first_case, &entry, &tree, index});
  };
  for (const Entry& entry : cases_[position]) follow(entry, trees_.at(entry.quantity), 1);
  for (std::optional<std::size_t> visited; !leads.empty();) {
    const Lead lead = leads.top();
    leads.pop();
    if (2 * lead.node < lead.tree->size()) {
      for (const std::size_t child : {2 * lead.node, (2 * lead.node) + 1})
        follow(*lead.entry, *lead.tree, child);
    } else if (std::exchange(visited, lead.first_case) != lead.first_case && !visit(lead.first_case)) {
      return;
    }
  }
}

}  // namespace sils::assurance
