#include "harness/run/trial/stand_in_rig.hpp"

#include <map>

#include "harness/project/target/bus_wiring.hpp"

namespace sils::run {
namespace {

class StandIn final : public Component {
 public:
  StandIn(const project::ComponentSpec& spec, const project::Target& target)
      : Component(spec.name), spec_(&spec), target_(&target) {
    if (spec.may_be_idle) set_activity(Activity::kNotStarted);
  }

  void start(SignalTable& /*bus*/) override {}

  void step(Tick tick, const Value* inputs) override {
    const std::optional<SignalId> power = spec_->power;
    if (power && to_number(inputs[*power], target_->signals[*power].type) == 0) {
      if (activity() == Activity::kRunning) set_activity(Activity::kStopped);
    } else if (has_init() || may_run(tick, tick + 1)) {
      set_activity(Activity::kRunning);
    }
  }

  [[nodiscard]] bool was_due(SignalId signal, Tick from, Tick until) const override {
    return spec_->power == signal ? from < until : may_run(from, until);
  }

  [[nodiscard]] Value read_variable(std::uint32_t index) const override {
    const auto found = variables_.find(index);
    return found != variables_.end() ? found->second : 0;
  }
  void write_variable(std::uint32_t index, Value value) override { variables_[index] = value; }
  void apply_setup(std::string_view /*setup*/) override {}

 private:
  [[nodiscard]] bool has_init() const { return spec_->c_code() != nullptr && !spec_->c_code()->init.empty(); }

  /// Only the code knows when firmware, an event or a frame makes it run, so these may run at any tick.
  [[nodiscard]] bool may_run(Tick from, Tick until) const {
    const spec::EcuSpec* code = spec_->c_code();
    if (code == nullptr || code->is_firmware() || !code->events.empty() || !code->can_ports.empty())
      return from < until;
    return std::ranges::any_of(
        code->tasks, [&](const spec::TaskSpec& task) { return task.rate.first_due_from(from) < until; });
  }

  const project::ComponentSpec* spec_;
  const project::Target* target_;
  std::map<std::uint32_t, Value> variables_;
};

class LoadedStandIn final : public kind::Loaded {
 public:
  LoadedStandIn(const project::ComponentSpec& spec, const project::Target& target)
      : spec_(&spec), target_(&target) {}

  [[nodiscard]] std::unique_ptr<Component> create(const kind::RunContext& /*run*/) override {
    return std::make_unique<StandIn>(*spec_, *target_);
  }
  void keep_copy() override {}
  void restore() override {}
  [[nodiscard]] std::size_t read_probe(std::span<char> /*buffer*/) const override { return 0; }
  void observe(std::span<std::byte> /*log*/, Tick /*last_tick*/) override {}

 private:
  const project::ComponentSpec* spec_;
  const project::Target* target_;
};

}  // namespace

StandInRig::StandInRig(const project::Target& target, const project::Rig& rig) {
  plan.plan.time = target.time;
  for (const Signal& signal : target.signals.all()) plan.plan.initial.push_back(signal.initial);
  for (const std::size_t index : rig.components) {
    const project::ComponentSpec& spec = target.components[index];
    plan.plan.components.push_back({spec.name, spec.kind_row, spec.own->phase(), spec.reads, {}});
    stand_ins.push_back(std::make_shared<LoadedStandIn>(spec, target));
  }
  // No code packs a frame, so the bus sends each message as its DBC file says.
  project::Rig at_signal_level = rig;
  for (std::vector<project::MessageWiring>& messages : at_signal_level.messages) {
    for (project::MessageWiring& message : messages) message.is_packed_by_owner = false;
  }
  plan.plan.network = project::plan_network(at_signal_level, target);
}

}  // namespace sils::run
