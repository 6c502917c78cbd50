#include "vecu/init/proposal.hpp"

#include <algorithm>
#include <cctype>

#include <fmt/format.h>

#include "vecu/build/support_packs.hpp"

namespace sils::init {
namespace {

constexpr std::uint64_t kLongestArray = 16;

void collect_leaves(const debug::CType& type, const std::string& path, std::vector<Leaf>& leaves) {
  if (type.scalar()) leaves.push_back({path, type});
  for (const debug::CMember& member : type.members()) {
    if (!is_internal_member(member.name))
      collect_leaves(member.type, fmt::format("{}.{}", path, member.name), leaves);
  }
  const std::uint64_t length = type.kind() == debug::CType::Kind::kArray ? type.length().value_or(0) : 0;
  for (std::uint64_t index = 0; index < length && length <= kLongestArray; ++index) {
    collect_leaves(type.element(), fmt::format("{}[{}]", path, index), leaves);
  }
}

/// Converts ".a.b[2]" to a_b_2.
std::string signal_name_for(std::string_view path) {
  std::string name;
  for (const char letter : path) {
    if (std::isalnum(static_cast<unsigned char>(letter)) != 0) {
      name += letter;
    } else if (letter != ']' && !name.empty() && (letter == '_' || name.back() != '_')) {
      name += '_';
    }
  }
  return name.empty() ? "value" : name;
}

void bind_leaf(const std::string& object, const Leaf& leaf, Side side, Proposal& proposal) {
  const std::string path = object + leaf.path;
  if (side == Side::kInput && leaf.type.is_const()) return;
  const bool has_own_name =
      leaf.path.starts_with('.') && !proposal.signal_names.contains(signal_name_for(leaf.path));
  const std::string signal = proposal.add_signal(has_own_name ? leaf.path : path, leaf.type, side);
  (side == Side::kInput ? proposal.inputs : proposal.outputs).emplace_back(signal, path);
}

bool is_bound(const std::string& object, const Proposal& proposal) {
  const auto is_in_object = [&](const auto& binding) {
    return binding.second.substr(0, binding.second.find_first_of(".[")) == object;
  };
  const auto is_pointed_at = [&](const auto& pointer) { return pointer.second == "&" + object; };
  return std::ranges::any_of(proposal.inputs, is_in_object) ||
         std::ranges::any_of(proposal.outputs, is_in_object) ||
         std::ranges::any_of(proposal.pointers, is_pointed_at);
}

/// The variables of a kernel, a pack or the HAL are no inputs or outputs of the application.
bool is_of_platform(const debug::Definition& variable, const CodeAnalysis& analysis) {
  if (analysis.recipe.packs.empty()) return false;
  const std::string type = debug::CType::of(variable.die).spelling();
  const std::filesystem::path file = analysis.recipe.folder / variable.unit;
  return variable.name == "os" || variable.name == "hal" || variable.name.starts_with("uwTick") ||
         file.filename().native().starts_with("system_") || variable.name == "SystemCoreClock" ||
         type.ends_with("TypeDef") || type.starts_with("Static") || type.starts_with("osStatic") ||
         std::filesystem::exists(file.parent_path() / "include" / "FreeRTOS.h");
}

/// This is the fallback without a naming convention: a written variable is an output, and a variable that is
/// only read is an input.
bool bind_by_use(const debug::Definition& variable, const CodeAnalysis& analysis,
                 const std::set<Side>& wanted, Proposal& proposal) {
  bool any_bound = false;
  const std::string name(variable.name);
  for (const Leaf& leaf : leaves_of(debug::CType::of(variable.die))) {
    const Side side = is_written(name + leaf.path, analysis.text) || is_written(name, analysis.text)
                          ? Side::kOutput
                          : Side::kInput;
    if (!wanted.contains(side) || (side == Side::kInput && is_preset(name, analysis.text))) continue;
    bind_leaf(variable.qualified_name(), leaf, side, proposal);
    any_bound = true;
  }
  return any_bound;
}

/// This is for code that provides its results only through functions that read its static variables.
void bind_static_state(const CodeAnalysis& analysis, Proposal& proposal) {
  std::vector<std::string> names;
  for (const debug::Definition& variable : analysis.debug->index().variables) {
    const debug::CType type = debug::CType::of(variable.die);
    if (variable.is_external || variable.is_in_function || variable.addresses.empty() || type.is_const() ||
        is_of_platform(variable, analysis))
      continue;
    names.push_back(variable.qualified_name());
    for (const Leaf& leaf : leaves_of(type)) {
      const std::string name =
          leaf.path.starts_with('.') ? leaf.path : std::string(variable.name) + leaf.path;
      proposal.outputs.emplace_back(proposal.add_signal(name, leaf.type, Side::kOutput),
                                    names.back() + leaf.path);
    }
  }
  if (names.empty()) return;
  proposal.open_questions.push_back(
      "no global variable looks like an output, so these static variables are used as outputs: " +
      short_list(names));
}

}  // namespace

std::string Proposal::add_signal(const std::string& wanted_name, const debug::CType& type, Side side) {
  return add_signal(
      {.name = wanted_name, .type = type.scalar().value_or(Type::kF64), .enumeration = type.enumerators()},
      side);
}

std::string Proposal::add_signal(Signal signal, Side side) {
  const std::string wanted_name = signal.name = signal_name_for(signal.name);
  for (int number = 2; !signal_names.insert(signal.name).second; ++number)
    signal.name = fmt::format("{}_{}", wanted_name, number);
  ports.push_back({signal, side});
  return signal.name;
}

std::size_t Proposal::count(Side side) const {
  return static_cast<std::size_t>(std::ranges::count(ports, side, &Port::side));
}

std::vector<Leaf> leaves_of(const debug::CType& type) {
  std::vector<Leaf> leaves;
  collect_leaves(type, "", leaves);
  return leaves;
}

std::vector<const debug::Definition*> defined_globals(const std::vector<debug::Definition>& all) {
  std::vector<const debug::Definition*> globals;
  std::set<std::string_view> seen;
  for (const debug::Definition& definition : all) {
    if (definition.is_external && !definition.is_in_function && !definition.addresses.empty() &&
        seen.insert(definition.symbol()).second) {
      globals.push_back(&definition);
    }
  }
  // The debug info lists functions last to first.
  std::ranges::stable_sort(globals, {},
                           [](const debug::Definition* definition) { return definition->addresses.front(); });
  return globals;
}

void propose_bindings(const std::string& object, const debug::CType& type, Side side, Proposal& proposal) {
  for (const Leaf& leaf : leaves_of(type)) bind_leaf(object, leaf, side, proposal);
}

void propose_globals(const CodeAnalysis& analysis, Proposal& proposal) {
  std::vector<const debug::Definition*> others;
  for (const debug::Definition* variable : defined_globals(analysis.debug->index().variables)) {
    const debug::CType type = debug::CType::of(variable->die);
    if (type.is_const() || leaves_of(type).empty() || is_bound(variable->qualified_name(), proposal) ||
        is_of_platform(*variable, analysis))
      continue;
    // _U and _Y follow Embedded Coder's convention only on a struct. TargetLink appends a block's name, and U
    // is a common name for an output.
    const bool has_block_name = type.kind() != debug::CType::Kind::kRecord &&
                                (variable->name.ends_with("_U") || variable->name.ends_with("_Y"));
    const std::optional<Side> side = side_of(variable->name, type.spelling());
    if (side && !has_block_name && (side == Side::kOutput || !analysis.recipe.has_pack(build::kStm32Hal))) {
      propose_bindings(variable->qualified_name(), type, *side, proposal);
    } else if (!variable->name.starts_with("rt")) {
      others.push_back(variable);
    }
  }
  std::set<Side> wanted;
  for (const Side side : {Side::kInput, Side::kOutput}) {
    if (proposal.count(side) == 0) wanted.insert(side);
  }
  // The inputs of such firmware are its pins, and a binding would overwrite a variable of its own.
  if (analysis.recipe.has_pack(build::kStm32Hal)) wanted.erase(Side::kInput);
  std::vector<std::string> guessed;
  std::vector<std::string> unbound;
  for (const debug::Definition* variable : others) {
    const bool is_bound_now = !wanted.empty() && bind_by_use(*variable, analysis, wanted, proposal);
    (is_bound_now ? guessed : unbound).push_back(variable->qualified_name());
  }
  if (proposal.count(Side::kOutput) == 0) bind_static_state(analysis, proposal);
  if (proposal.count(Side::kOutput) == 0 && build::has_scheduler(analysis.recipe)) {
    const debug::CType view = debug::CType::of(analysis.debug->variable("sils_tasks.c::os", {}, {}).die);
    proposal.outputs.emplace_back(
        proposal.add_signal("running_task", view.members().front().type, Side::kOutput), "os.running");
  }
  if (!guessed.empty()) {
    proposal.open_questions.push_back(
        "variables that the code writes are treated as outputs, and variables that it only reads as "
        "inputs: " +
        short_list(guessed));
  }
  if (!unbound.empty()) {
    proposal.open_questions.push_back(
        "these globals are not bound; a test case can refer to them as ecu.NAME: " + short_list(unbound));
  }
}

std::string short_list(const std::vector<std::string>& names) {
  constexpr std::size_t kMostNames = 8;
  const std::size_t shown = std::min(names.size(), kMostNames);
  return fmt::format("{}{}", fmt::join(std::span(names).first(shown), ", "),
                     shown < names.size() ? fmt::format(" and {} more", names.size() - shown) : "");
}

}  // namespace sils::init
