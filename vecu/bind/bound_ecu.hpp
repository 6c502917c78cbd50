#pragma once

#include <map>
#include <memory>
#include <set>
#include <string>

#include "vecu/bind/calibrate/table_reader.hpp"
#include "vecu/runtime/ecu_plan.hpp"
#include "vecu/spec/ecu_spec.hpp"

namespace sils::bind {

struct CObject;
struct CScope;
struct PhysicalNumber;
struct LinkedEcu;

/// An ECU variable as a case sees it.
struct EcuVariable {
  runtime::Location location;
  /// This gives the type, the unit, the enum names and the range. The name is the variable's path.
  Signal signal;
  /// This says why a write would have no effect. It is empty if a write is possible.
  std::string write_refusal;
  /// `sils` itself writes the variable, from an input signal or a received frame.
  bool is_input = false;
  bool is_in_nvm = false;
  /// The A2L file gives this form, unless the physical value is the raw value.
  std::optional<runtime::PhysicalForm> form;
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
  /// The A2L file describes the object as a block, a curve, a map, an axis or a text, small enough to show.
  bool is_table = false;
};

/// An ECU that has been built, with its names resolved against the debug info. Throws `InputError`.
class BoundEcu {
 public:
  /// Build products go under `products`.
  BoundEcu(const spec::EcuSpec& spec, const SignalCatalog& signals, const std::filesystem::path& products,
           bool sanitize = false);

  [[nodiscard]] const runtime::EcuPlan& plan() const { return plan_; }
  [[nodiscard]] const build::BuildResult& build() const;
  [[nodiscard]] const CScope& scope() const;
  [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }
  /// Returns the handlers of `FirmwarePlan::vectors`.
  [[nodiscard]] const std::vector<std::string>& vector_names() const { return vector_names_; }
  /// Returns the reason why restoring the ECU's memory does not reset the ECU, or nothing.
  [[nodiscard]] std::optional<std::string> refuse_restoring() const;
  /// The digest is equal for two builds that differ only in the folder where they were made.
  [[nodiscard]] std::string code_digest() const;
  /// Covers the A2L files and the values of the data sets. It is empty if there are none.
  [[nodiscard]] std::string calibration_digest() const;

  /// Returns the input signals whose bindings share memory with the location.
  [[nodiscard]] std::set<std::string> inputs_at(const runtime::Location& location) const;

  [[nodiscard]] EcuVariable variable(const build::Located& path) const;
  /// Returns the lengths of the array that the name stands for, with the first index first.
  [[nodiscard]] std::vector<std::size_t> shape(const build::Located& path) const;
  [[nodiscard]] EcuObject object(const build::Located& path, std::size_t most_members) const;
  /// Returns the offset in the library of a function that computes the key for a seed. Returns nothing if the
  /// code has no function of that name.
  [[nodiscard]] std::optional<std::uint64_t> key_function(const build::Located& name) const;
  /// Returns true for a name of the A2L file, and for a path that starts with a variable of the code.
  [[nodiscard]] bool knows_start_of(const std::string& path) const;
  /// Returns the shortest path of each variable and instance, and the names of the A2L file, sorted.
  [[nodiscard]] std::vector<std::string> variable_names() const;
  /// Returns one parameter for a number, and one for each element of a list that is given for an array.
  [[nodiscard]] std::vector<runtime::EcuParameter> parameters(const std::string& path,
                                                              const JsonNode& value) const;

  [[nodiscard]] TableContents table(const std::string& name, const MemoryReader& read) const;
  /// Returns why the data set could not be applied, or an empty text.
  [[nodiscard]] std::string refuse_data_set(const calibration::DataSet& data_set) const;
  /// Returns what a whole data set holds: the characteristics, the tunables, and all that a data set has
  /// named.
  [[nodiscard]] std::vector<std::string> calibration_names() const;

 private:
  [[nodiscard]] std::string write_refusal_of(const PhysicalNumber& number) const;
  [[nodiscard]] std::string refuse_host_write(const CObject& number) const;
  [[nodiscard]] std::string refuse_overwritten(const runtime::Location& location) const;
  void bind_calls(const spec::EcuSpec& spec, const SignalCatalog& signals);
  void bind_ports(const spec::EcuSpec& spec, const SignalCatalog& signals);
  void bind_nvm(const build::Located& path);
  void check_tunables();
  void bind_parameters(const spec::EcuSpec& spec);

  std::shared_ptr<const LinkedEcu> linked_;
  std::shared_ptr<const CalibrationScope> names_;
  /// The first parameters of the plan come from the data sets, which hold these names.
  std::size_t data_set_values_ = 0;
  std::vector<std::string> data_set_names_;
  runtime::EcuPlan plan_;
  std::vector<std::string> warnings_;
  std::vector<std::string> vector_names_;
  /// The values are positions in the plan's inputs.
  std::multimap<std::uint64_t, std::size_t> inputs_by_offset_;
};

}  // namespace sils::bind
