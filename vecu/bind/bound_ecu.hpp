#pragma once

#include <memory>
#include <string>

#include "vecu/bind/ecu_spec.hpp"
#include "vecu/runtime/ecu_plan.hpp"

namespace sils {

struct LinkedEcu;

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
  BoundEcu(const EcuSpec& spec, const SignalCatalog& signals, const std::filesystem::path& products,
           bool sanitize = false);

  [[nodiscard]] const EcuPlan& plan() const { return plan_; }
  [[nodiscard]] const BuildResult& build() const;
  [[nodiscard]] const std::vector<std::string>& warnings() const;

  [[nodiscard]] EcuVariable variable(const Located& path) const;
  /// One for a number, and one for each element of a list that is given for an array.
  [[nodiscard]] std::vector<EcuParameter> parameters(const std::string& path, const JsonNode& value) const;

 private:
  void bind_calls(const EcuSpec& spec, const SignalCatalog& signals);
  void bind_ports(const EcuSpec& spec, const SignalCatalog& signals);
  void bind_nvm(const Located& path);

  std::shared_ptr<const LinkedEcu> linked_;
  EcuPlan plan_;
};

}  // namespace sils
