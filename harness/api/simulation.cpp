#include "sils/simulation.hpp"

#include "harness/engine/kernel/kernel.hpp"
#include "harness/project/target/rig_scope.hpp"

namespace sils {

struct Simulation::State {
  State(const std::filesystem::path& target, const std::string& rig)
      : workspace(project::read_target_without_requirements(target)),
        scope(workspace, workspace.target().rig(rig, {})),
        kernel(plan_for_this_process()) {}

  const engine::Plan& plan_for_this_process() {
    if (scope.rig().data_model == build::DataModel::kIlp32)
      throw InputError("32-bit code cannot run inside a 64-bit process; use sils run");
    return workspace.plan(scope.rig()).plan;
  }

  [[nodiscard]] SignalId known(Id id) const {
    if (static_cast<SignalId>(id) >= scope.size()) throw InputError("that Id is not from this simulation");
    return static_cast<SignalId>(id);
  }

  [[nodiscard]] SignalId writable(Id id, project::RigScope::Write write) const {
    if (const auto refusal = scope.refuse_write(known(id), write)) throw InputError(*refusal);
    return known(id);
  }

  [[nodiscard]] Value checked(SignalId id, Number number, bool keep_range) const {
    const Signal& signal = scope.signal(id);
    const std::optional<Value> value = to_value(number, signal.type);
    if (value && !keep_range) return *value;
    if (const auto refusal = refuse_value(number, signal)) throw InputError(*refusal);
    return value.value_or(0);
  }

  void take_over_setup() { kernel.set_up(scope.setup()); }

  project::Workspace workspace;
  project::RigScope scope;
  engine::Kernel kernel;
};

Simulation::Simulation(const std::filesystem::path& target, const std::string& rig,
                       const std::string& parameters)
    : state_(std::make_unique<State>(target, rig)) {
  state_->scope.apply_parameters(*parse_json(parameters, "parameters"));
  state_->take_over_setup();
  state_->kernel.start();
}

Simulation::Simulation(Simulation&& other) noexcept = default;
Simulation& Simulation::operator=(Simulation&& other) noexcept = default;
Simulation::~Simulation() = default;

Simulation::Id Simulation::find(const std::string& name) {
  const SignalId id = state_->scope.resolve(name, {});
  if (id >= state_->kernel.width()) state_->take_over_setup();
  return Id{id};
}

void Simulation::set(Id id, long double value) {
  const SignalId signal = state_->writable(id, project::RigScope::Write::kSet);
  state_->kernel.set(signal, state_->checked(signal, value, true));
}

void Simulation::force(Id id, long double value) {
  const SignalId signal = state_->writable(id, project::RigScope::Write::kForce);
  state_->kernel.force(signal, state_->checked(signal, value, !state_->scope.is_signal(signal)));
}

void Simulation::release(Id id) {
  state_->kernel.release(state_->writable(id, project::RigScope::Write::kForce));
}

double Simulation::get(Id id) const { return static_cast<double>(get_exact(id)); }

long double Simulation::get_exact(Id id) const {
  const SignalId signal = state_->known(id);
  return to_number(state_->kernel.read(signal), state_->scope.signal(signal).type);
}

void Simulation::step(std::int64_t ticks) {
  if (ticks < 0) throw InputError("a simulation cannot step back");
  engine::Kernel& kernel = state_->kernel;
  for (; ticks > 0; --ticks) kernel.advance(kernel.sample());
}

std::int64_t Simulation::tick() const { return state_->kernel.now(); }

double Simulation::time() const { return state_->workspace.target().time.seconds(tick()); }

}  // namespace sils
