#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "bus/base/number.hpp"
#include "bus/signal/time.hpp"

namespace sils::run {

/// A variable or a signal, with its value at some moment.
struct NamedValue {
  std::string name;
  /// A struct, or a value that the log does not have, has no number.
  std::optional<Number> number;
  bool is_integer = false;
  /// This has the name of an enumerator, or a unit.
  std::string text;
};

struct SourceLine {
  std::filesystem::path file;
  /// This is 0 if there is no such line.
  std::uint32_t number = 0;
  std::string function;
  std::string code;
};

/// One thing that had a part in a value.
struct Cause {
  enum class Kind : std::uint8_t {
    kWrite,
    kReturn,
    kCall,
    kDecision,
    /// An assignment did not run.
    kSkipped,
    /// The following kinds are not statements.
    kInitial,
    kParameter,
    kInput,
    kFrame,
    kOther,
    /// A small change of this line makes the case pass.
    kSuspect
  };
  static constexpr std::array<std::string_view, 11> kKindNames = {
      "write",     "return", "call",  "decision", "skipped", "initial",
      "parameter", "input",  "frame", "other",    "suspect"};

  Kind kind = Kind::kOther;
  std::string component;
  Tick tick = 0;
  SourceLine line;
  NamedValue value;
  /// A decision has read these values.
  std::vector<NamedValue> operands;
  /// These words say where a value came from, if not from a statement.
  std::string note;
  /// This is the position of the cause that this one led to, or nothing for the value that was asked for.
  std::optional<std::size_t> effect;
  /// This is the position of the decision that kept a skipped assignment from running.
  std::optional<std::size_t> condition;
  /// A cause with a higher number happened later.
  std::uint64_t order = 0;
  /// The cause matters only through a plant, or through an assignment that is not in question.
  bool is_remote = false;
  /// The statement only passes a value on.
  bool is_copy = false;

  [[nodiscard]] bool is_statement() const { return kind < Kind::kInitial; }
  [[nodiscard]] bool is_source() const { return !is_statement() && kind != Kind::kSuspect; }
};

struct Explanation {
  std::string case_id;
  /// These are empty unless the question comes from the verdict of the case. The reason is that of the
  /// first violation.
  std::string outcome;
  std::string reason;
  TimeBase time;
  Tick tick = 0;
  /// These values are explained. There is none for a crash.
  std::vector<NamedValue> subjects;
  /// The nearest cause is the first. A statement is there once for each variable that it wrote.
  std::vector<Cause> causes;
  /// This is empty if the observed run gave the trace of the plain one.
  std::string difference;
  /// These sentences say what could not be followed.
  std::vector<std::string> gaps;
  /// This says how much work a run is.
  std::uint64_t accesses_in_tick = 0;

  /// Returns true for a cause that did not produce the value, but says why an assignment did not run.
  [[nodiscard]] bool explains_skipped(const Cause& cause) const {
    return cause.kind == Cause::Kind::kSkipped || (cause.effect && explains_skipped(causes[*cause.effect]));
  }
};

}  // namespace sils::run
