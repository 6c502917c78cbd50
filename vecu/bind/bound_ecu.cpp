#include "vecu/bind/bound_ecu.hpp"

#include <fmt/format.h>

#include "bus/input/text_file.hpp"
#include "vecu/bind/c_path.hpp"
#include "vecu/runtime/loaded_library.hpp"

namespace sils {
namespace {

BuildResult build_or_find(const EcuSpec& spec, const std::filesystem::path& products) {
  if (!spec.library) return build_library(spec.recipe, products);
  const std::filesystem::path file = (spec.recipe.folder / spec.library->text).lexically_normal();
  if (!std::filesystem::is_regular_file(file))
    spec.library->origin.fail("no file \"" + spec.library->text + "\"");
  return {file, 0, 0};
}

std::string refuse_write(const CObject& object, const DebugInfo& debug, const EcuPlan& plan) {
  if (object.type.is_const()) return "it is const, so the compiler may have put its value into the code";
  if (object.location.hops.empty() && !debug.elf().is_writable(object.location.offset)) {
    return "the optimiser made it a constant; build with -O0, or with -fno-toplevel-reorder under GCC";
  }
  for (const EcuBinding& input : plan.inputs) {
    if (overlap(input.location, object.location)) {
      return fmt::format("the input binding of signal \"{}\" overwrites it", input.signal_name);
    }
  }
  return {};
}

void require_writable(const EcuVariable& variable, const Origin& where) {
  if (variable.write_refusal.empty()) return;
  where.fail(fmt::format("cannot write \"{}\": {}", variable.location.path, variable.write_refusal));
}

EcuBinding make_binding(const BindingSpec& spec, const Signal& signal, const Location& location) {
  return {
      {spec.signal, {signal.type, location.type, location.bit_count, spec.scaling}}, location, signal.name};
}

}  // namespace

BoundEcu::BoundEcu(const EcuSpec& spec, const SignalCatalog& signals, const std::filesystem::path& products)
    : build_(build_or_find(spec, products)) {
  plan_.library = {build_.library.string(), file_stamp(build_.library), spec.library.has_value()};
  debug_ = std::make_shared<DebugInfo>(build_.library);
  plan_.phase = spec.phase;
  for (const Located& call : spec.init) plan_.init.push_back(bind_call(call));
  for (const TaskSpec& task : spec.tasks) plan_.tasks.push_back({bind_call(task.call), task.rate});
  for (const BindingSpec& input : spec.inputs) {
    const EcuVariable destination = variable(input.path);
    require_writable(destination, input.path.origin);
    plan_.inputs.push_back(make_binding(input, signals[input.signal], destination.location));
  }
  for (const BindingSpec& output : spec.outputs) {
    plan_.outputs.push_back(
        make_binding(output, signals[output.signal], resolve_number(output.path, *debug_).location));
  }
  for (const JsonNode& value : spec.parameters) {
    for (EcuParameter& parameter : parameters(value.key(), value))
      plan_.parameters.push_back(std::move(parameter));
  }
}

EcuVariable BoundEcu::variable(const Located& path) const {
  const CObject object = resolve_number(path, *debug_);
  EcuVariable variable{object.location, {}, refuse_write(object, *debug_, plan_)};
  variable.signal.name = path.text;
  variable.signal.type = object.location.type;
  variable.signal.enumeration = object.type.enumerators();
  if (object.location.bit_count != 0) {
    const IntegerRange range = integer_range(object.location.type, object.location.bit_count);
    variable.signal.min = static_cast<Number>(range.lowest);
    variable.signal.max = static_cast<Number>(range.highest);
  }
  return variable;
}

std::vector<EcuParameter> BoundEcu::parameters(const std::string& path, const JsonNode& value) const {
  if (!value.is(JsonNode::Kind::kArray)) {
    const EcuVariable destination = variable({path, value.origin()});
    require_writable(destination, value.origin());
    return {{destination.location, read_value(value, destination.signal)}};
  }
  const CType type = resolve_path({path, value.origin()}, *debug_).type;
  if (type.kind() != CType::Kind::kArray || type.length() != value.items().size()) {
    value.fail_expected(fmt::format("a value for \"{}\", whose type is {}", path, type.spelling()));
  }
  std::vector<EcuParameter> all;
  for (std::size_t index = 0; index < value.items().size(); ++index) {
    const std::vector<EcuParameter> part =
        parameters(fmt::format("{}[{}]", path, index), value.items()[index]);
    all.insert(all.end(), part.begin(), part.end());
  }
  return all;
}

EcuCall BoundEcu::bind_call(const Located& call) const {
  std::string name(trim(call.text));
  if (name.ends_with("()")) name.resize(name.size() - 2);
  const CFunction function = debug_->function(name, call.origin);
  if (!function.parameters.empty() || function.result.kind() == CType::Kind::kRecord) {
    call.origin.fail(fmt::format("\"{}\" takes arguments or returns a struct, so it cannot be called", name));
  }
  return {function.address};
}

}  // namespace sils
