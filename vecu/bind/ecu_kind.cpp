#include "vecu/bind/ecu_kind.hpp"

#include <algorithm>
#include <cmath>

#include "vecu/bind/c_code.hpp"
#include "vecu/bind/c_path.hpp"
#include "vecu/bind/calibrate/physical_number.hpp"
#include "vecu/bind/model_files.hpp"
#include "vecu/spec/can_spec.hpp"
#include "vecu/spec/firmware_spec.hpp"

namespace sils::bind {
namespace {

constexpr std::string_view kCannotBeForced =
    "is an ECU variable, which cannot be forced: the ECU's own writes would overwrite the forced value";

void fill_in_tolerances(Condition& condition, std::span<const double> half_raw_steps) {
  if (std::isnan(condition.tolerance)) condition.tolerance = half_raw_steps[condition.actual.signal];
  for (Condition& part : condition.of) fill_in_tolerances(part, half_raw_steps);
}

/// The order is that of `VirtualEcu`'s function numbers.
std::vector<std::string> stepped_functions(const spec::EcuSpec& code, const BoundEcu& built) {
  std::vector<std::string> names;
  names.reserve(code.tasks.size() + code.events.size() + code.can_ports.size() + 1);
  for (const spec::TaskSpec& task : code.tasks) names.push_back(task.call.function.text);
  for (const spec::EventSpec& event : code.events) names.push_back(event.call.function.text);
  for (const spec::CanPortSpec& port : code.can_ports) {
    if (port.receive) names.push_back(port.receive->function.text);
  }
  names.emplace_back("(init)");
  if (code.is_firmware()) names.push_back(code.firmware.main ? code.firmware.main->function.text : "(main)");
  names.insert(names.end(), built.vector_names().begin(), built.vector_names().end());
  return names;
}

class BuiltEcu final : public kind::Built {
 public:
  BuiltEcu(const spec::EcuSpec& code, const kind::BuildContext& context)
      : ecu_(code, *context.signals, context.build_folder, context.sanitize),
        functions_(stepped_functions(code, ecu_)) {}

  [[nodiscard]] const BoundEcu& code() const { return ecu_; }

  [[nodiscard]] std::vector<std::string> warnings() const override { return ecu_.warnings(); }
  [[nodiscard]] std::filesystem::path library(bool /*is_32_bit*/) const override {
    return ecu_.build().library;
  }
  [[nodiscard]] std::vector<SignalLink> input_links() const override {
    return links(runtime::Transfer::Kind::kFromSignal);
  }
  [[nodiscard]] std::vector<SignalLink> output_links() const override {
    return links(runtime::Transfer::Kind::kToSignal);
  }

  [[nodiscard]] kind::Plan plan(const kind::RigContext& rig) const override {
    runtime::EcuPlan own = ecu_.plan();
    for (runtime::EcuEvent& event : own.events) fill_in_tolerances(event.when, rig.half_raw_steps);
    kind::Plan result{.body = wire::encode(own),
                      .library = own.image.library.path,
                      .has_probe = own.image.probe || own.image.observed,
                      .functions = functions_};
    if (own.image.glue) result.readable.push_back(own.image.glue->path);
    return result;
  }

  [[nodiscard]] std::optional<std::string> refuse_restoring() const override {
    return ecu_.refuse_restoring();
  }

  void set_parameter(kind::Setup& setup, const std::string& path, const JsonNode& value) const override {
    std::ranges::move(ecu_.parameters(path, value),
                      std::back_inserter(setup.as<runtime::EcuSetup>().parameters));
  }

  /// Only the code itself knows how its parameters depend on each other.
  void check_parameters(kind::Setup& /*setup*/, const JsonNode& /*where*/) const override {}

  kind::Variable expose(kind::Setup& setup, const std::string& path, const Origin& where) const override {
    const EcuVariable found = ecu_.variable({path, where});
    std::vector<runtime::ExposedVariable>& exposed = setup.as<runtime::EcuSetup>().variables;
    kind::Variable variable{.force_refusal = std::string(kCannotBeForced)};
    variable.index = static_cast<std::uint32_t>(exposed.size());
    variable.signal = found.signal;
    variable.is_computed = !found.is_input;
    variable.survives_power_off = found.is_in_nvm;
    variable.write_refusal = found.write_refusal;
    for (const runtime::EcuBinding& output : ecu_.plan().outputs) {
      if (overlap(output.location, found.location)) variable.shown_by.push_back(output.link.signal);
    }
    exposed.push_back({found.location, found.form});
    return variable;
  }

 private:
  [[nodiscard]] std::vector<SignalLink> links(runtime::Transfer::Kind direction) const {
    std::vector<SignalLink> found;
    ecu_.plan().for_each_link(direction, [&](const SignalLink& link) { found.push_back(link); });
    return found;
  }

  BoundEcu ecu_;
  std::vector<std::string> functions_;
};

class EcuKind final : public kind::Spec {
 public:
  explicit EcuKind(spec::EcuSpec code) : code_(std::move(code)) {}

  [[nodiscard]] const spec::EcuSpec& code() const { return code_; }

  [[nodiscard]] Phase phase() const override { return code_.phase; }

  [[nodiscard]] kind::Ports ports() const override {
    const auto runs_at_once = [](const spec::TaskSpec& task) { return task.rate.offset_ticks == 0; };
    const auto has_enable = [](const spec::TaskSpec& task) { return task.interrupt.enabled.has_value(); };
    kind::Ports ports{.power = code_.power,
                      .may_be_idle = code_.power || code_.is_firmware() ||
                                     std::ranges::any_of(code_.tasks, has_enable) ||
                                     (code_.init.empty() && std::ranges::none_of(code_.tasks, runs_at_once))};
    for (const spec::ValueSpec& use : code_.signal_uses()) {
      if (use.direction == spec::ValueSpec::Direction::kToEcu) {
        ports.reads.push_back(use.signal);
      } else {
        (use.direction == spec::ValueSpec::Direction::kFromEcu ? ports.writes : ports.undirected)
            .push_back({use.signal, use.origin, use.scaling});
      }
    }
    ports.frame_ports.assign(code_.can_ports.begin(), code_.can_ports.end());
    return ports;
  }

  /// A controller is the code under test, which the implementer writes.
  [[nodiscard]] kind::InputFiles input_files(const kind::BuildContext& context) const override {
    if (code_.phase == Phase::kController) return {};
    kind::InputFiles found = find_model_files(code_, context.build_folder);
    std::vector<std::filesystem::path> files = code_.calibration.a2l_files();
    for (const spec::DataSetSpec& data_set : code_.calibration.data_sets) files.push_back(data_set.file);
    for (const std::filesystem::path& file : files) {
      found.files.push_back({"file " + file.lexically_relative(code_.recipe.folder).string(), file,
                             kind::InputFile::Format::kBytes, code_.recipe.encoding, true});
    }
    return found;
  }

  [[nodiscard]] Tick longest_period(TimeBase /*time*/) const override {
    Tick longest = 1;
    for (const spec::TaskSpec& task : code_.tasks) longest = std::max(longest, task.rate.period_ticks);
    return longest;
  }

  [[nodiscard]] Tick read_delay(SignalId input) const override {
    if (code_.firmware.main || !code_.events.empty() || code_.power == input) return 0;
    Tick delay = kNever;
    for (const spec::TaskSpec& task : code_.tasks) delay = std::min(delay, task.rate.period_ticks - 1);
    return delay;
  }

  /// The author of a case must not learn the names in compiled code.
  [[nodiscard]] std::vector<std::pair<std::string, std::vector<double>>> shown_parameters() const override {
    return {};
  }

  [[nodiscard]] std::shared_ptr<const kind::Built> build(const kind::BuildContext& context) const override {
    return std::make_shared<BuiltEcu>(code_, context);
  }

 private:
  spec::EcuSpec code_;
};

std::shared_ptr<const kind::Spec> read_c_code(Phase phase, const kind::ReadContext& context) {
  spec::EcuSpec code =
      spec::read_ecu_spec(*context.node, phase, context.folder, *context.signals, context.time);
  spec::read_can_ports(*context.node, *context.buses, *context.signals, code);
  spec::settle_firmware(*context.node, code);
  code.recipe.secrets = {context.secrets_identity, context.find_secrets};
  code.recipe.encoding = context.encoding.or_declared_in(*context.node);
  for (const std::string& flag : code.recipe.flags) {
    if (flag.starts_with("-finput-charset="))
      code.recipe.encoding.name = find_encoding(flag.substr(flag.find('=') + 1)).value_or("");
  }
  spec::read_calibration(*context.node, *context.signals, code);
  return component_of(std::move(code));
}

}  // namespace

std::shared_ptr<const kind::Spec> read_vecu(const kind::ReadContext& context) {
  return read_c_code(Phase::kController, context);
}

std::shared_ptr<const kind::Spec> read_model(const kind::ReadContext& context) {
  return read_c_code(Phase::kPlant, context);
}

const spec::EcuSpec* c_code_of(const kind::Spec& component) {
  const auto* ecu = dynamic_cast<const EcuKind*>(&component);
  return ecu != nullptr ? &ecu->code() : nullptr;
}

const BoundEcu& c_code_of(const kind::Built& component) {
  return dynamic_cast<const BuiltEcu&>(component).code();
}

std::shared_ptr<const kind::Spec> component_of(spec::EcuSpec code) {
  return std::make_shared<EcuKind>(std::move(code));
}

kind::Variable unchecked_variable(const spec::EcuSpec& code, const std::string& path) {
  const auto is_its_binding = [&](const spec::BindingSpec& input) { return input.path.text == path; };
  kind::Variable variable{.is_computed = std::ranges::none_of(code.inputs, is_its_binding),
                          .force_refusal = std::string(kCannotBeForced)};
  const std::optional<calibration::Element> element = code.calibration.find(path);
  if (element && element->object->problem.empty()) {
    const runtime::Location place{.type = element->object->type, .path = path};
    variable.signal = PhysicalNumber::of_a2l({place, {}}, *element->object, element->axis).signal;
  }
  return variable;
}

}  // namespace sils::bind
