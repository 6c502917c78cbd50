#include "harness/engine/kernel/direct_links.hpp"

namespace sils::engine {

std::unique_ptr<DirectLinks> DirectLinks::join(std::span<Component* const> controllers,
                                               std::span<Component* const> plants, SignalId signal_count) {
  auto links = std::make_unique<DirectLinks>();
  links->controller_count_ = controllers.size();
  links->sources_.resize(signal_count);
  for (const std::span<Component* const>* phase : {&controllers, &plants}) {
    std::vector<bool> has_changed;
    for (Component* component : *phase) {
      DirectStep* step = component->direct_step();
      if (step == nullptr) return nullptr;
      Member& member = links->members_.emplace_back(Member{component, step, {}, step->direct_outputs()});
      if (phase == &controllers) has_changed.clear();
      has_changed.resize(signal_count);
      for (const DirectStep::Port& output : member.outputs) has_changed[output.signal] = true;
      for (const DirectStep::Port& input : step->direct_inputs()) {
        if (has_changed[input.signal]) return nullptr;
        member.inputs.push_back({nullptr, input.address, input.signal});
      }
    }
  }
  return links;
}

void DirectLinks::connect(const SignalTable& bus) {
  for (SignalId id = 0; id < sources_.size(); ++id)
    sources_[id] = reinterpret_cast<const std::byte*>(bus.values() + id);
  for (const Member& member : members_) {
    for (const DirectStep::Port& output : member.outputs) {
      if (!bus.is_forced(output.signal)) sources_[output.signal] = output.address;
    }
  }
  for (Member& member : members_) {
    for (Copy& input : member.inputs) input.from = sources_[input.signal];
  }
}

void DirectLinks::write_outputs() const {
  for (const Member& member : members_) member.step->write_outputs();
}

}  // namespace sils::engine
