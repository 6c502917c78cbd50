// The skills that each role is served.
#include <fmt/format.h>

#include "bus/base/input_error.hpp"
#include "bus/base/text.hpp"
#include "bus/os/text_files.hpp"
#include "harness/assurance/roles/role_assets.hpp"
#include "harness/assurance/roles/toolbox.hpp"
#include "harness/project/target/target_text.hpp"

namespace sils::assurance {
namespace {

namespace fs = std::filesystem;

std::string asset(std::string_view name) { return std::string(role_assets(name).value_or("")); }

/// The text comes from the manual, so that there is only one description.
std::string test_ir_reference() {
  const std::string can = asset("can.md");
  return fmt::format(
      "\nThe manual follows. It also describes what only people may use; the limits above apply to "
      "you.\n\n{}\n{}\n{}\n{}",
      asset("test-ir.md"), asset("expressions.md"), asset("tables.md"), can.substr(can.find("## Faults")));
}

Skill read_skill(const std::string& name, const fs::path& target) {
  constexpr std::string_view kDescription = "\ndescription: ";
  Skill skill{name, "", asset(name)};
  const std::size_t start = skill.text.find(kDescription) + kDescription.size();
  skill.description = skill.text.substr(start, skill.text.find('\n', start) - start);
  if (name == "expectation") skill.text += test_ir_reference();
  std::error_code missing;
  const fs::path file = fs::is_directory(target, missing) ? target / "target.json" : target;
  const fs::path lessons = file.parent_path() / kLessonsFolder / (name + ".md");
  if (!fs::exists(lessons, missing)) return skill;
  const Encoding encoding = project::read_target_text(file).encoding;
  skill.text +=
      "\n# Lessons of this target\n\n" + os::read_text_file(lessons, display_path(lessons), encoding);
  return skill;
}

}  // namespace

std::vector<Skill> skills_of(const RoleSetting& setting) {
  constexpr std::array<const char*, 4> kNames = {"expectation", "adjudication", "implementation",
                                                 "execution"};
  std::vector<Skill> skills = {read_skill(kNames.at(static_cast<std::size_t>(setting.role)), setting.target)};
  if (setting.role == Role::kExecutor) skills.push_back(read_skill("baseline-registration", setting.target));
  return skills;
}

std::string instructions_for(const RoleSetting& setting) {
  constexpr std::string_view kEndOfHeader = "\n---\n";
  std::string text =
      fmt::format("You are the {} in the verification of ECU software. Other roles do the other jobs.\n",
                  role_name(setting.role));
  for (const Skill& skill : skills_of(setting))
    text += skill.text.substr(skill.text.find(kEndOfHeader) + kEndOfHeader.size());
  return text;
}

}  // namespace sils::assurance
