#include "harness/project/cases/rows/setups.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "harness/project/cases/rows/substitution.hpp"

namespace sils::project {
namespace {

bool is_open_setup(const JsonNode& node) {
  return text_under(node, "type") == "SETUP" && node.find("steps") == nullptr;
}

bool has_open_setup(const JsonNode& node) {
  return is_open_setup(node) || std::ranges::any_of(children_of(node), has_open_setup);
}

class SetupExpander {
 public:
  SetupExpander(const CaseFile& found, const JsonNode& target, const std::filesystem::path& target_folder)
      : found_(&found), target_(&target), target_folder_(&target_folder) {}

  JsonCopy expand(const JsonNode& node) {
    constexpr std::size_t kMostValues = 200'000;
    if (!open_.empty() && ++added_ > kMostValues)
      node.fail(fmt::format("the set-ups of one case can have at most {} JSON values", kMostValues));
    JsonCopy copy = JsonCopy::of_children(node, [this](const JsonNode& child) { return expand(child); });
    if (is_open_setup(node)) copy.add(steps_for(node));
    return copy;
  }

 private:
  [[nodiscard]] const JsonNode& find_setup(const JsonNode& name) const {
    constexpr std::size_t kDeepest = 8;
    std::vector<std::string> names;
    for (const JsonNode& setup : target_->members_at("setups")) {
      names.push_back(setup.key());
      if (setup.key() != name.string()) continue;
      if (std::ranges::count(open_, &setup) != 0) name.fail("a set-up cannot use itself");
      if (open_.size() == kDeepest) name.fail(fmt::format("set-ups can be nested at most {} deep", kDeepest));
      return setup;
    }
    name.fail(fmt::format(R"(the target has no "{}" under "setups"{})", name.string(),
                          suggestion_or_list(name.string(), names)));
  }

  /// The files of a set-up are beside the target, but those of a step are beside the case.
  [[nodiscard]] JsonCopy with_moved_files(const JsonNode& node) const {
    if (node.key() != "file" || !node.is(JsonNode::Kind::kString))
      return JsonCopy::of_children(node, [this](const JsonNode& child) { return with_moved_files(child); });
    return JsonCopy::string(
        node, (*target_folder_ / node.string()).lexically_proximate(found_->file.parent_path()));
  }

  JsonCopy steps_for(const JsonNode& step) {
    const JsonNode& name = step.at("name");
    const JsonNode& setup = find_setup(name);
    static_cast<void>(setup.items());
    const JsonDocument none = JsonCopy::emptied(step).finish();
    const JsonNode& values = step.find("with") != nullptr ? step.at("with") : *none;
    require_variable_names(values);
    // A name that the step does not give may be a value of the case's table.
    Substitution substitution(values, Substitution::Unknown::kKeep);
    const std::string place = setup.origin().file;
    const JsonDocument filled = substitution.apply(setup).with_key(place).finish();
    for (const JsonNode& value : values.members()) {
      if (!substitution.used().contains(value.key()))
        value.fail(fmt::format(R"(the set-up "{}" does not use "${}")", setup.key(), value.key()));
    }
    open_.push_back(&setup);
    const JsonDocument steps = expand(*with_moved_files(*filled).finish()).finish();
    open_.pop_back();
    return JsonCopy(name, *steps).with_key("steps");
  }

  const CaseFile* found_;
  const JsonNode* target_;
  const std::filesystem::path* target_folder_;
  std::vector<const JsonNode*> open_;
  std::size_t added_ = 0;
};

}  // namespace

JsonDocument expand_setups(const CaseFile& found, const JsonNode& target,
                           const std::filesystem::path& target_folder) {
  return has_open_setup(*found.document)
             ? SetupExpander(found, target, target_folder).expand(*found.document).finish()
             : found.document;
}

}  // namespace sils::project
