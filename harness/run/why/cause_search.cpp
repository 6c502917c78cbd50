#include "harness/run/why/cause_search.hpp"

#include <queue>

#include <fmt/format.h>

#include "bus/os/activity.hpp"
#include "harness/run/why/cause_list.hpp"

namespace sils::run {
namespace {

using Edge = flow::Graph::Edge;
using flow::Bits;
using flow::Node;
using flow::NodeId;

double P(const char* name, double usual) {
  const char* v = std::getenv(name);
  return v ? std::atof(v) : usual;
}
// These are the distances that each kind of step adds.
const double kToStatement = P("W_STMT", 1);
const double kToCopy = P("W_COPY", 0.3);
const double kToSameDecision = P("W_SAMEDEC", 1.5);
const double kToSameValue = P("W_SAMEVAL", 1);
const double kToAddress = P("W_ADDR", 2);
const double kToSkipped = P("W_SKIP", 0.5);
const double kForEachFurtherCondition = P("W_DEPTH", 1);
const double kToRemote = P("W_REMOTE", 3);
const double kToEarlier = P("W_EARLIER", 0.02);

class CauseSearch {
 public:
  CauseSearch(const ObservedRun& run, Tick since, Explanation& explanation)
      : run_(&run),
        graph_(&run.graph()),
        sources_(run),
        causes_(run, explanation.causes),
        explanation_(&explanation),
        since_(graph_->first_node_of(since)) {}

  void search(const std::vector<Sources>& roots) {
    constexpr std::size_t kMostVisits = 400'000;
    for (const Sources& root : roots) follow(root, {});
    for (std::size_t visits = 0; !queue_.empty() && visits < kMostVisits; ++visits) {
      if (visits % 4096 == 0) os::throw_if_stopped();
      Visit visit = queue_.top();
      queue_.pop();
      if (visit.skipped != nullptr) add_skipped(visit);
      if (visit.node == 0) continue;
      Bits& seen = seen_[visit.node];
      visit.bits &= ~seen;
      seen |= visit.bits;
      if (visit.bits != 0) expand(visit);
    }
    if (!queue_.empty()) {
      explanation_->gaps.push_back(
          fmt::format("The search has stopped after {} values, so far causes may be missing.", kMostVisits));
    }
    if (has_reached_start_of_log_ && graph_->first_tick != 0) {
      explanation_->gaps.push_back(
          fmt::format("The log has nothing before {} s. Ask for an earlier time to go on from there.",
                      format_number(explanation_->time.seconds(graph_->first_tick))));
    }
  }

 private:
  struct Visit {
    NodeId node = 0;
    Bits bits = flow::kAllBits;
    Link link;
    /// A local variable of the statement that reads the node existed at this node.
    NodeId reader = 0;
    /// A value on the way from the root has changed, so the question is why, and no longer why not.
    bool follows_change = false;
    /// The node is then the decision that kept this assignment from running.
    const flow::SkippedWrite* skipped = nullptr;
    std::size_t unchanged = 0;

    /// Of two visits at one distance, the later node comes first.
    bool operator<(const Visit& other) const {
      return std::tuple(other.link.distance, node, bits) < std::tuple(link.distance, other.node, other.bits);
    }
  };

  [[nodiscard]] bool is_copy(NodeId statement) const {
    NodeId id = graph_->nodes[statement].data;
    while (graph_->nodes[id].kind == Node::Kind::kBits || graph_->nodes[id].instruction == 0) {
      const Node& own = graph_->nodes[id];
      if (own.kind != Node::Kind::kBits && own.kind != Node::Kind::kBitwise &&
          own.kind != Node::Kind::kComputed)
        return false;
      id = own.data;
    }
    return graph_->nodes[id].kind == Node::Kind::kLoad || graph_->nodes[id].kind == Node::Kind::kResult;
  }

  [[nodiscard]] bool is_change(NodeId id, Bits bits) const {
    const Node& node = graph_->nodes[id];
    if (node.kind == Node::Kind::kDecision) return node.bytes != 0;
    return node.kind == Node::Kind::kStore && (flow::bits_of_bytes(node.bytes) & bits) != 0;
  }

  [[nodiscard]] double distance_to(NodeId id, Bits bits, const Visit& from) const {
    const Node& node = graph_->nodes[id];
    const double extra = from.follows_change && !is_change(id, bits) ? kToSameValue : 0;
    switch (node.kind) {
      case Node::Kind::kStore: return (is_copy(id) ? kToCopy : kToStatement) + extra;
      case Node::Kind::kResult: return is_copy(id) ? kToCopy : kToStatement;
      case Node::Kind::kDecision: return kToStatement + (is_change(id, bits) ? 0 : kToSameDecision);
      case Node::Kind::kInitial:
      case Node::Kind::kParameter: return kToStatement;
      default: return 0;
    }
  }

  void push(NodeId node, Bits bits, Visit from, double distance = 0) {
    from.link.distance += distance + distance_to(node, bits, from);
    queue_.push({node, bits, from.link, from.reader, from.follows_change});
  }

  void follow(const Sources& sources, Visit visit) {
    if (sources.cause) visit.link.effect = causes_.add_source(*sources.cause, visit.link);
    for (const Sources::Node& node : sources.nodes) push(node.id, node.bits, visit);
    for (const Sources::Unchanged& place : sources.unchanged) follow_skipped(place, visit);
  }

  void expand(Visit visit) {
    const Node& node = graph_->nodes[visit.node];
    if (node.kind == Node::Kind::kInput || node.kind == Node::Kind::kFrame ||
        node.kind == Node::Kind::kPayload) {
      if (is_first_few(visit, 64)) follow(sources_.of_node(visit.node, visit.bits), visit);
      return;
    }
    if (const NodeId load =
            node.kind == Node::Kind::kStore ? graph_->load_kept_by(visit.node, visit.bits) : 0) {
      push(load, visit.bits, visit, -distance_to(visit.node, visit.bits, visit));
      return;
    }
    if (node.kind == Node::Kind::kLoad) follow_unchanged_load(visit);
    has_reached_start_of_log_ = has_reached_start_of_log_ || node.kind == Node::Kind::kInitial;
    const bool changes = is_change(visit.node, visit.bits);
    if (const auto cause = causes_.add_node(visit.node, visit.bits, visit.reader, visit.link)) {
      Cause& own = explanation_->causes[*cause];
      if (own.order == visit.node) {
        own.is_change = changes;
        own.is_copy = own.kind < Cause::Kind::kCall && is_copy(visit.node);
        if (counts_.empty())
          for (NodeId id = 0; id < graph_->nodes.size(); ++id) {
            const Node& n = graph_->nodes[id];
            if (n.kind == Node::Kind::kStore || n.kind == Node::Kind::kDecision ||
                n.kind == Node::Kind::kResult) {
              auto& c = counts_[n.instruction * 4 + graph_->step_of(id).component];
              c[0]++;
              c[1] += n.bytes != 0;
              c[2] += n.value != 0;
            }
          }
        auto& c = counts_[node.instruction * 4 + graph_->step_of(visit.node).component];
        own.X = {c[0],
                 c[1],
                 node.value != 0 ? c[2] : c[0] - c[2],
                 double(visit.node >= since_),
                 double(visit.follows_change),
                 double(node.data == 0)};
      }
      visit.link.effect = cause;
    }
    if (node.control != 0 && node.kind >= Node::Kind::kStore) visit.reader = visit.node;
    if (changes && node.kind == Node::Kind::kStore && visit.node >= since_) visit.follows_change = true;
    graph_->for_each_source(visit.node, visit.bits, [&](Edge edge, NodeId source, Bits bits) {
      push(source, bits, visit, edge == Edge::kAddress ? kToAddress : 0);
    });
  }

  /// A statement that runs in each tick has the same further causes each time.
  bool is_first_few(const Visit& visit, unsigned few) {
    const Node& node = graph_->nodes[visit.node];
    return ++visits_[{node.kind, node.instruction, node.address, visit.bits}] <= few;
  }

  void follow_unchanged_load(const Visit& visit) {
    const Node& load = graph_->nodes[visit.node];
    const Bits bits = visit.bits & flow::bits_of_bytes(load.bytes);
    if (bits == 0 || !is_first_few(visit, 4)) return;
    const bool is_initial = graph_->nodes[load.data].kind == Node::Kind::kInitial;
    Sources::Unchanged place{graph_->step_of(visit.node).component,
                             load.address,
                             bits,
                             load.value,
                             is_initial ? 0 : load.data,
                             visit.node};
    if (find_skipped(place).empty()) return;
    place.name = causes_.name_of(visit.node, bits, visit.reader);
    follow_skipped(place, visit);
  }

  /// Returns the decision at which the code came nearest to each assignment that could have changed the
  /// place.
  [[nodiscard]] std::map<std::uint32_t, std::pair<const flow::SkippedWrite*, NodeId>> find_skipped(
      const Sources::Unchanged& place) const {
    std::map<std::uint32_t, std::pair<const flow::SkippedWrite*, NodeId>> nearest;
    const auto& skipped = graph_->ecus[place.component].skipped;
    for (const std::uint32_t word : {place.address / 8, (place.address + 7) / 8}) {
      const auto found = skipped.find(word);
      if (found == skipped.end()) continue;
      for (const flow::SkippedWrite& write : found->second) {
        const std::optional<NodeId> decision =
            could_change(write, place) ? decision_against(write, place) : std::nullopt;
        if (!decision) continue;
        const auto [entry, is_new] = nearest.try_emplace(write.instruction, &write, *decision);
        if (rank_of(write, *decision) < rank_of(*entry->second.first, entry->second.second))
          entry->second = {&write, *decision};
      }
    }
    return nearest;
  }

  [[nodiscard]] std::tuple<bool, bool, std::uint32_t, std::int64_t> rank_of(const flow::SkippedWrite& write,
                                                                            NodeId decision) const {
    return {decision == 0, decision < since_, write.depth,
            decision < since_ ? -std::int64_t{decision} : decision};
  }

  static bool could_change(const flow::SkippedWrite& write, const Sources::Unchanged& place) {
    const int shift = 8 * static_cast<std::int32_t>(write.address - place.address);
    const Bits bits = flow::shifted(observe::mask_of(write.size), shift) & place.bits;
    if (!write.value || !place.value || write.size > 8) return bits != 0;
    return ((flow::shifted(*write.value, shift) ^ *place.value) & bits) != 0;
  }

  /// Returns 0 for an assignment in a function that was never called.
  [[nodiscard]] std::optional<NodeId> decision_against(const flow::SkippedWrite& write,
                                                       const Sources::Unchanged& place) const {
    if (!write.decisions) return graph_->first_tick == 0 ? std::optional<NodeId>(0) : std::nullopt;
    const std::vector<NodeId>& all = graph_->decisions[*write.decisions];
    const auto first = std::ranges::upper_bound(all, place.after);
    const auto end = std::ranges::lower_bound(all, place.before);
    if (first >= end) return std::nullopt;
    return *std::min(std::lower_bound(first, end, since_), std::prev(end));
  }

  void follow_skipped(const Sources::Unchanged& place, Visit visit) {
    unchanged_.push_back(place);
    visit.link.is_remote = visit.link.is_remote || visit.follows_change;
    for (const auto& [write, decision] : find_skipped(place) | std::views::values) {
      Link link = visit.link;
      link.distance += kToSkipped + (kForEachFurtherCondition * write->depth) +
                       (visit.follows_change ? kToRemote : 0) + (decision < since_ ? kToRemote : 0);
      queue_.push(
          {decision, flow::kAllBits, link, decision, visit.follows_change, write, unchanged_.size() - 1});
    }
  }

  void add_skipped(Visit& visit) {
    const std::size_t skipped =
        causes_.add_skipped(*visit.skipped, unchanged_[visit.unchanged], visit.node, visit.link);
    visit.link.effect = skipped;
    if (visit.node == 0 || explanation_->causes[skipped].condition) return;
    const std::optional<std::size_t> condition =
        causes_.add_node(visit.node, flow::kAllBits, visit.node, visit.link);
    explanation_->causes[skipped].condition = condition;
  }

  const ObservedRun* run_;
  const flow::Graph* graph_;
  SignalSources sources_;
  CauseList causes_;
  Explanation* explanation_;
  NodeId since_;
  std::unordered_map<std::uint32_t, std::array<double, 3>> counts_;
  std::priority_queue<Visit> queue_;
  std::unordered_map<NodeId, Bits> seen_;
  std::map<std::tuple<Node::Kind, std::uint32_t, std::uint32_t, Bits>, unsigned> visits_;
  std::vector<Sources::Unchanged> unchanged_;
  bool has_reached_start_of_log_ = false;
};

}  // namespace

void find_causes(const ObservedRun& run, const std::vector<Sources>& roots, Tick since,
                 Explanation& explanation) {
  CauseSearch(run, since, explanation).search(roots);
}

}  // namespace sils::run
