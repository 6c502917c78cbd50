#include "vecu/bind/bound_ecu.hpp"

#include <fmt/format.h>

#include "bus/base/hasher.hpp"
#include "bus/os/files.hpp"
#include "vecu/bind/calibrate/calibration_scope.hpp"
#include "vecu/bind/call_binder.hpp"
#include "vecu/bind/firmware_binder.hpp"
#include "vecu/bind/imports.hpp"
#include "vecu/bind/linked_ecu.hpp"
#include "vecu/debug/needed_libraries.hpp"

namespace sils::bind {
namespace {

void require_writable(const runtime::Location& location, const std::string& refusal, const Origin& where) {
  if (!refusal.empty()) where.fail(fmt::format("cannot write \"{}\": {}", location.path, refusal));
}

/// The scaling is found by name before the build, and C has several names for one place.
void require_scaling(const spec::BindingSpec& binding, const runtime::Location& location,
                     const CalibrationScope& names) {
  if (binding.has_scaling || binding.address || binding.path.text.starts_with("::")) return;
  if (const calibration::Object* object = names.find_scaled(binding.path, location)) {
    binding.path.origin.fail(
        fmt::format(R"(the A2L file scales this place as "{}"; bind that name, or "::{}" for the raw value)",
                    object->name, binding.path.text));
  }
}

runtime::EcuBinding make_binding(const spec::BindingSpec& spec, const Signal& signal,
                                 const runtime::Location& location) {
  const Conversion conversion{signal.type, location.type, location.bit_count, spec.scaling};
  if (!spec.method) return {{spec.signal, conversion}, location, signal.name};
  return {{spec.signal, {.signal_type = signal.type}},
          location,
          signal.name,
          runtime::PhysicalForm{{.raw_type = location.type, .raw_bits = location.bit_count}, spec.method}};
}

bool is_inside(const runtime::Location& location, const runtime::Location& block, std::uint64_t size) {
  return location.hops.empty() && block.hops.empty() && location.base == block.base &&
         location.offset - block.offset < size;
}

bool is_filled_from_frames(const runtime::Location& location, const runtime::EcuPlan& plan) {
  return std::ranges::any_of(plan.receivers, [&](const runtime::EcuReceiver& receiver) {
    return std::ranges::any_of(receiver.variables, [&](const runtime::Transfer& part) {
      return overlap(part.place, location) || is_inside(location, part.place, part.data_bytes);
    });
  });
}

bool is_in_task_view(const runtime::Location& location, const runtime::EcuPlan& plan) {
  // The word of the running task comes first, and then two words for each task.
  return plan.firmware && !plan.firmware->task_names.empty() &&
         is_inside(location, {.offset = plan.firmware->task_view},
                   4 + (8 * plan.firmware->task_names.size()));
}

bool is_in_nvm(const runtime::Location& location, const runtime::EcuPlan& plan) {
  return std::ranges::any_of(plan.image.nvm, [&](const runtime::MemoryBlock& block) {
    return is_inside(location, block.location, block.size);
  });
}

}  // namespace

BoundEcu::BoundEcu(const spec::EcuSpec& spec, const SignalCatalog& signals,
                   const std::filesystem::path& products, bool sanitize)
    : linked_(std::make_shared<LinkedEcu>(link_ecu(spec, sanitize, products))),
      names_(std::make_shared<CalibrationScope>(spec.calibration, linked_->scope)),
      warnings_(linked_->warnings) {
  plan_.image = linked_->image;
  plan_.phase = spec.phase;
  if (spec.power) plan_.power = {*spec.power, {.signal_type = signals[*spec.power].type}};
  bind_calls(spec, signals);
  bind_ports(spec, signals);
  for (const build::Located& path : spec.nvm) bind_nvm(path);
  std::ranges::copy(spec.calibration.warnings, std::back_inserter(warnings_));
  check_tunables();
  bind_parameters(spec);
}

const build::BuildResult& BoundEcu::build() const { return linked_->build; }

const CScope& BoundEcu::scope() const { return linked_->scope; }

std::optional<std::string> BoundEcu::refuse_restoring() const {
  constexpr std::uint64_t kBytesThatCostAFork = std::uint64_t{1} << 20U;
  const debug::ElfFile& library = linked_->scope.debug->elf();
  if (const auto symbol = find_stateful_import(library, linked_->system_imports)) return "it uses " + *symbol;
  std::uint64_t bytes = 0;
  for (const debug::ElfFile::Section& section : library.loaded_sections())
    bytes += section.is_writable ? section.size : 0;
  for (const auto& [name, instance] : linked_->scope.instances) bytes += instance.type.size();
  for (const runtime::RegisterRange& range : linked_->image.registers) bytes += range.size;
  return bytes > kBytesThatCostAFork ? std::optional("it has more than 1 MiB of data") : std::nullopt;
}

std::string BoundEcu::code_digest() const {
  Hasher hasher;
  for (const debug::ElfFile::Section& section : linked_->scope.debug->elf().loaded_sections()) {
    // The build id is a hash of the whole file, whose debug info contains paths.
    if (section.name == ".note.gnu.build-id") continue;
    hasher.add_number(section.size);
    hasher.add_text(section.bytes);
  }
  // The types are only in the debug info, which has paths. So the files that define the types count instead.
  const build::BuildResult& built = linked_->build;
  std::multiset<std::string> contents;
  for (const auto& files :
       {built.sources_read, built.other_files_read,
        debug::find_needed_libraries(built.library, built.objects.empty()),
        built.objects.empty() ? std::set{built.library} : std::set<std::filesystem::path>()}) {
    for (const std::filesystem::path& file : files) {
      Hasher content;
      content.add_text(os::read_file(file));
      contents.insert(content.hex());
    }
  }
  for (const std::string& content : contents) hasher.add_text(content);
  if (const std::string calibration = calibration_digest(); !calibration.empty())
    hasher.add_text(calibration);
  return hasher.hex();
}

EcuVariable BoundEcu::variable(const build::Located& path) const {
  PhysicalNumber number = names_->number(path);
  const runtime::Location& location = number.place.location;
  std::string write_refusal = write_refusal_of(number);
  return {location,
          std::move(number.signal),
          std::move(write_refusal),
          !inputs_at(location).empty() || is_filled_from_frames(location, plan_),
          is_in_nvm(location, plan_),
          std::move(number.form)};
}

std::string BoundEcu::write_refusal_of(const PhysicalNumber& number) const {
  return number.write_refusal.empty() ? refuse_host_write(number.place) : number.write_refusal;
}

std::string BoundEcu::refuse_host_write(const CObject& number) const {
  if (is_in_task_view(number.location, plan_)) return "it only shows the state of the tasks";
  const std::string refusal = refuse_write(number, linked_->scope);
  return refusal.empty() ? refuse_overwritten(number.location) : refusal;
}

std::string BoundEcu::refuse_overwritten(const runtime::Location& location) const {
  const std::set<std::string> inputs = inputs_at(location);
  return inputs.empty() ? ""
                        : fmt::format("the input binding of signal \"{}\" overwrites it", *inputs.begin());
}

std::set<std::string> BoundEcu::inputs_at(const runtime::Location& location) const {
  std::set<std::string> signals;
  // An overlapping number starts at most this many bytes earlier, which is the size of an unaligned 64-bit
  // field.
  constexpr std::uint64_t kReach = 9;
  const std::uint64_t offset = location.last_offset();
  for (auto near = inputs_by_offset_.lower_bound(offset - std::min(offset, kReach));
       near != inputs_by_offset_.end() && near->first <= offset + kReach; ++near) {
    const runtime::EcuBinding& input = plan_.inputs[near->second];
    if (overlap(input.location, location)) signals.insert(input.signal_name);
  }
  return signals;
}

std::vector<runtime::EcuParameter> BoundEcu::parameters(const std::string& path,
                                                        const JsonNode& value) const {
  if (!value.is(JsonNode::Kind::kArray)) {
    const PhysicalNumber number = names_->number({path, value.origin()});
    const runtime::Location& location = number.place.location;
    require_writable(location, write_refusal_of(number), value.origin());
    const std::optional<calibration::Element> element = names_->spec().find(path);
    const bool is_characteristic = element && element->object->kind != calibration::ObjectKind::kMeasurement;
    return {{location, number.raw_of(read_value(value, number.signal), value.origin()), is_characteristic}};
  }
  const std::optional<std::size_t> length = names_->length({path, value.origin()});
  if (length != value.items().size()) {
    value.fail_expected(names_->spec().find(path)
                            ? fmt::format(R"({} for "{}")",
                                          length ? fmt::format("a list of {} values", *length) : "one value",
                                          path)
                            : fmt::format(R"(a value for "{}", whose type is {})", path,
                                          names_->c_object({path, value.origin()}).type.spelling()));
  }
  std::vector<runtime::EcuParameter> all;
  for (std::size_t index = 0; index < value.items().size(); ++index) {
    const std::vector<runtime::EcuParameter> part =
        parameters(fmt::format("{}[{}]", path, index), value.items()[index]);
    all.insert(all.end(), part.begin(), part.end());
  }
  return all;
}

void BoundEcu::bind_calls(const spec::EcuSpec& spec, const SignalCatalog& signals) {
  const CallBinder binder(linked_->scope, signals);
  for (const spec::PointerSpec& entry : spec.pointers) {
    const CObject pointer = resolve_path(entry.pointer, linked_->scope);
    if (pointer.type.kind() != debug::CType::Kind::kPointer) {
      entry.pointer.origin.fail(
          fmt::format("\"{}\" is of type {}, not a pointer", entry.pointer.text, pointer.type.spelling()));
    }
    require_writable(pointer.location, refuse_write(pointer, linked_->scope), entry.pointer.origin);
    plan_.pointers.push_back({pointer.location, binder.bind_address(entry.target, pointer.type)});
  }
  FirmwareBinder firmware(spec, *linked_);
  auto entry = linked_->calls.begin();
  const auto bind_next = [&](const spec::CallSpec& call) {
    runtime::EcuCall bound = binder.bind_call(call, entry->function);
    bound.adapter = (entry++)->adapter;
    return bound;
  };
  for (const spec::CallSpec& call : spec.init) plan_.init.push_back(bind_next(call));
  for (const spec::EventSpec& event : spec.events) {
    plan_.events.push_back(
        {bind_next(event.call), event.when, firmware.bind_interrupt(event.interrupt, event.call)});
  }
  for (const spec::TaskSpec& task : spec.tasks) {
    plan_.tasks.push_back(
        {bind_next(task.call), task.rate, firmware.bind_interrupt(task.interrupt, task.call)});
  }
  for (const spec::CanPortSpec& port : spec.can_ports) {
    if (!port.receive) continue;
    runtime::EcuReceiver& receiver = plan_.receivers.emplace_back(
        runtime::EcuReceiver{port.bus,
                             port.accepts,
                             {},
                             bind_next(*port.receive),
                             firmware.bind_interrupt(port.interrupt, *port.receive)});
    for (const spec::ValueSpec& value : port.frame_variables)
      receiver.variables.push_back(binder.bind_frame_variable(value));
  }
  if (spec.is_firmware()) plan_.firmware = firmware.bind_firmware();
  if (plan_.firmware && spec.firmware.main) {
    // The start-up code of a microcontroller passes nothing to main(argc, argv).
    spec::CallSpec main = *spec.firmware.main;
    if (main.arguments.empty()) main.arguments.resize(entry->function.parameters.size());
    plan_.firmware->main = bind_next(main);
  }
  vector_names_ = std::move(firmware.vector_names);
  std::ranges::move(firmware.warnings, std::back_inserter(warnings_));
  for (std::size_t index = 0; index < spec.stubs.size(); ++index) {
    plan_.stubs.push_back(binder.bind_stub(spec.stubs[index], linked_->stub_prototypes[index]));
    plan_.stubs.back().unmodelled = spec.stubs[index].unmodelled;
  }
  std::ranges::copy(linked_->unmodelled_stubs, std::back_inserter(plan_.stubs));
}

void BoundEcu::bind_ports(const spec::EcuSpec& spec, const SignalCatalog& signals) {
  for (const spec::BindingSpec& input : spec.inputs) {
    const EcuVariable destination = input.address
                                        ? EcuVariable{*input.address, {}, refuse_overwritten(*input.address)}
                                        : variable(input.path);
    require_writable(destination.location, destination.write_refusal, input.path.origin);
    require_scaling(input, destination.location, *names_);
    inputs_by_offset_.emplace(destination.location.last_offset(), plan_.inputs.size());
    plan_.inputs.push_back(make_binding(input, signals[input.signal], destination.location));
  }
  std::set<SignalId> written_by_calls;
  plan_.for_each_link(runtime::Transfer::Kind::kToSignal,
                      [&](const SignalLink& link) { written_by_calls.insert(link.signal); });
  for (const spec::BindingSpec& output : spec.outputs) {
    if (written_by_calls.contains(output.signal)) {
      output.path.origin.fail(
          fmt::format("a stub or a call's result also writes \"{}\", and this output would hide it",
                      signals[output.signal].name));
    }
    const runtime::Location source =
        output.address ? *output.address : names_->number(output.path).place.location;
    require_scaling(output, source, *names_);
    plan_.outputs.push_back(make_binding(output, signals[output.signal], source));
  }
}

void BoundEcu::bind_nvm(const build::Located& path) {
  const CObject object = resolve_path(path, linked_->scope);
  if (!object.location.hops.empty() || object.location.bit_count != 0 || object.type.size() == 0) {
    path.origin.fail(
        fmt::format("\"{}\" cannot be NVM: name a whole variable or member, without a pointer", path.text));
  }
  require_writable(object.location, refuse_write(object, linked_->scope), path.origin);
  plan_.image.nvm.push_back({object.location, static_cast<std::uint32_t>(object.type.size())});
}

}  // namespace sils::bind
