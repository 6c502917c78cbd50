#pragma once

#include <map>
#include <string>
#include <variant>

#include "harness/kernel/plan.hpp"
#include "harness/target/target.hpp"
#include "vecu/bind/bound_ecu.hpp"

namespace sils {

/// A rig that is ready to run.
struct RigPlan {
  Plan plan;
  /// For each signal: half a raw step of the scaled output that writes it, or 0.
  std::vector<double> half_raw_steps;
};

/// A target with what has been built of it. Each ECU is built once, when it is first needed, and a failure
/// is thrown again as the same `InputError`. Not for several threads.
class Workspace {
 public:
  explicit Workspace(const std::filesystem::path& target_file_or_folder)
      : target_(read_target(target_file_or_folder)) {}

  [[nodiscard]] const Target& target() const { return target_; }

  /// `component` must be a `vecu` or a `model`.
  const BoundEcu& ecu(std::size_t component);
  /// Whether any of its sources, or its library, exists yet.
  [[nodiscard]] bool has_code(std::size_t component) const;
  const RigPlan& plan(const Rig& rig);

 private:
  Target target_;
  /// Or why it did not build.
  std::map<std::size_t, std::variant<BoundEcu, std::string>> ecus_;
  std::map<std::string, RigPlan> plans_;
};

}  // namespace sils
