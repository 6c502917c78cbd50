// These requests read values and traces.
#include <cmath>

#include <fmt/format.h>

#include "harness/run/session/inspector.hpp"
#include "tools/python/server/server.hpp"

namespace sils::python {
namespace {

using Shape = run::Inspected::Shape;

Json enum_json(const Signal& signal) {
  Json names = Json::object();
  for (const EnumEntry& entry : signal.enumeration) names[entry.name] = number_json(entry.value, true);
  return names;
}

/// A struct is {"members": …}, an enum is {"enum": …}, and a float that is not finite is
/// {"float": …}.
Json value_json(const run::Inspected& node) {
  if (node.shape == Shape::kArray) {
    Json items = Json::array();
    for (const run::Inspected& member : node.members) items.push_back(value_json(member));
    return items;
  }
  if (node.shape == Shape::kStruct || (!node.members.empty() && node.value != 0)) {
    Json members = Json::array();
    for (const run::Inspected& member : node.members)
      members.push_back(Json::array({member.label, value_json(member)}));
    return {{"members", members}};
  }
  if (!node.value) return nullptr;
  const Number number = *node.value;
  if (!std::isfinite(number)) return {{"float", fmt::format("{}", static_cast<double>(number))}};
  Json plain = number_json(number, !is_float(node.signal.type));
  if (is_float(node.signal.type)) return plain;
  if (!node.signal.enumeration.empty()) return {{"enum", plain}, {"names", enum_json(node.signal)}};
  return node.signal.type == Type::kBool ? Json(number != 0) : plain;
}

/// Only ECUs and buses act between the start of a tick and its sample.
bool can_change_in_sample(const run::Session& session, const std::string& name) {
  const project::Target& target = session.target();
  const std::optional<SignalId> id = target.signals.find(name);
  if (!id || target.address_of(*id) || session.scope().rig().is_undirected[*id]) return true;
  const std::optional<std::uint32_t> writer = session.scope().source_of(*id);
  return writer && session.test().plan->plan.components[*writer].phase == Phase::kController;
}

/// Keeps some signals from one tick on.
class Columns final : public trace::TraceSink {
 public:
  Columns(std::vector<SignalId> ids, Tick first, Tick count) : ids_(std::move(ids)), first_(first) {
    values_.resize(ids_.size());
    for (std::vector<Value>& column : values_) column.reserve(static_cast<std::size_t>(count));
  }

  void add_marker(const Marker& /*marker*/) override {}
  void add_samples(const SampleBlock& samples) override {
    for (std::size_t index = 0; index < ids_.size(); ++index) {
      for (Tick tick = std::max(first_, samples.first); tick < samples.end(); ++tick)
        values_[index].push_back(samples.row(tick)[ids_[index]]);
    }
  }
  std::vector<std::vector<Value>> take() { return std::move(values_); }

 private:
  std::vector<SignalId> ids_;
  Tick first_;
  std::vector<std::vector<Value>> values_;
};

}  // namespace

Tick Server::sample_count() {
  const run::Session::Position here = session().position();
  return here.tick + (here.is_sampled ? 1 : 0);
}

void Server::get(const JsonNode& request, Reply& reply) {
  constexpr std::size_t kMostValues = 100'000;
  const std::string& name = request.at("name").nonempty_string();
  if (can_change_in_sample(session(), name)) take_sample();
  const run::Inspected found =
      run::inspect(session(), name, {.most_members = kMostValues, .most_values = kMostValues + 1});
  if (run::is_cut_short(found))
    throw InputError(fmt::format(R"("{}" has more than {} values; name a part of it)", name, kMostValues));
  if (found.shape == Shape::kOpaque)
    throw InputError(fmt::format(R"("{}" has the type {}, which cannot be read)", name, found.type));
  reply.json["value"] = value_json(found);
}

void Server::trace(const JsonNode& request, Reply& reply) {
  constexpr std::size_t kMostValues = std::size_t{1} << 28U;
  project::RigScope scope = session().scope();
  std::vector<SignalId> ids;
  Json& types = reply.json["types"] = Json::array();
  for (const JsonNode& name : request.items_at("names")) {
    ids.push_back(scope.resolve(run::full_name(session(), name.string()), {}));
    const Signal& signal = scope.signal(ids.back());
    types.push_back({{"type", type_name(signal.type)}, {"names", enum_json(signal)}});
  }
  take_sample();
  const Tick first = request.at("first").integer(0, kLongestTimeNs);
  const Tick count = std::max<Tick>(sample_count() - first, 0);
  if (count == 0 && first != 0) throw InputError("the start is after the last sample");
  if (static_cast<std::size_t>(count) > kMostValues / std::max<std::size_t>(ids.size(), 1)) {
    throw InputError(
        fmt::format("{} signals with {} samples need more than 2 GiB; name fewer signals, or "
                    "give a later start",
                    ids.size(), count));
  }
  Columns columns(std::move(ids), first, count);
  if (const std::optional<SignalId> differing = session().replay(scope, columns))
    reply.json["differs"] = scope.signal(*differing).name;
  reply.json["samples"] = count;
  reply.columns = columns.take();
}

}  // namespace sils::python
