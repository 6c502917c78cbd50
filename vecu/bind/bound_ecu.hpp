#pragma once

#include <map>
#include <memory>
#include <set>
#include <string>

#include "vecu/runtime/ecu_plan.hpp"
#include "vecu/spec/ecu_spec.hpp"

namespace sils::bind {

struct LinkedEcu;

/// An ECU variable as a case sees it.
struct EcuVariable {
  runtime::Location location;
  /// This gives the type, the enum names and a bitfield's range. The name is the variable's path.
  Signal signal;
  /// This says why a write would have no effect. It is empty if a write is possible.
  std::string write_refusal;
  /// `sils` itself writes the variable, from an input signal or a received frame.
  bool is_input = false;
  bool is_in_nvm = false;
};

/// Describes any object that a C path names, for browsing.
struct EcuObject {
  enum class Shape : std::uint8_t { kNumber, kPointer, kStruct, kArray, kOpaque };
  struct Member {
    std::string label;
    std::string path;
  };

  Shape shape = Shape::kOpaque;
  std::string type;
  /// This is set for a number, and for a pointer, whose value is an address.
  EcuVariable variable;
  /// These are the first members or elements of the object or of a pointer's target, and their total number.
  std::vector<Member> members;
  std::uint64_t member_count = 0;
};

/// An ECU that has been built, with its names resolved against the debug info. Throws `InputError`.
class BoundEcu {
 public:
  /// Build products go under `products`.
  BoundEcu(const spec::EcuSpec& spec, const SignalCatalog& signals, const std::filesystem::path& products,
           bool sanitize = false);

  [[nodiscard]] const runtime::EcuPlan& plan() const { return plan_; }
  [[nodiscard]] const build::BuildResult& build() const;
  [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }
  /// Returns the handlers of `FirmwarePlan::vectors`.
  [[nodiscard]] const std::vector<std::string>& vector_names() const { return vector_names_; }
  /// Returns the reason why restoring the ECU's memory does not reset the ECU, or nothing.
  [[nodiscard]] std::optional<std::string> refuse_restoring() const;
  /// The digest is equal for two builds that differ only in the folder where they were made.
  [[nodiscard]] std::string code_digest() const;

  /// Returns the input signals whose bindings share memory with the location.
  [[nodiscard]] std::set<std::string> inputs_at(const runtime::Location& location) const;

  [[nodiscard]] EcuVariable variable(const build::Located& path) const;
  [[nodiscard]] EcuObject object(const build::Located& path, std::size_t most_members) const;
  /// Returns the shortest path of each variable and instance, sorted.
  [[nodiscard]] std::vector<std::string> variable_names() const;
  /// Returns one parameter for a number, and one for each element of a list that is given for an array.
  [[nodiscard]] std::vector<runtime::EcuParameter> parameters(const std::string& path,
                                                              const JsonNode& value) const;

 private:
  [[nodiscard]] std::string refuse_overwritten(const runtime::Location& location) const;
  void bind_calls(const spec::EcuSpec& spec, const SignalCatalog& signals);
  void bind_ports(const spec::EcuSpec& spec, const SignalCatalog& signals);
  void bind_nvm(const build::Located& path);

  std::shared_ptr<const LinkedEcu> linked_;
  runtime::EcuPlan plan_;
  std::vector<std::string> warnings_;
  std::vector<std::string> vector_names_;
  /// The values are positions in the plan's inputs.
  std::multimap<std::uint64_t, std::size_t> inputs_by_offset_;
};

}  // namespace sils::bind
