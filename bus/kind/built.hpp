#pragma once

#include <any>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "bus/base/json_document.hpp"
#include "bus/base/wire.hpp"
#include "bus/kind/plan.hpp"
#include "bus/signal/conversion.hpp"
#include "bus/signal/signal.hpp"

namespace sils::kind {

/// What one case changes about one component. It contains a struct that only the component's kind knows.
class Setup {
 public:
  /// The first call creates the struct.
  template <class T>
  T& as() {
    if (!value_.has_value()) {
      value_ = T();
      encode_ = [](const std::any& value) { return wire::encode(std::any_cast<const T&>(value)); };
    }
    return std::any_cast<T&>(value_);
  }

  /// Returns the bytes for `Component::apply_setup`. They are empty if the case changes nothing.
  [[nodiscard]] std::string encode() const { return value_.has_value() ? encode_(value_) : std::string(); }

 private:
  std::any value_;
  std::string (*encode_)(const std::any&) = nullptr;
};

/// A variable or parameter that a case refers to as `component.path`.
struct Variable {
  /// This is the argument for `Component::read_variable`.
  std::uint32_t index = 0;
  /// This gives the variable's type, range and enum names.
  Signal signal;
  /// Only a variable that the component computes can be evidence in a check.
  bool is_computed = false;
  /// Such a variable is evidence also while the component has no power.
  bool survives_power_off = false;
  /// These outputs of the component are bound to the variable.
  std::vector<SignalId> shown_by;
  /// This says why a step cannot write the variable. It is empty if a step can.
  std::string write_refusal;
  /// This says why FORCE is not allowed. The text follows the variable's name in a sentence.
  std::string force_refusal;
};

class Built;

/// What a component's plan depends on in the rest of its rig.
struct RigContext {
  bool is_32_bit = false;
  /// For each signal, this is the default tolerance that comes from its scaling.
  std::span<const double> half_raw_steps;
  /// These components come earlier in the rig, and run in the same process.
  std::span<const Built* const> earlier;
};

/// A component whose code has been compiled or unpacked. No method has a default. Errors throw `InputError`.
class Built {
 public:
  Built() = default;
  Built(const Built&) = delete;
  Built(Built&&) = delete;
  Built& operator=(const Built&) = delete;
  Built& operator=(Built&&) = delete;
  virtual ~Built() = default;

  [[nodiscard]] virtual std::vector<std::string> warnings() const = 0;
  /// Returns the binary that the worker loads, or an empty path for a built-in component.
  [[nodiscard]] virtual std::filesystem::path library(bool is_32_bit) const = 0;

  /// These links have their real raw types. The output links decide the default tolerances.
  [[nodiscard]] virtual std::vector<SignalLink> input_links() const = 0;
  [[nodiscard]] virtual std::vector<SignalLink> output_links() const = 0;

  [[nodiscard]] virtual Plan plan(const RigContext& rig) const = 0;
  /// Returns the reason why each run needs a new process, or nothing if `Loaded::restore` is enough.
  [[nodiscard]] virtual std::optional<std::string> refuse_restoring() const = 0;

  virtual void set_parameter(Setup& setup, const std::string& path, const JsonNode& value) const = 0;
  /// Is called after the last `set_parameter` of a case, to reject values that do not fit together.
  virtual void check_parameters(Setup& setup, const JsonNode& where) const = 0;
  /// Makes a variable available to the run.
  virtual Variable expose(Setup& setup, const std::string& path, const Origin& where) const = 0;
};

/// Returns the `link` of each binding.
std::vector<SignalLink> links_of(const auto& bindings) {
  std::vector<SignalLink> links;
  links.reserve(bindings.size());
  for (const auto& binding : bindings) links.push_back(binding.link);
  return links;
}

}  // namespace sils::kind
