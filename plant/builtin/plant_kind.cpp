#include "plant/builtin/plant_kind.hpp"

#include "bus/kind/built.hpp"
#include "bus/kind/spec.hpp"
#include "plant/builtin/plant_json.hpp"

namespace sils::builtin {
namespace {

class BuiltPlant final : public kind::Built {
 public:
  explicit BuiltPlant(PlantPlan plan) : plan_(std::move(plan)) {}

  [[nodiscard]] std::vector<std::string> warnings() const override { return {}; }
  [[nodiscard]] std::filesystem::path library(bool /*is_32_bit*/) const override { return {}; }
  [[nodiscard]] std::vector<SignalLink> input_links() const override { return kind::links_of(plan_.inputs); }
  [[nodiscard]] std::vector<SignalLink> output_links() const override {
    return kind::links_of(plan_.outputs);
  }
  [[nodiscard]] kind::Plan plan(const kind::RigContext& /*rig*/) const override {
    return {.body = wire::encode(plan_)};
  }
  [[nodiscard]] std::optional<std::string> refuse_restoring() const override { return std::nullopt; }

  void set_parameter(kind::Setup& setup, const std::string& path, const JsonNode& value) const override {
    Parameters& changed = setup.as<PlantSetup>().parameters;
    if (changed.empty()) changed = plan_.parameters;
    assign_plant_parameter(plan_.kind, changed, path, value);
  }

  void check_parameters(kind::Setup& setup, const JsonNode& where) const override {
    check_plant_parameters(plan_, setup.as<PlantSetup>().parameters, where);
  }

  kind::Variable expose(kind::Setup& setup, const std::string& path, const Origin& where) const override {
    auto& plant = setup.as<PlantSetup>();
    const NamedPlantVariable found = find_plant_variable(
        plan_.kind, plant.parameters.empty() ? plan_.parameters : plant.parameters, path, where);
    plant.variables.push_back(found.variable);
    return {.index = static_cast<std::uint32_t>(plant.variables.size() - 1),
            .signal = found.signal,
            .write_refusal = found.write_refusal};
  }

 private:
  PlantPlan plan_;
};

class PlantSpec final : public kind::Spec {
 public:
  PlantSpec(PlantKind plant, const kind::ReadContext& context)
      : node_(context.node), plan_(read_plant(plant, *context.node, *context.signals)) {}

  [[nodiscard]] Phase phase() const override { return Phase::kPlant; }

  [[nodiscard]] kind::Ports ports() const override {
    kind::Ports ports;
    for (const PortBinding& input : plan_.inputs) ports.reads.push_back(input.link.signal);
    for (std::size_t index = 0; index < plan_.outputs.size(); ++index) {
      const SignalLink& link = plan_.outputs[index].link;
      ports.writes.push_back({link.signal, node_->members_at("outputs")[index].origin(),
                              link.conversion.scaling, link.conversion.raw_type});
    }
    return ports;
  }

  /// The target file says everything about a built-in plant.
  [[nodiscard]] kind::InputFiles input_files(const kind::BuildContext& /*context*/) const override {
    return {};
  }
  [[nodiscard]] Tick longest_period(TimeBase /*time*/) const override { return 1; }
  [[nodiscard]] Tick read_delay(SignalId /*input*/) const override { return 0; }

  [[nodiscard]] std::vector<std::pair<std::string, std::vector<double>>> shown_parameters() const override {
    std::vector<std::pair<std::string, std::vector<double>>> shown;
    shown.reserve(plan_.parameters.size());
    for (const Matrix& parameter : plan_.parameters)
      shown.emplace_back(plant_parameter_name(plan_.kind, shown.size()), parameter.values);
    return shown;
  }

  [[nodiscard]] std::shared_ptr<const kind::Built> build(
      const kind::BuildContext& /*context*/) const override {
    return std::make_shared<BuiltPlant>(plan_);
  }

 private:
  const JsonNode* node_;
  PlantPlan plan_;
};

}  // namespace

std::shared_ptr<const kind::Spec> read_dyno(const kind::ReadContext& context) {
  return std::make_shared<PlantSpec>(PlantKind::kDyno, context);
}

std::shared_ptr<const kind::Spec> read_vehicle(const kind::ReadContext& context) {
  return std::make_shared<PlantSpec>(PlantKind::kVehicle, context);
}

std::shared_ptr<const kind::Spec> read_state_space(const kind::ReadContext& context) {
  return std::make_shared<PlantSpec>(PlantKind::kStateSpace, context);
}

}  // namespace sils::builtin
