#pragma once

#include <algorithm>
#include <filesystem>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "bus/base/encoding.hpp"
#include "bus/base/input_error.hpp"
#include "vecu/build/toolchain.hpp"
#include "vecu/rewrite/dialect/translation.hpp"
#include "vecu/rewrite/rewriter.hpp"
#include "vecu/runtime/ecu_plan.hpp"

namespace sils::build {

/// A text from the target file, with its place for errors that only building can find.
struct Located {
  std::string text;
  Origin origin;
};

/// What a compiler must not read.
struct Secrets {
  /// This text changes when the target moves its secrets.
  std::string identity;
  /// Searches for the files and folders. That takes time, so it is called only if something must be built.
  std::function<std::vector<std::filesystem::path>()> find;
};

/// The additions to a build for coverage and mutation testing.
struct Instrumentation {
  /// A further C source. `Probe` says what it defines.
  std::filesystem::path probe;
  /// These flags come after the target's own flags.
  std::vector<std::string> flags;
  /// Copies in this folder, under their absolute paths, replace sources and headers. It may be empty.
  std::filesystem::path mirror;
  /// The copies hide the structure of firmware, so its main loops are those of the plain build.
  std::optional<runtime::MainLoopPlan> main_loops;

  [[nodiscard]] std::filesystem::path copy_of(const std::filesystem::path& file) const {
    return mirror / file.lexically_normal().relative_path();
  }
};

/// The target drives this counter of an OIL file.
struct DrivenCounter {
  Located name;
  std::int64_t period_ns = 0;
};

/// A target calls this interrupt handler by `name`, and the code defines it as `symbol`.
struct NamedHandler {
  std::string name;
  std::string symbol;
  int irq = 0;
};

/// How an ECU's sources become a library. Paths are relative to `folder`.
struct BuildRecipe {
  std::string name;
  std::filesystem::path folder;
  /// Files, or shell patterns.
  std::vector<Located> sources;
  std::vector<Located> include;
  std::vector<std::string> flags;
  BuildProfile profile;
  /// The build then neither logs warnings nor searches for more of them.
  bool is_quiet = false;
  std::optional<CompilerNames> compilers;
  Secrets secrets;
  std::optional<Instrumentation> instrumentation;
  Encoding encoding;
  /// Sources that match one of these patterns are left out.
  std::vector<Located> exclude;
  std::vector<std::string> link_flags;
  rewrite::Options rewriting;
  /// Only firmware has support packs.
  std::vector<std::string> packs;
  std::optional<Located> oil;
  std::vector<DrivenCounter> counters;
  /// These tasks are shown beside those whose names the build finds.
  std::vector<std::string> task_names;
  /// The target has stubs of these names, which replace a pack's functions.
  std::vector<std::string> stubbed;
  /// A variable to which the code gives an address in these ranges is a name for that memory.
  std::vector<runtime::RegisterRange> memory;
  /// `sils` wrote the sources, so they need no translation.
  bool is_generated = false;

  [[nodiscard]] bool has_pack(std::string_view pack) const { return std::ranges::count(packs, pack) != 0; }
};

/// The code calls a function that it does not declare.
struct UndeclaredCall {
  std::string function;
  Origin origin;
  /// This is false only if each call is a statement of its own.
  bool uses_result = true;
};

using rewrite::MarkedInterrupt;

/// The assembly code of one source of an observed build, without its probes.
struct ObservedUnit {
  std::filesystem::path assembly;
  /// The log has this number with each of its instructions.
  std::uint32_t number = 0;
  /// `sils` supplied the source, so users never see its lines.
  bool is_hidden = false;
};

struct BuildResult {
  std::filesystem::path library;
  /// Each source has one object file. A prebuilt library has no object files and no linker.
  std::vector<std::filesystem::path> objects;
  std::optional<Compiler> linker;
  /// How many sources the cache did not have.
  std::size_t compiled_count = 0;
  /// The compiler and the linker read these files, and searched these folders. Their own files are left out.
  std::set<std::filesystem::path> sources_read;
  std::set<std::filesystem::path> other_files_read;
  std::set<std::filesystem::path> search_folders;
  /// A new header in one of these places could change the build, as one directly in a searched folder could.
  std::set<std::filesystem::path> places_of_further_headers;
  /// This is true if the assembler read files that it did not list.
  bool has_unlisted_inputs = false;
  /// These warnings of the compiler are also there if nothing was compiled.
  std::set<std::string> undefined_behaviour;
  /// This is empty unless the code is firmware.
  rewrite::Outline outline;
  /// The variable `os` shows these tasks, in this order.
  std::vector<std::string> task_names;
  std::vector<NamedHandler> handlers;
  std::vector<std::string> notes;
  /// These headers were missing, so the build used its own. The names are such as "Std_Types.h".
  std::vector<std::string> stand_ins;
  /// The code converts a pointer to a 32-bit integer here. This is empty with the data model ilp32.
  std::vector<Origin> pointer_casts;
  /// Each function is there once. The sources or the C library may define it.
  std::vector<UndeclaredCall> undeclared_calls;
  std::vector<MarkedInterrupt> interrupts;
  /// The code gives these variables addresses. The keys are their symbols.
  std::map<std::string, rewrite::PlacedVariable> placed;
  std::vector<ObservedUnit> observed_units;

  /// Returns the name that the code has for a function that the target calls.
  [[nodiscard]] std::string symbol_of(const std::string& function) const {
    const auto handler = std::ranges::find(handlers, function, &NamedHandler::name);
    return handler != handlers.end() ? handler->symbol : function;
  }
};

/// Throws `InputError` for a pattern that matches no source.
std::vector<std::filesystem::path> find_sources(const BuildRecipe& recipe);

/// On Linux the extension .C means C++, but on Windows it is C. Returns true if the sources have such files,
/// and nothing else shows that they are C++.
bool may_have_c_in_capitals(const BuildRecipe& recipe, const std::vector<std::filesystem::path>& sources);

/// Returns the folders of -I and similar options, written as "-Ifolder" or as "-I folder".
std::vector<std::string> include_folders_in(const std::vector<std::string>& flags);

/// Builds what has changed, under `products`. Throws `BuildError`, or another `InputError`.
BuildResult build_library(const BuildRecipe& recipe, const std::filesystem::path& products);

}  // namespace sils::build
