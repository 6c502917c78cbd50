#pragma once

#include <algorithm>

#include <fmt/format.h>

#include "bus/base/text.hpp"
#include "vecu/oil/configuration.hpp"
#include "vecu/oil/node.hpp"

/// What the readers of the kinds of object share. Errors throw `InputError`.
namespace sils::oil {

inline constexpr std::uint64_t kLargestValue = 0xFFFF'FFFF;
inline constexpr std::size_t kMostObjects = 1000;

/// Returns the objects of that kind, if there are not too many.
std::vector<Node*> objects_of(Node& root, std::string_view kind, std::size_t most = kMostObjects);

/// Returns the position of the object that the attribute names.
std::size_t position_of(const Node& reference, const auto& objects, std::string_view kind) {
  const auto found = std::ranges::find(objects, reference.value, &Object::name);
  if (found != objects.end()) return static_cast<std::size_t>(found - objects.begin());
  const std::string name = printable(reference.value.substr(0, 200));
  reference.origin.fail(
      fmt::format(R"(there is no {} "{}"{})", kind, name, suggestion(name, names_of(objects))));
}

/// An autostart that names no mode holds in all modes.
Modes read_modes(Node& autostart, const Configuration& configuration);
/// Returns the value, which must be a name in C.
std::string function_name(const Node& attribute);

/// Reads tasks, ISRs, resources and events. The modes must have been read.
void read_scheduling(Node& root, bool has_scheduler_resource, Configuration& configuration);
/// Reads counters, alarms and schedule tables. All other objects must have been read.
void read_timing(Node& root, const std::vector<DrivenCounter>& driven_counters, Configuration& configuration);

}  // namespace sils::oil
