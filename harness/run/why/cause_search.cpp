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

// Each step back adds one of these distances. What has stayed the same explains a change less well.
constexpr double kToStatement = 1;
constexpr double kToCopy = 0.05;
constexpr double kToSameValue = 1;
constexpr double kToAddress = 4;
/// A copy seldom has a wrong value because it ran.
constexpr double kToReasonOfCopy = 4;
constexpr double kToSkipped = 0.5;
constexpr double kForEachFurtherCondition = 1;
constexpr double kToRemote = 3;
constexpr double kThroughPlant = 10;

/// A statement that runs in each tick mostly has the same further causes each time.
constexpr unsigned kMostTimesFollowed = 48;
constexpr std::size_t kMostVisits = 200'000;

class CauseSearch {
 public:
  CauseSearch(const ObservedRun& run, Focus focus, Explanation& explanation)
      : graph_(&run.graph()),
        sources_(run),
        causes_(run, explanation.causes),
        explanation_(&explanation),
        focus_(focus) {}

  void search(const std::vector<Sources>& roots) {
    for (const Sources& root : roots) follow(root, {});
    for (std::size_t visits = 0; !queue_.empty() && visits < kMostVisits; ++visits) {
      if (visits % 4096 == 0) os::throw_if_stopped();
      Visit visit = queue_.top();
      queue_.pop();
      if (visit.obstacle) {
        add_obstacle(obstacles_[*visit.obstacle], visit);
        continue;
      }
      // A node that was remote at first may also be a direct cause.
      auto& [seen, seen_directly] = seen_[visit.node];
      visit.bits &= ~(visit.link.is_remote ? seen : seen_directly);
      seen |= visit.bits;
      if (!visit.link.is_remote) seen_directly |= visit.bits;
      if (visit.bits != 0) expand(visit);
    }
    add_gaps();
  }

 private:
  struct Visit {
    NodeId node = 0;
    Bits bits = flow::kAllBits;
    Link link;
    /// The local variables of the statement that reads the node existed at this node.
    NodeId reader = 0;
    /// A value on the way from the root has changed, so the question is why, and no longer why not.
    bool follows_change = false;
    /// This is a position in `obstacles_`. The node is then its example.
    std::optional<std::size_t> obstacle;

    /// Of two visits at one distance, the later node comes first.
    bool operator<(const Visit& other) const {
      return std::tuple(other.link.distance, node, bits) < std::tuple(link.distance, other.node, other.bits);
    }
  };
  using ObstacleAt = std::pair<Obstacle, Sources::Unchanged>;

  [[nodiscard]] double distance_to(NodeId id, Bits bits, const Visit& from) const {
    const bool is_same = !graph_->is_change(id, bits);
    const bool is_stale = focus_.starts_with_trigger && id < focus_.since;
    switch (graph_->nodes[id].kind) {
      case Node::Kind::kStore: {
        const double to_statement = kToStatement + (from.follows_change && is_same ? kToSameValue : 0);
        return (is_stale ? kToRemote : 0) + (graph_->is_copy(id) ? kToCopy : to_statement);
      }
      case Node::Kind::kResult: return graph_->is_copy(id) ? kToCopy : kToStatement;
      case Node::Kind::kDecision: return kToStatement + (is_same ? kToSameValue : 0);
      case Node::Kind::kInitial:
      case Node::Kind::kParameter: return kToStatement;
      default: return 0;
    }
  }

  void push(NodeId node, Bits bits, Visit from, double distance = 0) {
    from.link.distance += distance + distance_to(node, bits, from);
    queue_.push({node, bits, from.link, from.reader, from.follows_change});
  }

  bool is_followed_again(const Visit& visit) {
    const Node& node = graph_->nodes[visit.node];
    return ++times_[{node.kind, node.instruction, node.address, visit.bits, visit.link.is_remote}] <=
           kMostTimesFollowed;
  }

  void follow(const Sources& sources, Visit visit) {
    has_reached_start_of_log_ =
        has_reached_start_of_log_ || (sources.cause && sources.cause->kind == Cause::Kind::kFrame &&
                                      sources.cause->tick <= graph_->first_tick);
    if (sources.cause) visit.link.effect = causes_.add_source(*sources.cause, visit.link);
    if (sources.is_behind_plant && visit.node != 0) {
      visit.link.distance += kThroughPlant;
      visit.link.is_remote = true;
    }
    for (const Sources::Node& node : sources.nodes) push(node.id, node.bits, visit);
    for (const Sources::Unchanged& place : sources.unchanged) follow_unchanged(place, visit);
  }

  void expand(Visit visit) {
    const Node& node = graph_->nodes[visit.node];
    if (node.kind == Node::Kind::kInput || node.kind == Node::Kind::kFrame ||
        node.kind == Node::Kind::kPayload) {
      if (is_followed_again(visit)) follow(sources_.of_node(visit.node, visit.bits), visit);
      return;
    }
    if (const NodeId load =
            node.kind == Node::Kind::kStore ? graph_->load_kept_by(visit.node, visit.bits) : 0) {
      push(load, visit.bits, visit, -distance_to(visit.node, visit.bits, visit));
      return;
    }
    if (const Bits bits = visit.bits & flow::bits_of_bytes(node.bytes);
        node.kind == Node::Kind::kLoad && bits != 0 && is_followed_again(visit)) {
      const bool is_initial = graph_->nodes[node.data].kind == Node::Kind::kInitial;
      follow_unchanged({graph_->step_of(visit.node).component, node.address, bits, node.value,
                        is_initial ? 0 : node.data, visit.node},
                       visit);
    }
    has_reached_start_of_log_ = has_reached_start_of_log_ || node.kind == Node::Kind::kInitial;
    if (const auto cause = causes_.add_node(visit.node, visit.bits, visit.reader, visit.link))
      visit.link.effect = cause;
    if (node.control != 0 && node.kind >= Node::Kind::kStore) visit.reader = visit.node;
    if (node.kind == Node::Kind::kStore && visit.node >= focus_.since &&
        graph_->is_change(visit.node, visit.bits))
      visit.follows_change = true;
    const bool is_copy =
        (node.kind == Node::Kind::kStore || node.kind == Node::Kind::kOutput) && graph_->is_copy(visit.node);
    graph_->for_each_source(visit.node, visit.bits, [&](Edge edge, NodeId source, Bits bits) {
      const double to_control = edge == Edge::kControl && is_copy ? kToReasonOfCopy : 0;
      push(source, bits, visit, edge == Edge::kAddress ? kToAddress : to_control);
    });
  }

  void follow_unchanged(Sources::Unchanged place, const Visit& visit) {
    // After `x = 0; if (c) x = 1;`, or in a loop, the decision belongs to the calculation of the value.
    const bool is_one_calculation =
        place.after != 0 && &graph_->step_of(place.after) == &graph_->step_of(place.before);
    const bool is_aside = visit.follows_change && !is_one_calculation;
    for (const Obstacle& obstacle : find_obstacles(*graph_, place, focus_)) {
      if (place.name.empty()) place.name = causes_.name_of(visit.node, place.bits, visit.reader);
      Link link = visit.link;
      link.is_remote = link.is_remote || is_aside || !obstacle.is_nearest;
      link.distance += kToSkipped + (kForEachFurtherCondition * obstacle.write->depth);
      for (const bool is_far : {visit.follows_change, !obstacle.is_nearest, obstacle.example < focus_.since})
        link.distance += is_far ? kToRemote : 0;
      link.distance += graph_->is_change(obstacle.example, flow::kAllBits) ? 0 : kToSameValue;
      obstacles_.emplace_back(obstacle, place);
      queue_.push({obstacle.example, flow::kAllBits, link, obstacle.example, visit.follows_change,
                   obstacles_.size() - 1});
    }
  }

  void add_obstacle(const ObstacleAt& found, Visit visit) {
    const auto& [obstacle, place] = found;
    visit.link.effect = causes_.add_skipped(obstacle, place, visit.link);
    if (obstacle.example == 0) return;
    push(obstacle.example, flow::kAllBits, visit, -distance_to(obstacle.example, flow::kAllBits, visit));
    // At another time, the same decision may have had other reasons.
    visit.link.is_remote = true;
    unsigned& followed =
        times_[{Node::Kind::kDecision, graph_->nodes[obstacle.example].instruction, 0, 0, true}];
    const std::size_t stride = 1 + (obstacle.decisions.size() / kMostTimesFollowed);
    for (std::size_t left = obstacle.decisions.size(); left != 0 && ++followed <= 2 * kMostTimesFollowed;
         left -= std::min(left, stride))
      push(obstacle.decisions[left - 1], flow::kAllBits, visit, kToRemote);
  }

  void add_gaps() {
    bool has_left_direct_cause = false;
    for (; !queue_.empty(); queue_.pop())
      has_left_direct_cause = has_left_direct_cause || !queue_.top().link.is_remote;
    if (has_left_direct_cause) {
      explanation_->gaps.emplace_back(
          "The value has so many causes that the most distant ones were not followed.");
    }
    if (has_reached_start_of_log_ && graph_->first_tick != 0) {
      explanation_->gaps.push_back(
          fmt::format("The log has nothing before {} s. Ask for an earlier time to go on from there.",
                      format_number(explanation_->time.seconds(graph_->first_tick))));
    }
  }

  const flow::Graph* graph_;
  SignalSources sources_;
  CauseList causes_;
  Explanation* explanation_;
  Focus focus_;
  std::priority_queue<Visit> queue_;
  std::unordered_map<NodeId, std::pair<Bits, Bits>> seen_;
  std::map<std::tuple<Node::Kind, std::uint32_t, std::uint32_t, Bits, bool>, unsigned> times_;
  std::deque<ObstacleAt> obstacles_;
  bool has_reached_start_of_log_ = false;
};

}  // namespace

void find_causes(const ObservedRun& run, const std::vector<Sources>& roots, Focus focus,
                 Explanation& explanation) {
  CauseSearch(run, focus, explanation).search(roots);
}

}  // namespace sils::run
