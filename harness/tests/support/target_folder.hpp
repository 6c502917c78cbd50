#pragma once

#include <map>
#include <optional>

#include <gmock/gmock.h>

#include "harness/tests/support/case_text.hpp"
#include "harness/tests/support/program.hpp"

namespace sils::test {

/// A target with one ECU, named "ecu". All but `source` is JSON text, without the enclosing brackets.
struct EcuTarget {
  /// Written to `file`.
  std::string source = "int in, out;\nvoid Step(void) { out = in; }\n";
  std::string file = "ecu.c";
  /// The ECU's `sources` or `library`, if `file` is not all of it.
  std::string code;
  std::string signals = R"("In": {"type": "i32"}, "Out": {"type": "i32"})";
  std::string inputs = R"("In": "in")";
  std::string outputs = R"("Out": "out")";
  std::string tasks = R"({"call": "Step", "period": 0.001})";
  std::string ecu_keys;
  /// They come after the ECU.
  std::string components;
  /// The default keeps a loaded machine from turning a verdict into a TIMEOUT.
  std::string target_keys = R"("wall_limit": 120)";
};

/// Steps and evals as JSON text; see case_text.hpp.
struct Case {
  Strings steps;
  Strings evals;
  /// Further members, such as `"rig": "road"`.
  std::string keys;
};

struct Eval {
  std::string status;
  std::optional<double> time;
  std::optional<double> actual;
  std::optional<double> margin;
};

struct Verdict {
  std::string outcome;
  std::string reason;
  std::optional<std::string> digest;
  std::vector<Eval> evals;
  /// All of it, for failure messages.
  std::string json_text;
};

/// By case id.
using Verdicts = std::map<std::string, Verdict>;
/// From what `sils run --json` printed.
Verdicts verdicts_of(const Output& output);

testing::AssertionResult mentions(const std::string& text, const Strings& phrases);
/// The phrases may be in either stream.
testing::AssertionResult exits(const Output& output, int status, const Strings& phrases = {});
testing::AssertionResult ended_as(const Verdict& verdict, const std::string& outcome,
                                  const Strings& phrases_in_reason = {});
testing::AssertionResult passed(const Verdict& verdict);

/// A temporary folder for a target, in which the real `sils` runs. File names are relative to it.
class TargetFolder {
 public:
  explicit TargetFolder(const std::string& name = "target");

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] bool has(const std::string& file) const;
  [[nodiscard]] std::string read(const std::string& file) const;
  void write(const std::string& file, const std::string& text) const;
  /// Changes the first occurrence, and throws if there is none.
  void replace(const std::string& file, const std::string& old_text, const std::string& new_text) const;

  void write_target(const EcuTarget& target = {}) const;
  /// As tests/ID.json.
  void write_case(const std::string& id, const Case& test) const;
  /// Copies a target's folder, without its build products.
  void copy_from_repository(const std::string& folder) const;
  void copy_shipped_target(const std::string& name) const { copy_from_repository("cases/" + name); }

  /// For all later programs, as "CC=clang-19".
  void set_environment(Strings variables) { environment_ = std::move(variables); }
  [[nodiscard]] os::Command sils_command(Strings arguments) const;
  [[nodiscard]] Output sils(Strings arguments) const;
  /// As on a kernel that lacks "landlock" or "seccomp", or both as "landlock,seccomp".
  [[nodiscard]] os::Command sils_command_without(const std::string& features, Strings arguments) const;
  [[nodiscard]] Output sils_without(const std::string& features, Strings arguments) const;
  [[nodiscard]] Output sils_without_landlock(Strings arguments) const;
  [[nodiscard]] Output shell(const std::string& script) const;

  /// `sils run --json`, with further arguments.
  [[nodiscard]] Verdicts run_all(Strings arguments = {}) const;
  /// Writes and runs this case alone, as tests/case.json, and keeps its trace for `samples`.
  [[nodiscard]] Verdict run(const Case& test) const;
  /// One column of a trace, by way of `sils export`.
  [[nodiscard]] std::vector<double> samples(const std::string& signal,
                                            const std::string& trace = "traces/case.trace") const;

 private:
  os::TemporaryFolder root_;
  std::filesystem::path path_;
  Strings environment_;
};

}  // namespace sils::test
