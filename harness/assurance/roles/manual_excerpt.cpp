#include "harness/assurance/roles/manual_excerpt.hpp"

#include <algorithm>
#include <set>
#include <sstream>

#include <fmt/format.h>

#include "bus/base/log.hpp"
#include "harness/assurance/roles/role_assets.hpp"
#include "harness/project/target/target.hpp"

namespace sils::assurance::roles {
namespace {

/// A part of the manual is of use only to people, or only in a target that has such a thing.
enum class Needs : std::uint8_t { kPerson, kBus, kFrames, kSetups, kParameters };

struct OptionalPart {
  Needs needs;
  /// The part is each section, table row, list item or paragraph that starts with this text.
  std::string_view start;
};

constexpr auto kOptionalParts = std::to_array<OptionalPart>({
    {Needs::kPerson, "| `skip` |"},
    {Needs::kPerson, "| `wall_limit` |"},
    {Needs::kPerson, "| `preemptions` |"},
    {Needs::kPerson, "| `wide_checks` |"},
    {Needs::kPerson, "| `submitted_hash` |"},
    {Needs::kPerson, "| `VECTORS` |"},
    {Needs::kPerson, "| `REPLAY` |"},
    {Needs::kPerson, "| `matches` |"},
    {Needs::kPerson, "**Stimulus files.**"},
    {Needs::kPerson, "### Matches"},
    {Needs::kPerson, "### Results"},
    {Needs::kPerson, "- it is `matches`"},
    {Needs::kPerson, "A variable in `nvm`"},
    {Needs::kPerson, "## Errors and warnings"},
    {Needs::kPerson, "### Seeds"},
    {Needs::kPerson, "## Review and the gate"},
    {Needs::kParameters, "| `parameters` |"},
    {Needs::kParameters, "In place of a signal,"},
    {Needs::kSetups, "| `SETUP` |"},
    {Needs::kSetups, "## Shared set-ups"},
    {Needs::kBus, "| `DROP`, `DELAY`"},
    {Needs::kBus, "| `period`, `absent` |"},
    {Needs::kBus, "# CAN"},
    {Needs::kFrames, "| `UDS` |"},
    {Needs::kFrames, "| `answer` |"},
    {Needs::kFrames, "# UDS"},
});

/// Returns the level of a heading, or 0 for another line.
std::size_t heading_level(std::string_view line) {
  return std::min(line.find_first_not_of('#'), line.size());
}

bool continues_part(std::string_view first_line, std::string_view line) {
  if (const std::size_t level = heading_level(first_line); level != 0)
    return heading_level(line) == 0 || heading_level(line) > level;
  if (first_line.starts_with('|')) return false;
  return first_line.starts_with("- ") ? line.starts_with("  ") : !line.empty();
}

std::string section_of(std::string_view page, std::string_view heading) {
  const std::string_view text = role_assets(page).value_or("");
  const std::size_t start = text.find(fmt::format("\n## {}\n", heading));
  return std::string(text.substr(start, text.find("\n## ", start + 1) - start));
}

/// A model cannot follow a link.
std::string without_links(std::string text) {
  for (std::size_t middle = text.find("]("); middle != std::string::npos; middle = text.find("](", middle)) {
    text.erase(middle, text.find(')', middle) + 1 - middle);
    text.erase(text.rfind('[', middle - 1), 1);
  }
  return text;
}

std::set<Needs> needs_met_by(const std::filesystem::path& target_file) {
  const SilencedLog silence;
  try {
    const project::Target target = project::read_target_without_requirements(target_file);
    const auto has_parameters = [](const project::ComponentSpec& component) {
      return !component.own->shown_parameters().empty();
    };
    const auto has_frames = [](const project::ComponentSpec& component) {
      return !component.frame_ports.empty();
    };
    std::set<Needs> met;
    if (!target.buses->all().empty()) met.insert(Needs::kBus);
    if (std::ranges::any_of(target.components, has_frames)) met.insert(Needs::kFrames);
    if (!target.document->members_at("setups").empty()) met.insert(Needs::kSetups);
    if (std::ranges::any_of(target.components, has_parameters)) met.insert(Needs::kParameters);
    return met;
  } catch (const InputError&) {
    // The server must start, so that its tools can report the unusable target.
    return {Needs::kBus, Needs::kFrames, Needs::kSetups, Needs::kParameters};
  }
}

}  // namespace

std::string manual_for_author(const std::filesystem::path& target) {
  const std::set<Needs> met = needs_met_by(target);
  std::istringstream lines(without_links(fmt::format(
      "{}\n{}\n{}\n# The rig\n{}\n# CAN\n{}{}{}\n# UDS\n{}{}{}", role_assets("test-ir.md").value_or(""),
      role_assets("expressions.md").value_or(""), role_assets("tables.md").value_or(""),
      section_of("target-file.md", "Time"), section_of("can.md", "Signals"), section_of("can.md", "Faults"),
      section_of("can.md", "Checks"), section_of("uds.md", "Requests"), section_of("uds.md", "Bytes"),
      section_of("uds.md", "Answers"))));
  std::string text;
  std::string left_out;
  for (std::string line; std::getline(lines, line);) {
    if (!left_out.empty() && continues_part(left_out, line)) continue;
    const auto starts_unmet_part = [&](const OptionalPart& part) {
      return line.starts_with(part.start) && !met.contains(part.needs);
    };
    left_out = std::ranges::any_of(kOptionalParts, starts_unmet_part) ? line : "";
    if (left_out.empty() && !(line.empty() && text.ends_with("\n\n"))) text += line + "\n";
  }
  return text;
}

}  // namespace sils::assurance::roles
