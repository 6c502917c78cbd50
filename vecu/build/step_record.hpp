#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "bus/os/process.hpp"
#include "vecu/build/toolchain.hpp"

namespace sils::build {

struct Compilation {
  os::Command compile;
  /// This command only adds warnings. It runs after a successful `compile`.
  std::optional<os::Command> analysis;
};

/// With this, the step's own command only runs the preprocessor.
struct Rewriting {
  struct Result {
    bool has_changed = false;
    /// These lines have the form of a compiler's errors.
    std::string errors;
  };

  /// Changes the preprocessor's output. The argument says whether the preprocessor succeeded.
  std::function<Result(bool)> rewrite;
  Compilation of_text;
  /// A source that needs no change is compiled as it is, so that the messages show its macros. There is none
  /// if the rewritten text is always needed.
  std::optional<Compilation> of_source;
};

/// With this, the compiler writes assembly code, which gets its probes and is then assembled.
struct Probing {
  /// These come after all other flags of the compiler.
  std::vector<std::string> flags;
  std::filesystem::path assembly;
  /// Returns an error, or an empty text.
  std::function<std::string()> add_probes;
  os::Command assemble;
};

/// A compiler or linker run that writes `output`.
struct BuildStep {
  os::Command command;
  std::string tool_identity;
  std::filesystem::path output;
  bool is_link = false;
  /// `Compilation` describes it. A step with `rewriting` keeps it there.
  std::optional<os::Command> analysis;
  std::optional<Rewriting> rewriting;
  std::optional<Probing> probing;
};

/// What the compiler or linker said about its last run.
struct StepRecord {
  /// The preprocessor read these files.
  std::vector<std::filesystem::path> sources;
  /// These are objects, libraries, response files, precompiled headers and what the assembler read.
  std::vector<std::filesystem::path> other_inputs;
  /// A new header or library in these folders could hide one that was found elsewhere.
  std::vector<std::filesystem::path> search_folders;
  /// The options -include and -imacros search the working folder first.
  std::optional<std::filesystem::path> working_folder;
  std::string messages;

  /// Adds the folders of the sources, which a quoted #include searches first. Leaves out the system's
  /// folders.
  [[nodiscard]] std::vector<std::filesystem::path> folders_searched() const;
};

/// Returns the arguments that make the tool report what it reads. They override the user's own -M options.
std::vector<std::string> reporting_flags(const Compiler& compiler, const BuildStep& step);

/// Removes the output and the record.
void forget_step(const BuildStep& step);
void keep_messages(const BuildStep& step, const std::string& output_of_tool);
/// Without a list of files from the tool, the record has only the messages.
StepRecord read_record(const BuildStep& step);

std::filesystem::path with_suffix(std::filesystem::path file, const char* suffix);

}  // namespace sils::build
