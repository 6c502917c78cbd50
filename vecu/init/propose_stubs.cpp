#include <fmt/format.h>

#include "vecu/init/proposal.hpp"

namespace sils::init {
namespace {

using SignalBinding = Proposal::SignalBinding;

std::vector<SignalBinding> tie_leaves(const std::string& name, const debug::CType& type, Side side,
                                      Proposal& proposal) {
  std::vector<SignalBinding> ties;
  for (const Leaf& leaf : leaves_of(type)) {
    ties.push_back({proposal.add_signal(name + leaf.path, leaf.type, side),
                    leaf.path.substr(leaf.path.starts_with('.') ? 1 : 0)});
  }
  return ties;
}

/// Buffers and handles are not bound. Arguments that only select what to read are not bound either.
std::vector<SignalBinding> tie_argument(const std::string& name, const debug::CType& type, Side side,
                                        const CodeAnalysis& analysis, Proposal& proposal) {
  if (type.kind() != debug::CType::Kind::kPointer)
    return side == Side::kOutput ? tie_leaves(name, type, side, proposal) : std::vector<SignalBinding>();
  const debug::CType pointee = analysis.declarations->complete(type.target());
  if ((side == Side::kInput && pointee.is_const()) || pointee.spelling() == "char") return {};
  std::vector<SignalBinding> ties = tie_leaves(name, pointee, side, proposal);
  for (SignalBinding& tie : ties) tie.is_from_ecu = side == Side::kOutput && !pointee.is_const();
  return ties;
}

/// Returns false if the stub binds nothing.
bool fill_stub(const debug::CFunction& prototype, const CodeAnalysis& analysis, Proposal::StubEntry& stub,
               Proposal& proposal) {
  const std::size_t signals_before = proposal.ports.size();
  const Access access = access_of(stub.function);
  const std::size_t count = prototype.parameters.size();
  const std::optional<ProcessorAction> action =
      analysis.has_main ? processor_action_of(stub.function, count) : std::nullopt;
  if (action && (count == 0 || prototype.parameters.front().scalar())) {
    stub.action = *action;
    return true;
  }
  if (const auto unit = time_unit_of(stub.function);
      unit && prototype.result.scalar() && access.side != Side::kOutput) {
    stub.time_unit = *unit;
    proposal.open_questions.push_back(
        fmt::format("{} is assumed to return the time in {}", stub.function, *unit));
    return true;
  }
  const bool is_void = prototype.result.kind() == debug::CType::Kind::kVoid;
  const Side side = access.side.value_or(is_void ? Side::kOutput : Side::kInput);
  for (std::size_t index = 0; index < count && (access.side || (is_void && count == 1)); ++index) {
    const std::string name = count == 1 ? access.signal : fmt::format("{}_{}", access.signal, index + 1);
    stub.arguments.push_back(tie_argument(name, prototype.parameters[index], side, analysis, proposal));
  }
  // Where the data goes through an argument, the result is a status.
  if (side == Side::kInput && proposal.ports.size() == signals_before && (access.side || count == 0)) {
    stub.result = tie_leaves(access.signal, prototype.result, side, proposal);
    if (count != 0 && !stub.result.empty()) {
      proposal.open_questions.push_back(
          stub.function +
          " returns the same signal for all arguments; the stub can have one entry for each argument value");
    }
  }
  stub.returns_zero = stub.result.empty() && prototype.result.scalar();
  return proposal.ports.size() != signals_before;
}

void propose_import(const debug::Definition& variable, const CodeAnalysis& analysis, Proposal& proposal) {
  const std::string name(variable.name);
  const debug::CType type = analysis.declarations->complete(debug::CType::of(variable.die));
  proposal.instances.emplace_back(name, bind::instance_type_for(variable));
  if (type.is_const() || leaves_of(type).empty()) {
    proposal.open_questions.push_back(
        fmt::format("no source defines {}, so it is zero; is a source file with data missing?", name));
    return;
  }
  const Side by_use = is_written(name, analysis.text) ? Side::kOutput : Side::kInput;
  propose_bindings(name, type, side_of(name, type.spelling()).value_or(by_use), proposal);
}

}  // namespace

void propose_stubs(const CodeAnalysis& analysis, Proposal& proposal) {
  std::vector<std::string> idle;
  std::set<std::string> symbols = analysis.imports.missing;
  for (const char* of_the_pc : {"sleep", "usleep"}) {
    if (analysis.has_main && analysis.imports.all.contains(of_the_pc)) symbols.insert(of_the_pc);
  }
  for (const std::string& symbol : symbols) {
    const debug::Definition* declared = analysis.declarations->declaration(symbol);
    if (declared != nullptr && !declared->is_function()) {
      propose_import(*declared, analysis, proposal);
      continue;
    }
    // A stub that returns 0 would invent what an instruction computes. The build's error names the line.
    if (symbol.starts_with("asm_") && !processor_action_of(symbol, 0)) continue;
    Proposal::StubEntry stub{.function = bind::stub_name_for(symbol, *analysis.declarations)};
    if (declared == nullptr || !fill_stub(debug::prototype_of(*declared), analysis, stub, proposal))
      idle.push_back(stub.function);
    if (!stub.action.sleep_unit.empty()) {
      proposal.open_questions.push_back(
          fmt::format("{} is assumed to sleep for a time in {}", stub.function, stub.action.sleep_unit));
    }
    proposal.stubs.push_back(std::move(stub));
  }
  if (!idle.empty())
    proposal.open_questions.push_back("these stubs do nothing and return 0: " + short_list(idle));
}

}  // namespace sils::init
