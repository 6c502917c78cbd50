#include "harness/run/why/code_names.hpp"

#include <bit>
#include <set>

#include <fmt/format.h>

#include "bus/base/text.hpp"
#include "vecu/bind/c_path.hpp"
#include "vecu/build/source_encoding.hpp"

namespace sils::run {
namespace {

using flow::Node;
using flow::NodeId;

NamedValue value_of_type(std::string name, const debug::CType& type, std::uint64_t bits,
                         std::uint64_t bit_count) {
  bits &= flow::shifted(flow::kAllBits, static_cast<int>(std::min<std::uint64_t>(bit_count, 64)) - 64);
  const std::optional<Type> scalar = type.scalar();
  // An address is not the same in the next run.
  if (type.kind() == debug::CType::Kind::kPointer) {
    return {std::move(name), bits == 0 ? std::optional<Number>(0) : std::nullopt, true,
            bits == 0 ? "NULL" : ""};
  }
  if (!scalar) return {std::move(name)};
  if (scalar == Type::kF32) bits = from_double(std::bit_cast<float>(static_cast<std::uint32_t>(bits)));
  if (is_signed(*scalar)) {
    const std::uint64_t sign = flow::shifted(1, static_cast<int>(bit_count) - 1);
    bits = (bits ^ sign) - sign;
  }
  const Number number = to_number(bits, *scalar);
  return {std::move(name), number, !is_float(*scalar),
          Signal{.type = *scalar, .enumeration = type.enumerators()}.describe(number)};
}

/// Returns true if the line has the name as a whole word.
bool mentions_word(std::string_view line, std::string_view name) {
  for (std::size_t at = 0; (at = line.find(name, at)) != std::string_view::npos; ++at) {
    const std::size_t end = at + name.size();
    if (end == line.size() || (std::isalnum(static_cast<unsigned char>(line[end])) == 0 && line[end] != '_'))
      return true;
  }
  return false;
}

}  // namespace

CodeNames::CodeNames(const ObservedRun& run) : run_(&run) {
  for (const ObservedRun::Component& component : run.components()) {
    variables_.push_back(component.ecu != nullptr
                             ? std::make_unique<debug::VariableMap>(component.ecu->scope().debug->index())
                             : nullptr);
  }
}

const debug::Definition* CodeNames::definition_of(std::uint32_t component, std::uint32_t function) const {
  const flow::Program& program = *run_->components()[component].program;
  const flow::Program::Function& own = program.functions.at(function);
  const std::optional<std::uint32_t> offset = program.symbols[own.symbol].offset;
  return offset && !own.is_hidden ? variables_[component]->function_at(*offset) : nullptr;
}

std::optional<debug::VariablePart> CodeNames::find_part(NodeId node, debug::VariableMap::Bits bits,
                                                        NodeId at) {
  constexpr std::int32_t kLargestFrame = 1 << 23;
  const flow::Graph& graph = run_->graph();
  const std::uint32_t component = graph.step_of(node).component;
  const std::uint32_t address = graph.nodes[node].address;
  const auto [library, glue] = std::prev(graph.ecus[component].library_and_glue.upper_bound(node))->second;
  if (auto part = variables_[component]->at(address - library, bits)) return part;
  for (const auto& [name, object] : run_->components()[component].ecu->scope().instances) {
    const bool is_in_glue = object.location.base == runtime::Location::Base::kGlue;
    const std::uint32_t into =
        address - (is_in_glue ? glue : 0) - static_cast<std::uint32_t>(object.location.offset);
    if (auto part = debug::part_of(name, object.type, {(std::uint64_t{8} * into) + bits.first, bits.count})) {
      part->first_bit -= std::int64_t{8} * into;
      return part;
    }
  }
  for (NodeId call = graph.call_around(at); call != 0; call = graph.call_around(call)) {
    const Node& own = graph.nodes[call];
    const auto offset = static_cast<std::int32_t>(address - own.address);
    if (own.address == 0 || offset > kLargestFrame || offset < -kLargestFrame) continue;
    const debug::Definition* function = definition_of(component, static_cast<std::uint32_t>(own.value));
    if (function == nullptr) continue;
    if (auto part = variables_[component]->in_frame(function->addresses.back(), offset, bits)) return part;
  }
  return std::nullopt;
}

/// 32-bit code, and a copy of a block, may access a number in two parts.
std::optional<std::uint64_t> CodeNames::bits_in_memory(NodeId node, const debug::VariablePart& part) const {
  constexpr NodeId kReach = 12;
  const std::vector<Node>& nodes = run_->graph().nodes;
  if (part.bit_count > 64) return std::nullopt;
  flow::Bits missing = flow::shifted(flow::kAllBits, static_cast<int>(part.bit_count) - 64);
  std::uint64_t value = 0;
  for (NodeId distance = 0; distance < kReach && missing != 0; ++distance) {
    for (const NodeId other : {node - distance, node + distance}) {
      if (other >= nodes.size() || nodes[other].kind != nodes[node].kind) continue;
      const std::int64_t bytes = static_cast<std::int32_t>(nodes[other].address - nodes[node].address);
      const auto shift = static_cast<int>(std::clamp<std::int64_t>((8 * bytes) - part.first_bit, -64, 64));
      const flow::Bits found = flow::shifted(observe::mask_of(nodes[other].size), shift) & missing;
      value |= flow::shifted(nodes[other].value, shift) & found;
      missing &= ~found;
    }
  }
  return missing == 0 ? std::optional(value) : std::nullopt;
}

CodeNames::Place CodeNames::place_of(NodeId node, flow::Bits bits, NodeId at) {
  const Node& own = run_->graph().nodes[node];
  // A bitfield is accessed in whole bytes, so only the bits in question say which one it is.
  const flow::Bits whole = observe::mask_of(own.size);
  Place place{.part = (bits & whole) == whole || own.size > 1
                          ? find_part(node, {0, std::uint64_t{8} * own.size}, at)
                          : std::nullopt};
  if (!place.part || !place.part->type.scalar())
    place.part = find_part(node, {static_cast<std::uint64_t>(std::countr_zero(bits)), 1}, at);
  if (place.part) {
    const debug::VariablePart& part = *place.part;
    const std::optional<std::uint64_t> value = bits_in_memory(node, part);
    place.value = value ? value_of_type(part.path, part.type, *value, part.bit_count) : NamedValue{part.path};
    const auto end = static_cast<int>(
        std::min<std::int64_t>(part.first_bit + static_cast<std::int64_t>(part.bit_count), 64));
    place.bits = flow::shifted(flow::kAllBits, end - 64);
    return place;
  }
  const auto has_address = [&](const runtime::RegisterRange& range) {
    return range.overlaps({own.address, 1});
  };
  const bind::BoundEcu& ecu = *run_->components()[run_->graph().step_of(node).component].ecu;
  if (std::ranges::any_of(ecu.plan().image.registers, has_address))
    place.value = {fmt::format("0x{:08X}", own.address), own.value, true, fmt::format("0x{:X}", own.value)};
  return place;
}

bool CodeNames::has_initial_value(NodeId node, const Place& place) const {
  const flow::Graph& graph = run_->graph();
  const std::uint32_t component = graph.step_of(node).component;
  const Node& own = graph.nodes[node];
  const std::uint32_t library =
      std::prev(graph.ecus[component].library_and_glue.upper_bound(node))->second.first;
  const std::string_view bytes = debug::bytes_from(
      run_->components()[component].ecu->scope().debug->elf().loaded_sections(), own.address - library);
  std::uint64_t initial = 0;
  bytes.copy(reinterpret_cast<char*>(&initial), own.size);
  return place.part && !bytes.empty() && ((initial ^ own.value) & place.bits) == 0;
}

NamedValue CodeNames::result_of(NodeId result) {
  const Node& own = run_->graph().nodes[result];
  const flow::Program& program = run_->program_of(result);
  const flow::Instruction& instruction = program.instructions[own.instruction];
  if (own.shift != 0) return {program.symbols[instruction.source.symbol].name + "()"};
  const debug::Definition* function =
      definition_of(run_->graph().step_of(result).component, instruction.function);
  if (function == nullptr) return {};
  const std::string name = fmt::format("{}()", function->name);
  const debug::CType type = debug::CType::of(function->die);
  const bool is_known = own.bytes != 0 && type.size() != 0 && type.size() <= program.word_size;
  return is_known ? value_of_type(name, type, own.value, 8 * type.size()) : NamedValue{name};
}

std::vector<NamedValue> CodeNames::operands_of(NodeId node) {
  constexpr std::size_t kMostOperands = 4;
  const flow::Graph& graph = run_->graph();
  std::vector<NamedValue> operands;
  std::set<NodeId> seen;
  const std::function<void(flow::Graph::Edge, NodeId, flow::Bits)> visit = [&](flow::Graph::Edge edge,
                                                                               NodeId id, flow::Bits bits) {
    const Node& own = graph.nodes[id];
    if (edge != flow::Graph::Edge::kValue || operands.size() == kMostOperands || !seen.insert(id).second)
      return;
    if (own.kind != Node::Kind::kLoad && own.kind != Node::Kind::kResult) {
      graph.for_each_source(id, bits, visit);
      return;
    }
    if (own.kind == Node::Kind::kLoad) bits &= flow::bits_of_bytes(own.bytes);
    if (bits == 0) return;
    NamedValue value = own.kind == Node::Kind::kLoad ? place_of(id, bits, node).value : result_of(id);
    if (value.number && std::ranges::count(operands, value.name, &NamedValue::name) == 0)
      operands.push_back(std::move(value));
  };
  graph.for_each_source(node, flow::kAllBits, visit);
  return operands;
}

const std::vector<std::string>& CodeNames::lines_of(std::uint32_t component,
                                                    const std::filesystem::path& file) {
  const auto [entry, is_new] = sources_.try_emplace(file);
  if (is_new) {
    entry->second =
        build::read_source_lines(file, run_->components()[component].spec->c_code()->recipe.encoding);
  }
  return entry->second;
}

SourceLine CodeNames::line_of(std::uint32_t component, std::uint32_t instruction) {
  const flow::Program& program = *run_->components()[component].program;
  if (!program.is_shown(instruction)) return {};
  const flow::Instruction& own = program.instructions[instruction];
  const debug::Definition* function = definition_of(component, own.function);
  SourceLine line{program.files[own.file], own.line, function != nullptr ? std::string(function->name) : ""};
  const std::vector<std::string>& lines = lines_of(component, line.file);
  if (own.line - 1 < lines.size()) line.code = trim(lines[own.line - 1]);
  return line;
}

SourceLine CodeNames::declaration_of(std::uint32_t component, const debug::VariablePart& part) {
  if (part.origin.line == 0) return {};
  SourceLine line{std::filesystem::absolute(part.origin.file).lexically_normal(),
                  static_cast<std::uint32_t>(part.origin.line)};
  const std::vector<std::string>& lines = lines_of(component, line.file);
  // The debug info has no line for a member, but an initialiser may name it.
  std::size_t found = line.number - 1;
  for (std::size_t dot = 0; (dot = part.path.find('.', dot + 1)) != std::string::npos;) {
    const std::string member = part.path.substr(dot, part.path.find_first_of(".[", dot + 1) - dot);
    std::size_t index = found;
    while (index < lines.size() && !mentions_word(lines[index], member) && !trim(lines[index]).ends_with(';'))
      ++index;
    if (index < lines.size() && mentions_word(lines[index], member)) found = index;
  }
  line.number = static_cast<std::uint32_t>(found + 1);
  if (found < lines.size()) line.code = trim(lines[found]);
  return line;
}

}  // namespace sils::run
