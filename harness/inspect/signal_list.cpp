#include "harness/inspect/signal_list.hpp"

#include <algorithm>

#include "bus/output/log.hpp"
#include "harness/target/bus_wiring.hpp"

namespace sils {
namespace {

bool receives_frames(const ComponentSpec& component, const BusAddress& address) {
  const auto* ecu = std::get_if<EcuSpec>(&component.body);
  return ecu != nullptr && std::ranges::any_of(ecu->can_ports, [&](const CanPortSpec& port) {
           return port.bus == address.bus && port.hears(address.message);
         });
}

ListedSignal describe(Signal signal, const std::optional<BusAddress>& address, const Target& target) {
  const std::optional<SignalId> id = target.signals.find(signal.name);
  ListedSignal listed{std::move(signal), {}};
  for (const Rig& rig : target.rigs) {
    const BusRole role =
        address ? role_of(*address, rig, target) : BusRole{rig.writer[id.value_or(0)], false, ""};
    ListedSignal::Use& use = listed.uses.emplace_back(
        ListedSignal::Use{rig.name, {}, {}, id && rig.is_undirected[*id], !role.set_refusal.empty()});
    if (role.writer) use.writer = target.components[*role.writer].name;
    for (const std::size_t index : rig.components) {
      const ComponentSpec& component = target.components[index];
      const bool is_in_frames =
          address && address->kind == BusAddress::Kind::kSignal && receives_frames(component, *address);
      if (is_in_frames || (id && std::ranges::binary_search(component.reads, *id)))
        use.readers.push_back(component.name);
    }
  }
  return listed;
}

}  // namespace

SignalList list_signals(Workspace& workspace) {
  const Target& target = workspace.target();
  log_bus_warnings(target);
  for (const Rig& rig : target.rigs) {
    try {
      workspace.wire(rig);
    } catch (const InputError& error) {
      log_warning(error.what());
    }
  }
  SignalList list{target.name, {}};
  for (SignalId id = 0; id < target.declared_count(); ++id)
    list.signals.push_back(describe(target.signals[id], {}, target));
  for (const BusAddress& address : target.buses->addresses()) {
    list.signals.push_back(describe(target.buses->declaration(address), address, target));
  }
  return list;
}

}  // namespace sils
