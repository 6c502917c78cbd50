#pragma once

#include <memory>
#include <string>

#include "vecu/bind/ecu_spec.hpp"
#include "vecu/runtime/ecu_plan.hpp"

namespace sils {

class DebugInfo;

/// An ECU variable as a case sees it.
struct EcuVariable {
  Location location;
  /// Its type, enum names and a bitfield's range, named by its path.
  Signal signal;
  /// Why a write could not take effect, or nothing.
  std::string write_refusal;
};

/// An ECU that has been built, with its names resolved against the debug info. Throws `InputError`.
class BoundEcu {
 public:
  /// Build products go under `products`.
  BoundEcu(const EcuSpec& spec, const SignalCatalog& signals, const std::filesystem::path& products);

  [[nodiscard]] const EcuPlan& plan() const { return plan_; }
  [[nodiscard]] const BuildResult& build() const { return build_; }

  [[nodiscard]] EcuVariable variable(const Located& path) const;
  /// One for a number, and one for each element of a list that is given for an array.
  [[nodiscard]] std::vector<EcuParameter> parameters(const std::string& path, const JsonNode& value) const;

 private:
  [[nodiscard]] EcuCall bind_call(const Located& call) const;

  BuildResult build_;
  std::shared_ptr<const DebugInfo> debug_;
  EcuPlan plan_;
};

}  // namespace sils
