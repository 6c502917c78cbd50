#include "vecu/bind/call_binder.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace sils::bind {
namespace {

using ValueKind = spec::ValueSpec::Kind;
using Direction = spec::ValueSpec::Direction;

bool is_pointer_or_reference(const debug::CType& type) {
  return type.kind() == debug::CType::Kind::kPointer || type.kind() == debug::CType::Kind::kReference;
}

/// Slot 0 is the result.
CObject slot_of(const std::string& function, const debug::CFunction& prototype, std::size_t slot) {
  CObject object{{}, slot == 0 ? prototype.result : prototype.parameters[slot - 1]};
  object.location.path = slot == 0 ? fmt::format("(the result of {})", function)
                                   : fmt::format("(argument {} of {})", slot, function);
  return object;
}

/// Each source file has its own copy of a type in the debug info, so types are compared by content.
bool is_same_type(const debug::CType& left, const debug::CType& right) {
  if (left.kind() != right.kind()) return false;
  if (left.kind() == debug::CType::Kind::kNumber) {
    return left.size() == right.size() && left.scalar().has_value() == right.scalar().has_value() &&
           is_float(left.scalar().value_or(Type::kU8)) == is_float(right.scalar().value_or(Type::kU8));
  }
  if (left.kind() != debug::CType::Kind::kRecord || left.is_incomplete() || right.is_incomplete())
    return true;
  return left.size() == right.size() && left.tag_name() == right.tag_name() &&
         names_of(left.members()) == names_of(right.members());
}

/// This follows C, where the address of an array or a struct is also the address of its first part.
bool can_point_at(const debug::CType& pointee, const debug::CType& object) {
  const bool takes_anything =
      pointee.kind() == debug::CType::Kind::kVoid || (pointee.scalar() && pointee.size() == 1);
  if (takes_anything || is_same_type(pointee, object)) return true;
  if (object.kind() == debug::CType::Kind::kArray) return can_point_at(pointee, object.element());
  const std::vector<debug::CMember> members = object.members();
  return pointee.kind() == debug::CType::Kind::kRecord && !members.empty() &&
         can_point_at(pointee, members.front().type);
}

Value constant_for(const spec::ValueSpec& value, const runtime::Location& place) {
  Signal rules;
  rules.name = place.path;
  rules.type = place.type;
  if (const auto error = refuse_value(value.number, rules)) value.origin.fail(*error);
  return to_value(value.number, place.type).value_or(0);
}

runtime::Transfer bind_frame_part(const spec::ValueSpec& value, const CObject& place,
                                  runtime::Transfer::Kind direction) {
  runtime::Transfer transfer{.kind = direction, .place = place.location, .part = value.part};
  const auto fail_needs = [&](std::string_view needed) {
    value.origin.fail(fmt::format("{} is of type {}, but a frame's \"{}\" needs {}", place.location.path,
                                  place.type.spelling(),
                                  runtime::kFramePartNames.at(static_cast<std::size_t>(value.part)), needed));
  };
  if (value.part != runtime::FramePart::kData) {
    if (is_float(place.type.scalar().value_or(Type::kF64))) fail_needs("an integer");
    transfer.place = require_number(place, value.origin).location;
  } else if (!is_pointer_or_reference(place.type)) {
    const bool is_argument = direction == runtime::Transfer::Kind::kFromFrame && value.path.empty();
    if (place.type.size() == 0 || place.location.bit_count != 0 || (is_argument && !place.type.scalar()))
      fail_needs("a pointer or an array");
    transfer.data_bytes = static_cast<std::uint32_t>(std::min<std::uint64_t>(place.type.size(), UINT16_MAX));
  }
  return transfer;
}

}  // namespace

runtime::EcuCall CallBinder::bind_call(const spec::CallSpec& call, const debug::CFunction& function) const {
  const std::string& name = call.function.text;
  if (call.arguments.size() != function.parameters.size() ||
      call.arguments.size() > runtime::EcuCall::kMostArguments) {
    std::vector<std::string> types;
    types.reserve(function.parameters.size());
    for (const debug::CType& parameter : function.parameters) types.push_back(parameter.spelling());
    call.function.origin.fail(fmt::format(
        "{}({}) takes {} arguments, but is given {}; an argument is an &address, a number or a signal", name,
        fmt::join(types, ", "), types.size(), call.arguments.size()));
  }
  runtime::EcuCall bound{function.address, {}, {}, {}};
  for (std::uint32_t slot = 1; slot <= call.arguments.size(); ++slot) {
    bound.before.push_back(bind_argument(call.arguments[slot - 1], slot_of(name, function, slot)));
    bound.before.back().slot = slot;
  }
  if (call.result) bound.after.push_back(out_of_ecu(*call.result, slot_of(name, function, 0)));
  return bound;
}

runtime::Stub CallBinder::bind_stub(const spec::StubSpec& stub, const debug::CFunction& prototype) const {
  const std::string& name = stub.name.text;
  runtime::Stub bound{"the count of calls to " + name, {}};
  for (const spec::StubVariantSpec& variant : stub.variants) {
    if (variant.arguments.size() > prototype.parameters.size()) {
      variant.origin.fail(fmt::format("{} arguments are listed, but the sources declare \"{}\" with {}",
                                      variant.arguments.size(), name, prototype.parameters.size()));
    }
    runtime::StubVariant& result = bound.variants.emplace_back();
    for (std::uint32_t slot = 0; slot <= variant.arguments.size(); ++slot) {
      for (const spec::ValueSpec& value : slot == 0 ? variant.result : variant.arguments[slot - 1]) {
        result.transfers.push_back(bind_stub_value(value, slot_of(name, prototype, slot), slot == 0));
        result.transfers.back().slot = slot;
      }
    }
    std::ranges::stable_partition(result.transfers, [](const runtime::Transfer& one) {
      return one.kind == runtime::Transfer::Kind::kMatch;
    });
    result.transmits_on = variant.transmits_on;
    result.actions = variant.actions;
    if (const std::optional<spec::ValueSpec> counter = variant.counter)
      result.counter = link(*counter, {.type = Type::kU64});
  }
  return bound;
}

std::optional<runtime::Location> CallBinder::bind_address(const spec::ValueSpec& value,
                                                          const debug::CType& pointer) const {
  if (value.kind == ValueKind::kNumber) {
    if (value.number == 0) return std::nullopt;
    return runtime::Location{.base = runtime::Location::Base::kAbsolute,
                             .offset = constant_for(value, {.type = Type::kU64, .path = "an address"})};
  }
  if (value.kind != ValueKind::kAddress && value.kind != ValueKind::kVariable) {
    value.origin.fail(
        fmt::format("a {} needs an address; bind the signal to one of \"instances\" and pass that with &",
                    pointer.spelling()));
  }
  CObject object = find_variable(value);
  if (value.kind == ValueKind::kVariable && object.type.kind() == debug::CType::Kind::kPointer) {
    object = resolve_within(object, {"[0]", value.origin}, *scope_);
  } else if (value.kind == ValueKind::kVariable && object.type.kind() != debug::CType::Kind::kArray &&
             pointer.kind() == debug::CType::Kind::kPointer) {
    value.origin.fail(fmt::format("a {} needs an address; write &{}", pointer.spelling(), value.path));
  }
  if (object.location.bit_count != 0 ||
      !can_point_at(scope_->debug->complete(pointer.target()), object.type)) {
    value.origin.fail(fmt::format("a {} cannot point at \"{}\", which is of type {}", pointer.spelling(),
                                  value.path, object.type.spelling()));
  }
  return object.location;
}

runtime::Transfer CallBinder::bind_frame_variable(const spec::ValueSpec& value) const {
  const CObject variable = resolve_path({value.path, value.origin}, *scope_);
  if (const std::string error = refuse_write(variable, *scope_); !error.empty()) {
    value.origin.fail(fmt::format("cannot write \"{}\": {}", value.path, error));
  }
  return bind_frame_part(value, variable, runtime::Transfer::Kind::kFromFrame);
}

runtime::Transfer CallBinder::bind_argument(const spec::ValueSpec& value, const CObject& slot) const {
  if (value.kind == ValueKind::kFramePart)
    return bind_frame_part(value, slot, runtime::Transfer::Kind::kFromFrame);
  if (!is_pointer_or_reference(slot.type)) return into_ecu(value, slot);
  runtime::Transfer transfer{.kind = runtime::Transfer::Kind::kFromAddress, .place = slot.location};
  transfer.source =
      bind_address(value, slot.type).value_or(runtime::Location{.base = runtime::Location::Base::kAbsolute});
  return transfer;
}

runtime::Transfer CallBinder::bind_stub_value(const spec::ValueSpec& value, const CObject& slot,
                                              bool is_result) const {
  if (is_result && slot.type.kind() == debug::CType::Kind::kVoid)
    value.origin.fail("the sources declare this function void, so it returns nothing");
  if (is_result && is_pointer_or_reference(slot.type)) return bind_argument(value, slot);
  const bool is_pointer = slot.type.kind() == debug::CType::Kind::kPointer;
  std::string rest = value.member;
  const bool is_frame_data = value.kind == ValueKind::kFramePart && value.part == runtime::FramePart::kData;
  if (rest.empty() && is_pointer && !is_frame_data) rest = "[0]";
  if (!rest.empty() && !rest.starts_with('[')) rest.insert(0, is_pointer ? "->" : ".");
  const CObject place = resolve_within(slot, {rest, value.origin}, *scope_);
  if (value.kind == ValueKind::kFramePart)
    return bind_frame_part(value, place, runtime::Transfer::Kind::kToFrame);
  if (value.kind == ValueKind::kSleep) {
    return {.kind = runtime::Transfer::Kind::kToSleep,
            .place = require_number(place, value.origin).location,
            .nanoseconds = static_cast<double>(value.number)};
  }
  const bool is_by_value = !is_result && place.location.hops.empty();
  if (value.kind == ValueKind::kNumber && (is_by_value || (!is_result && place.type.is_const()))) {
    runtime::Transfer match = into_ecu(value, place);
    match.kind = runtime::Transfer::Kind::kMatch;
    return match;
  }
  const bool is_given_by_ecu = is_by_value || (!is_result && place.type.is_const());
  if (value.kind == ValueKind::kSignal && (value.direction == Direction::kFromEcu ||
                                           (value.direction == Direction::kByPrototype && is_given_by_ecu))) {
    return out_of_ecu(value, place);
  }
  if (is_given_by_ecu) {
    value.origin.fail(fmt::format(
        "{} is passed by value or as const, so the stub cannot use it to return a value to the ECU",
        place.location.path));
  }
  return bind_argument(value, place);
}

runtime::Transfer CallBinder::into_ecu(const spec::ValueSpec& value, const CObject& place) const {
  runtime::Transfer transfer{.place = require_number(place, value.origin).location};
  if (value.kind == ValueKind::kNumber) {
    transfer.constant = constant_for(value, transfer.place);
  } else if (value.kind == ValueKind::kSignal) {
    transfer.kind = runtime::Transfer::Kind::kFromSignal;
    transfer.link = link(value, transfer.place);
  } else if (value.kind == ValueKind::kTime) {
    transfer.kind = runtime::Transfer::Kind::kFromTime;
    transfer.constant = static_cast<Value>(value.number);
  } else if (value.kind == ValueKind::kVariable) {
    const std::vector<EnumEntry> names = place.type.enumerators();
    if (const auto named = std::ranges::find(names, value.path, &EnumEntry::name); named != names.end()) {
      return into_ecu({.number = named->value, .origin = value.origin}, place);
    }
    transfer.kind = runtime::Transfer::Kind::kFromVariable;
    transfer.source = require_number(find_variable(value), value.origin).location;
    transfer.link.conversion = {transfer.source.type, transfer.place.type, 0, {}};
  } else {
    value.origin.fail(fmt::format("{} is of type {}, so it cannot take an address", place.location.path,
                                  place.type.spelling()));
  }
  return transfer;
}

runtime::Transfer CallBinder::out_of_ecu(const spec::ValueSpec& value, const CObject& place) const {
  runtime::Transfer transfer{.kind = runtime::Transfer::Kind::kToSignal,
                             .place = require_number(place, value.origin).location};
  transfer.link = link(value, transfer.place);
  return transfer;
}

SignalLink CallBinder::link(const spec::ValueSpec& value, const runtime::Location& place) const {
  return {value.signal, {(*signals_)[value.signal].type, place.type, place.bit_count, value.scaling}};
}

CObject CallBinder::find_variable(const spec::ValueSpec& value) const {
  try {
    return resolve_path({value.path, value.origin}, *scope_);
  } catch (const InputError&) {
    // An unknown name was treated as a variable, but it may be a misspelt signal.
    const bool is_like_signal =
        signals_->can_explain(value.path) || !suggestion(value.path, names_of(signals_->all())).empty();
    if (value.kind == ValueKind::kAddress || !is_like_signal) throw;
    value.origin.fail(signals_->describe_missing(value.path));
  }
}

}  // namespace sils::bind
