// This file reads tasks, ISRs, resources and events.
#include "vecu/oil/objects.hpp"

namespace sils::oil {
namespace {

constexpr std::size_t kMostTasks = 250;
constexpr std::size_t kMostIsrs = 250;
constexpr std::uint64_t kMostActivations = 255;

void read_resources(Node& root, bool has_scheduler_resource, std::vector<Resource>& resources) {
  const std::vector<Node*> nodes = objects_of(root, "RESOURCE");
  for (const Node* node : nodes) resources.push_back({{node->value, node->origin}, false, resources.size()});
  if (has_scheduler_resource && std::ranges::count(resources, kSchedulerResource, &Object::name) == 0)
    resources.push_back({{std::string(kSchedulerResource), root.origin}, false, resources.size()});
  std::map<std::size_t, std::size_t> links;
  for (std::size_t index = 0; index < nodes.size(); ++index) {
    Node* property = nodes[index]->find("RESOURCEPROPERTY");
    if (property == nullptr || property->choice({"STANDARD", "INTERNAL", "LINKED"}) == 0) continue;
    resources[index].is_internal = property->value == "INTERNAL";
    if (!resources[index].is_internal)
      links[index] = position_of(property->require("LINKEDRESOURCE"), resources, "RESOURCE");
  }
  for (const auto& [index, first] : links) {
    std::size_t last = first;
    for (std::size_t step = 0; step < links.size() && links.contains(last); ++step) last = links.at(last);
    Resource& resource = resources[index];
    if (links.contains(last) || resources[last].is_internal)
      resource.origin.fail(fmt::format("the links of {} must lead to a STANDARD resource", resource.name));
    resource.root = last;
  }
}

std::vector<std::size_t> read_references(Node& node, std::string_view kind, const auto& objects) {
  std::set<std::size_t> positions;
  for (const Node* reference : node.all(kind)) positions.insert(position_of(*reference, objects, kind));
  return {positions.begin(), positions.end()};
}

std::size_t count_internal(const std::vector<std::size_t>& resources, const Configuration& configuration) {
  return static_cast<std::size_t>(std::ranges::count_if(
      resources, [&](std::size_t resource) { return configuration.resources[resource].is_internal; }));
}

Task read_task(Node& node, const Configuration& configuration) {
  Task task{{node.value, node.origin}};
  task.priority = static_cast<std::uint32_t>(node.require("PRIORITY").number(0, kLargestValue));
  task.activations = static_cast<std::uint32_t>(node.number_at("ACTIVATION", 1, kMostActivations, 1));
  if (const Node* schedule = node.find("SCHEDULE"))
    task.is_preemptive = schedule->choice({"FULL", "NON"}) == 0;
  if (node.flag_at("AUTOSTART")) task.autostart = read_modes(node.require("AUTOSTART"), configuration);
  task.resources = read_references(node, "RESOURCE", configuration.resources);
  task.events = read_references(node, "EVENT", configuration.events);
  if (!task.events.empty() && task.activations > 1)
    node.require("ACTIVATION").fail_expected("1 for a task that has an EVENT");
  if (count_internal(task.resources, configuration) > 1)
    node.origin.fail(fmt::format("{} has more than one INTERNAL resource", task.name));
  return task;
}

Isr read_isr(Node& node, const Configuration& configuration) {
  Isr isr{{node.value, node.origin}, node.value};
  if (const Node* handler = node.find("HANDLER")) isr.function = function_name(*handler);
  // ERIKA gives the handler of a processor's trap no category.
  isr.category = node.find("TRAP") != nullptr && node.find("CATEGORY") == nullptr
                     ? 1
                     : static_cast<int>(node.require("CATEGORY").number(1, 2));
  isr.priority = static_cast<std::uint32_t>(node.number_at("PRIORITY", 0, kLargestValue, 0));
  isr.resources = read_references(node, "RESOURCE", configuration.resources);
  if (isr.category == 1 && !isr.resources.empty())
    node.origin.fail(fmt::format("{} has category 1, so it cannot have a RESOURCE", isr.name));
  for (const std::size_t position : isr.resources) {
    const Resource& resource = configuration.resources[position];
    if (resource.is_internal || configuration.resources[resource.root].name == kSchedulerResource) {
      node.origin.fail(
          fmt::format("{} is an ISR, so it cannot have the resource {}", isr.name, resource.name));
    }
  }
  return isr;
}

/// MASK = AUTO gives the lowest bit that no other event of the same tasks has.
void choose_masks(Configuration& configuration) {
  std::vector<Event>& events = configuration.events;
  for (std::size_t index = 0; index < events.size(); ++index) {
    if (events[index].mask != 0) continue;
    std::uint32_t taken = 0;
    for (const Task& task : configuration.tasks) {
      if (!std::ranges::binary_search(task.events, index)) continue;
      for (const std::size_t other : task.events) taken |= events[other].mask;
    }
    events[index].mask = ~taken & (taken + 1);
    if (events[index].mask == 0) {
      events[index].origin.fail(
          fmt::format("no bit is left for {}; an event mask has 32 bits", events[index].name));
    }
  }
}

}  // namespace

void read_scheduling(Node& root, bool has_scheduler_resource, Configuration& configuration) {
  read_resources(root, has_scheduler_resource, configuration.resources);
  for (Node* node : objects_of(root, "EVENT")) {
    const Node* mask = node->find("MASK");
    const std::uint64_t bits = mask != nullptr && mask->value != "AUTO" ? mask->number(1, kLargestValue) : 0;
    configuration.events.push_back({{node->value, node->origin}, static_cast<std::uint32_t>(bits)});
  }
  for (Node* node : objects_of(root, "TASK", kMostTasks))
    configuration.tasks.push_back(read_task(*node, configuration));
  for (Node* node : objects_of(root, "ISR", kMostIsrs))
    configuration.isrs.push_back(read_isr(*node, configuration));
  choose_masks(configuration);
}

}  // namespace sils::oil
