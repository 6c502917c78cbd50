#pragma once

#include <optional>
#include <vector>

#include "bus/component.hpp"
#include "bus/input/signal_json.hpp"
#include "vecu/build/ecu_builder.hpp"

namespace sils {

struct BindingSpec {
  SignalId signal = 0;
  Located path;
  Scaling scaling;
};

struct TaskSpec {
  Located call;
  Rate rate;
};

/// What a target says about a `vecu` or a `model`. It is complete before any code exists.
struct EcuSpec {
  Phase phase = Phase::kController;
  BuildRecipe recipe;
  /// Instead of the recipe's sources.
  std::optional<Located> library;
  std::vector<Located> init;
  std::vector<TaskSpec> tasks;
  std::vector<BindingSpec> inputs;
  std::vector<BindingSpec> outputs;
  /// Values by C path, within the target's document. Their types are not known until the code is.
  std::span<const JsonNode> parameters;
};

EcuSpec read_ecu_spec(const JsonNode& component, Phase phase, const std::filesystem::path& folder,
                      const SignalCatalog& signals, TimeBase time);

}  // namespace sils
