#include "vecu/flow/program.hpp"

#include <map>
#include <unordered_map>

#include "bus/os/files.hpp"
#include "vecu/debug/elf_file.hpp"
#include "vecu/flow/post_dominators.hpp"
#include "vecu/observe/probes.hpp"
#include "vecu/observe/unit_reader.hpp"

namespace sils::flow {
namespace {

std::uint32_t count_of(const auto& list) { return static_cast<std::uint32_t>(list.size()); }

class ProgramReader {
 public:
  ProgramReader(Program& program, std::filesystem::path folder)
      : program_(&program), folder_(std::move(folder)) {}

  void add_unit(const build::ObservedUnit& observed) {
    observe::Unit unit = observe::read_unit(os::read_file(observed.assembly), program_->word_size == 4);
    std::vector<std::uint32_t> symbols{0};
    for (std::uint32_t symbol = 1; symbol < unit.symbols.size(); ++symbol) {
      symbols.push_back(find_symbol(observe::linked_name(unit, observed.number, symbol)));
      program_->symbols[symbols.back()].name = unit.symbols[symbol].name;
    }
    std::vector<std::uint32_t> files;
    files.reserve(unit.files.size());
    for (const std::string& file : unit.files) files.push_back(find_file(file));
    const std::uint32_t start = count_of(program_->instructions) - 1;
    for (Instruction& instruction : std::span(unit.instructions).subspan(1)) {
      instruction.source.symbol = symbols[instruction.source.symbol];
      instruction.target.symbol = symbols[instruction.target.symbol];
      instruction.destination += instruction.destination != 0 ? start : 0;
      instruction.function += count_of(program_->functions);
      instruction.file = instruction.file < files.size() ? files[instruction.file] : find_file("?");
      program_->block_starts.push_back(instruction.starts_block ? count_of(program_->instructions)
                                                                : program_->block_starts.back());
      program_->instructions.push_back(instruction);
    }
    for (const observe::Function& function : unit.functions) {
      // The ECU's own definition takes the place of a pack's weak one.
      std::optional<std::uint32_t>& defined = program_->symbols[symbols[function.symbol]].function;
      if (!defined) defined = count_of(program_->functions);
      program_->functions.push_back(
          {{symbols[function.symbol], start + function.first, start + function.end}, observed.is_hidden});
    }
    program_->units.resize(std::max<std::size_t>(program_->units.size(), observed.number + 1));
    program_->units[observed.number] = {start, count_of(program_->instructions)};
  }

  void add_addresses(const debug::ElfFile& library, bool is_glue) {
    for (const debug::ElfFile::Symbol& defined : library.defined_symbols()) {
      const auto found = symbols_.find(std::string(defined.name));
      if (found == symbols_.end() || program_->symbols[found->second].offset) continue;
      program_->symbols[found->second].offset = static_cast<std::uint32_t>(defined.address);
      program_->symbols[found->second].is_in_glue = is_glue;
    }
  }

  void add_stub(const std::string& name, const runtime::Stub& stub) {
    Program::Symbol& symbol = program_->symbols[find_symbol(name)];
    for (const runtime::StubVariant& variant : stub.variants) {
      if (variant.counter) symbol.signals.push_back(variant.counter->signal);
      if (variant.transmits_on) symbol.buses.push_back(*variant.transmits_on);
      for (const runtime::Transfer& transfer : variant.transfers) {
        if (transfer.kind == runtime::Transfer::Kind::kToSignal)
          symbol.signals.push_back(transfer.link.signal);
      }
    }
  }

  void add_registers(const std::vector<runtime::RegisterPlan>& registers) {
    for (const runtime::RegisterPlan& entry : registers) {
      for (const Program::Symbol& symbol : program_->symbols) {
        if (symbol.function && !symbol.is_in_glue && entry.on_write && symbol.offset == entry.on_write)
          program_->register_functions[static_cast<std::uint32_t>(entry.range.address)] = *symbol.function;
      }
    }
  }

 private:
  std::uint32_t find_symbol(const std::string& name) {
    const auto [entry, is_new] = symbols_.try_emplace(name, count_of(program_->symbols));
    if (is_new) program_->symbols.push_back({name});
    return entry->second;
  }

  std::uint32_t find_file(const std::string& name) {
    const auto [entry, is_new] =
        files_.try_emplace((folder_ / name).lexically_normal(), count_of(program_->files));
    if (is_new) program_->files.push_back(entry->first);
    return entry->second;
  }

  Program* program_;
  std::filesystem::path folder_;
  std::unordered_map<std::string, std::uint32_t> symbols_;
  std::map<std::filesystem::path, std::uint32_t> files_;
};

}  // namespace

Program::Program(const spec::EcuSpec& code, const bind::BoundEcu& ecu) {
  const debug::ElfFile library(ecu.build().library);
  word_size = static_cast<std::uint8_t>(library.pointer_bytes());
  ProgramReader reader(*this, code.recipe.folder);
  for (const build::ObservedUnit& unit : ecu.build().observed_units) reader.add_unit(unit);
  reader.add_addresses(library, false);
  if (const auto& glue = ecu.plan().image.glue) reader.add_addresses(debug::ElfFile(glue->path), true);
  for (std::size_t stub = 0; stub < code.stubs.size(); ++stub)
    reader.add_stub(code.stubs[stub].name.text, ecu.plan().stubs.at(stub));
  if (const auto& firmware = ecu.plan().firmware) reader.add_registers(firmware->registers);
  joins.resize(instructions.size());
  for (const Function& function : functions) find_joins(instructions, function, joins);
}

std::uint32_t Program::position_of(std::uint32_t subject) const {
  const std::uint32_t unit = subject >> observe::kPositionBits;
  const std::uint32_t own = subject & ((1U << observe::kPositionBits) - 1);
  if (unit >= units.size() || own == 0 || units[unit].first + own >= units[unit].second) return 0;
  return units[unit].first + own;
}

}  // namespace sils::flow
