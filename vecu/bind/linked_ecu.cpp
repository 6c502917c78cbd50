#include "vecu/bind/linked_ecu.hpp"

#include <algorithm>
#include <charconv>

#include <boost/algorithm/string/predicate.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <dwarf.h>
#include <fmt/format.h>

#include "vecu/bind/glue.hpp"
#include "vecu/bind/imports.hpp"
#include "vecu/build/support_packs.hpp"
#include "vecu/runtime/memory/loaded_library.hpp"

namespace sils::bind {
namespace {

namespace fs = std::filesystem;

/// Reads "Type" or "Type[8]".
debug::CType read_instance_type(const build::Located& spelling, const debug::DebugInfo& debug) {
  const std::string_view text = spelling.text;
  const std::size_t open = text.find('[');
  const debug::CType named = debug.type(std::string(text.substr(0, open)), spelling.origin);
  if (open == std::string_view::npos) return named;
  std::uint32_t length = 0;
  const auto parsed = std::from_chars(text.begin() + open + 1, text.end(), length);
  if (length == 0 || std::string_view(parsed.ptr, text.end()) != "]")
    spelling.origin.fail("an array is written as Type[8]");
  return named.array_of(length);
}

bool binds_any_value(const spec::StubSpec& stub) {
  return std::ranges::any_of(stub.variants, [](const spec::StubVariantSpec& variant) {
    return !variant.result.empty() ||
           std::ranges::any_of(variant.arguments,
                               [](const std::vector<spec::ValueSpec>& parts) { return !parts.empty(); });
  });
}

/// A stub returns 0 unless the target says otherwise, and a draft of the target has that 0 too.
bool gives_own_result(const spec::StubSpec& stub) {
  return std::ranges::any_of(stub.variants, [](const spec::StubVariantSpec& variant) {
    return std::ranges::any_of(variant.result, [](const spec::ValueSpec& value) {
      return value.kind != spec::ValueSpec::Kind::kNumber || value.number != 0;
    });
  });
}

class Linker {
 public:
  Linker(const spec::EcuSpec& spec, bool sanitize, fs::path products)
      : spec_(&spec),
        recipe_(with_sanitizer(spec.recipe, sanitize)),
        products_(std::move(products)),
        glue_(recipe_.profile.data_model == build::DataModel::kIlp32 ? 4 : 8) {}

  LinkedEcu link() {
    open_library();
    const auto calls = spec_->calls();
    const bool calls_main =
        spec_->firmware.main ||
        std::ranges::any_of(calls, [](const spec::CallSpec* call) { return call->function.text == "main"; });
    imports_ = find_imports(debug().elf(), result_.build, calls_main);
    refuse_undeclared_calls();
    const bool needs_prototypes = !imports_.missing.empty() || !spec_->stubs.empty();
    result_.declarations = needs_prototypes
                               ? find_declarations(recipe_, result_.build, result_.scope.debug, products_)
                               : result_.scope.debug;
    for (const spec::SymbolSpec& symbol : spec_->symbols) add_symbol(symbol);
    supply_mapped_variables();
    for (const spec::InstanceSpec& instance : spec_->instances) add_instance(instance);
    for (const spec::StubSpec& stub : spec_->stubs) add_stub(stub);
    add_unmodelled_stubs();
    supply_the_rest();
    for (const spec::CallSpec* call : calls) add_call(*call);
    if (!glue_.is_empty()) build_glue();
    name_mapped_variables();
    finish_image();
    if (recipe_.instrumentation) find_probe();
    if (recipe_.profile.is_observed) find_logs();
    add_warnings();
    for (const std::string& symbol : imports_.all) {
      if (!supplied_.contains(symbol)) result_.system_imports.insert(symbol);
    }
    return std::move(result_);
  }

 private:
  static build::BuildRecipe with_sanitizer(build::BuildRecipe recipe, bool sanitize) {
    recipe.profile.sanitize = sanitize;
    return recipe;
  }

  [[nodiscard]] const debug::DebugInfo& debug() const { return *result_.scope.debug; }

  [[nodiscard]] bool is_defined(std::string_view symbol) const {
    return std::ranges::count(debug().elf().defined_symbols(), symbol, &debug::ElfFile::Symbol::name) != 0;
  }

  [[nodiscard]] bool is_called(std::string_view symbol) const {
    return std::ranges::any_of(debug().elf().symbol_uses(), [&](const debug::ElfFile::SymbolUse& use) {
      return use.is_call && use.name == symbol;
    });
  }

  void open_library() {
    result_.build = build_or_find(*spec_, recipe_, products_);
    // AddressSanitizer cannot load a library that prefers its own symbols, so `finish_image` redirects those
    // symbols instead.
    result_.image.library = {result_.build.library, runtime::file_stamp(result_.build.library),
                             spec_->library && !recipe_.profile.sanitize};
    result_.scope.debug = std::make_shared<debug::DebugInfo>(result_.build.library);
    const bool is_narrow = debug().elf().pointer_bytes() == 4;
    if (is_narrow != (recipe_.profile.data_model == build::DataModel::kIlp32)) {
      spec_->origin.fail(fmt::format(R"({} is {}-bit code, so "data_model" must be "{}")",
                                     debug().elf().shown_name(), is_narrow ? 32 : 64,
                                     is_narrow ? "ilp32" : "lp64"));
    }
  }

  void refuse_undeclared_calls() const {
    std::vector<build::UndeclaredCall> calls = imports_.undeclared;
    std::erase_if(calls, [this](const build::UndeclaredCall& call) {
      return std::ranges::any_of(spec_->stubs, [&](const spec::StubSpec& stub) {
        return stub.name.text == call.function && (!call.uses_result || gives_own_result(stub));
      });
    });
    if (!calls.empty()) spec_->origin.fail(describe_undeclared(recipe_.name, calls));
  }

  void supply(const std::string& symbol, const std::string& added) {
    if (imports_.missing.erase(symbol) + imports_.missing_for_main.erase(symbol) != 0)
      glue_.export_as(added, symbol);
    supplied_.emplace(symbol, added);
  }

  /// The glue only satisfies the loader. A redirection then gives the address.
  void add_symbol(const spec::SymbolSpec& symbol) {
    const std::string imported = (spec_->library ? "" : "__wrap_") + symbol.name;
    if (!imports_.all.contains(imported)) return;
    supply(imported, glue_.add_instance(1));
    addresses_[imported] = symbol.address;
  }

  /// The code has given these variables addresses at which the target has memory.
  void supply_mapped_variables() {
    for (const auto& [symbol, variable] : result_.build.placed) {
      if (!variable.is_mapped || !imports_.all.contains(symbol)) continue;
      supply(symbol, glue_.add_instance(1));
      addresses_[symbol] = variable.address;
    }
  }

  void name_mapped_variables() {
    for (const auto& [symbol, variable] : result_.build.placed) {
      const debug::Definition* declared =
          variable.is_mapped ? result_.declarations->declaration(symbol) : nullptr;
      if (declared == nullptr) continue;
      result_.scope.instances[variable.name] = {
          {.base = runtime::Location::Base::kAbsolute, .offset = variable.address},
          result_.declarations->complete(debug::CType::of(declared->die))};
    }
  }

  void add_instance(const spec::InstanceSpec& instance) {
    constexpr std::uint64_t kLargestInstance = std::uint64_t{1} << 28U;
    const Origin& where = instance.type.origin;
    const debug::Definition* declared = result_.declarations->declaration(instance.name);
    const std::string symbol(declared != nullptr ? declared->symbol() : instance.name);
    const bool is_imported = imports_.all.contains(symbol);
    if (declared != nullptr && !is_imported && is_defined(symbol)) {
      where.fail(
          fmt::format("the ECU's code already defines \"{}\"; use that, or give the instance another name",
                      instance.name));
    }
    // If the code declares the variable, the declared type takes precedence, because the code uses that type.
    debug::CType type = declared != nullptr && is_imported
                            ? result_.declarations->complete(debug::CType::of(declared->die))
                            : debug::CType();
    if (type.size() == 0) type = read_instance_type(instance.type, *result_.declarations);
    if (type.size() > kLargestInstance) where.fail("an instance can have at most 256 MiB");
    instance_names_[instance.name] = glue_.add_instance(type.size());
    result_.scope.instances[instance.name] = {{.base = runtime::Location::Base::kGlue}, type};
    if (is_imported) supply(symbol, instance_names_[instance.name]);
  }

  void add_stub(const spec::StubSpec& stub) {
    const std::string& name = stub.name.text;
    const debug::Definition* declared = result_.declarations->declaration(name);
    const std::string symbol(declared != nullptr ? declared->symbol() : name);
    if (!imports_.all.contains(symbol)) reject_unused_stub(stub, symbol);
    if (declared != nullptr && !declared->is_function()) {
      stub.name.origin.fail(
          fmt::format(R"("{}" is a variable; list it under "instances" and bind it)", name));
    }
    // A variable that was given a stub would read as the stub's machine code.
    if (declared == nullptr && imports_.missing.contains(symbol) && !is_called(symbol)) {
      stub.name.origin.fail(fmt::format(
          R"("{}" may be a variable, and the debug info does not say; list it under "instances", or build with GCC)",
          name));
    }
    if (declared == nullptr && binds_any_value(stub)) {
      stub.name.origin.fail(fmt::format(
          "the debug info has no prototype of \"{}\"; build the library with GCC 11 or later", name));
    }
    result_.stub_prototypes.push_back(declared != nullptr ? debug::prototype_of(*declared)
                                                          : debug::CFunction());
    supply(symbol, glue_.add_stub(result_.stub_prototypes.size() - 1, result_.stub_prototypes.back(),
                                  stub.name.origin));
  }

  /// The signals of an unused stub would look like outputs of the ECU, but would never change.
  [[noreturn]] void reject_unused_stub(const spec::StubSpec& stub, const std::string& symbol) const {
    if (is_defined(symbol)) {
      stub.name.origin.fail(
          fmt::format("the ECU's code defines \"{}\", so it cannot be stubbed{}", stub.name.text,
                      stub.replaces || spec_->library ? "" : R"(; to stand in for it, add "replace": true)"));
    }
    stub.name.origin.fail(
        fmt::format("the ECU's code never calls \"{}\"{}", stub.name.text,
                    suggestion(stub.name.text, {imports_.missing.begin(), imports_.missing.end()})));
  }

  void add_unmodelled_stubs() {
    for (const std::string& name : take_unmodelled(recipe_, *result_.declarations, imports_.missing)) {
      const debug::Definition* declared = result_.declarations->declaration(name);
      const std::string added = glue_.add_stub(
          spec_->stubs.size() + result_.unmodelled_stubs.size(),
          declared != nullptr ? debug::prototype_of(*declared) : debug::CFunction(), spec_->origin);
      glue_.export_as(added, name);
      supply(name, added);
      result_.unmodelled_stubs.push_back(
          {name, {}, name == build::kCanTransmit ? std::string(build::kCanWithoutBus) : name});
    }
  }

  void supply_the_rest() {
    if (!imports_.missing.empty()) {
      spec_->origin.fail(describe_missing(recipe_.name, imports_.missing, *result_.declarations,
                                          result_.build.outline.assembly, recipe_.folder));
    }
    for (const std::string& symbol : std::set(imports_.missing_for_main)) supply(symbol, glue_.add_trap());
    if (imports_.all.contains("rand") && !supplied_.contains("rand")) {
      const auto [rand, srand] = glue_.add_random_numbers();
      supply("rand", rand);
      supply("srand", srand);
    }
  }

  void add_call(const spec::CallSpec& call) {
    const debug::CFunction function =
        debug().function(result_.build.symbol_of(call.function.text), call.function.origin);
    // An unused result may stay in its register, except in the x87 unit, whose stack would overflow.
    const bool is_simple = function.parameters.empty() && !call.result &&
                           (function.result.kind() == debug::CType::Kind::kVoid ||
                            !is_float(function.result.scalar().value_or(Type::kF64)));
    adapter_names_.push_back(is_simple ? "" : glue_.add_adapter(function, call.function.origin));
    result_.calls.push_back({function, {}});
  }

  void build_glue() {
    const fs::path library = glue_.build(recipe_, products_);
    result_.image.glue = {library, runtime::file_stamp(library), false};
    result_.image.host_link = glue_.offset_of_host_link();
    for (auto& [name, object] : result_.scope.instances)
      object.location.offset = glue_.offset_of(instance_names_.at(name));
    for (std::size_t index = 0; index < adapter_names_.size(); ++index) {
      if (!adapter_names_[index].empty())
        result_.calls[index].adapter = glue_.offset_of(adapter_names_[index]);
    }
  }

  void finish_image() {
    runtime::EcuImage& image = result_.image;
    image.registers = spec_->registers;
    image.chip_memory = spec_->chip_memory;
    for (const debug::ElfFile::Section& section : debug().elf().loaded_sections()) {
      if (section.name == "sils_nvm")
        image.nvm.push_back({{.offset = section.address}, static_cast<std::uint32_t>(section.size)});
    }
    for (const debug::ElfFile::Section& section : debug().elf().loaded_sections()) {
      if (section.name == "sils_constructors") image.constructors = {section.address, section.size};
    }
    image.reset_by_reloading = has_state_beyond_its_data(debug().elf(), imports_);
    for (const debug::ElfFile::SymbolUse& use : debug().elf().symbol_uses()) {
      if (const auto address = addresses_.find(use.name); address != addresses_.end()) {
        image.redirections.push_back(
            {use.word, runtime::Location::Base::kAbsolute, address->second + use.addend});
      } else if (const auto added = supplied_.find(use.name); added != supplied_.end()) {
        image.redirections.push_back(
            {use.word, runtime::Location::Base::kGlue, glue_.offset_of(added->second) + use.addend});
      } else if (use.own_address && spec_->library && recipe_.profile.sanitize) {
        image.redirections.push_back(
            {use.word, runtime::Location::Base::kLibrary, *use.own_address + use.addend});
      }
    }
  }

  void find_probe() {
    runtime::Probe& probe = result_.image.probe.emplace();
    for (const debug::ElfFile::Symbol& symbol : debug().elf().defined_symbols()) {
      if (symbol.name == "sils_probe_read") probe.read = symbol.address;
      if (symbol.name == "sils_probe_select") probe.select = symbol.address;
    }
    if (probe.read == 0)
      spec_->origin.fail("the component's flags strip the symbols that coverage and mutation testing need");
    // The counters must survive a power cycle.
    for (const debug::ElfFile::Section& section : debug().elf().loaded_sections()) {
      if (section.name != "sils_kept" && section.name != "__llvm_prf_cnts" &&
          section.name != "__llvm_prf_bits")
        continue;
      result_.image.nvm.push_back({{.offset = section.address}, static_cast<std::uint32_t>(section.size)});
    }
  }

  void find_logs() {
    const std::vector<debug::ElfFile::Symbol> symbols = debug().elf().defined_symbols();
    const auto log = std::ranges::find(symbols, "sils_event_log", &debug::ElfFile::Symbol::name);
    if (log == symbols.end())
      spec_->origin.fail("the component's flags strip the symbols that sils why needs");
    result_.image.observed = {log->address, glue_.is_empty() ? 0 : glue_.offset_of("sils_event_log")};
    std::ranges::copy(glue_.observed_units(), std::back_inserter(result_.build.observed_units));
  }

  void add_warnings_of_types() {
    if (const std::vector<Origin>& casts = result_.build.pointer_casts; !casts.empty()) {
      result_.warnings.push_back(casts.front().message(
          R"(a pointer loses its upper bits in this cast; give the component "data_model": "ilp32")"));
    }
    for (const build::UndeclaredCall& call : result_.build.undeclared_calls) {
      if (!call.uses_result || !imports_.all.contains(call.function) || supplied_.contains(call.function))
        continue;
      result_.warnings.push_back(call.origin.message(fmt::format(
          "nothing declares {}(), so the code calls the PC's own, and takes its result for an int",
          call.function)));
    }
  }

  void add_warnings() {
    constexpr std::size_t kMostShown = 20;
    std::vector<std::string>& warnings = result_.warnings;
    const std::set<std::string>& undefined = result_.build.undefined_behaviour;
    for (const std::string& warning : undefined) {
      if (warnings.size() < kMostShown)
        warnings.push_back("undefined behaviour: " + boost::replace_first_copy(warning, " warning: ", " "));
    }
    if (undefined.size() > kMostShown) {
      warnings.push_back(fmt::format("{} more warnings of undefined behaviour; sils verify lists all",
                                     undefined.size() - kMostShown));
    }
    std::ranges::copy(result_.build.notes, std::back_inserter(warnings));
    if (const auto wide = too_wide_types(debug()); !wide.empty()) {
      warnings.push_back(
          fmt::format(R"({} {} 64 bits wide here, not 32; give the component "data_model": "ilp32")",
                      fmt::join(wide, ", "), wide.size() == 1 ? "is" : "are"));
    }
    add_warnings_of_types();
    if (spec_->library && recipe_.profile.sanitize)
      warnings.emplace_back("the library is prebuilt, so the sanitizers do not check it");
    if (spec_->is_firmware() && recipe_.profile.sanitize) {
      warnings.emplace_back(
          "AddressSanitizer cannot check firmware, so only UndefinedBehaviorSanitizer does");
    }
    for (const char* name : {"time", "clock", "clock_gettime", "gettimeofday", "sleep", "usleep", "nanosleep",
                             "read", "send", "recv"}) {
      if (!imports_.all.contains(name) || supplied_.contains(name)) continue;
      warnings.push_back(fmt::format(
          "the code calls the PC's own {}(), which is not simulated; you can replace it with a stub", name));
    }
  }

  const spec::EcuSpec* spec_;
  build::BuildRecipe recipe_;
  fs::path products_;
  Glue glue_;
  Imports imports_;
  LinkedEcu result_;
  /// These map an ECU symbol, an instance and a call to its name in the glue.
  std::map<std::string, std::string, std::less<>> supplied_;
  std::map<std::string, std::string> instance_names_;
  std::vector<std::string> adapter_names_;
  /// These are the values of the linker script's symbols.
  std::map<std::string, std::uint64_t, std::less<>> addresses_;
};

}  // namespace

build::BuildResult build_or_find(const spec::EcuSpec& spec, const build::BuildRecipe& recipe,
                                 const fs::path& products) {
  if (!spec.library) return build::build_library(recipe, products);
  const fs::path file = (recipe.folder / spec.library->text).lexically_normal();
  if (!fs::is_regular_file(file)) spec.library->origin.fail("no file \"" + spec.library->text + "\"");
  return {.library = file};
}

LinkedEcu link_ecu(const spec::EcuSpec& spec, bool sanitize, const fs::path& products) {
  return Linker(spec, sanitize, products).link();
}

std::shared_ptr<const debug::DebugInfo> find_declarations(const build::BuildRecipe& recipe,
                                                          const build::BuildResult& build,
                                                          std::shared_ptr<const debug::DebugInfo> debug,
                                                          const fs::path& products) {
  if (!build.linker || !build.linker->is_clang) return debug;
  // clang writes debug info for undefined functions only when optimisation is switched on.
  build::BuildRecipe described = recipe;
  described.name += " prototypes";
  described.profile.sanitize = described.profile.is_observed = false;
  described.is_quiet = true;
  described.instrumentation.reset();
  build::BuildRecipe by_gcc = described;
  by_gcc.compilers = {"gcc", "g++"};
  described.flags.insert(described.flags.end(), {"-O1", "-gdwarf-5", "-fno-eliminate-unused-debug-types",
                                                 "-Xclang", "-disable-llvm-passes"});
  auto by_clang = std::make_shared<debug::DebugInfo>(build::build_library(described, products).library);
  const auto is_described = [&](const std::string& symbol) {
    return by_clang->declaration(symbol) != nullptr;
  };
  if (std::ranges::all_of(find_imports(debug->elf(), build, false).missing, is_described)) return by_clang;
  // clang never describes an extern variable, or a function of which only the address is taken.
  try {
    return std::make_shared<debug::DebugInfo>(build::build_library(by_gcc, products).library);
  } catch (const InputError&) {
    return by_clang;
  }
}

std::vector<std::string> take_unmodelled(const build::BuildRecipe& recipe,
                                         const debug::DebugInfo& declarations,
                                         std::set<std::string>& missing) {
  std::vector<std::string> names;
  for (const build::SupportPack* pack : build::packs_of(recipe)) {
    if (pack->unmodelled_prefix.empty()) continue;
    std::ranges::copy_if(missing, std::back_inserter(names), [&](const std::string& name) {
      const debug::Definition* declared = declarations.declaration(name);
      return (name.starts_with(pack->unmodelled_prefix) || name == build::kCanTransmit) &&
             (declared == nullptr || declared->is_function());
    });
  }
  for (const std::string& name : names) missing.erase(name);
  return names;
}

std::vector<std::string> too_wide_types(const debug::DebugInfo& debug) {
  std::set<std::string> names;
  for (const auto& [name, die] : debug.index().types) {
    const bool is_named_32_bit =
        name.find("32") != std::string_view::npos && name.find("64") == std::string_view::npos &&
        !boost::algorithm::icontains(name, "fast") && !boost::algorithm::icontains(name, "least");
    if (die.tag() == DW_TAG_typedef && is_named_32_bit &&
        is_wide(debug::CType(die).scalar().value_or(Type::kU8)))
      names.emplace(name);
  }
  return {names.begin(), names.end()};
}

}  // namespace sils::bind
