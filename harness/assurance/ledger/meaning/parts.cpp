#include "harness/assurance/ledger/meaning/parts.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "harness/project/cases/canonical.hpp"
#include "harness/project/requirements/wording/wording_form.hpp"

namespace sils::assurance {

std::string hash_of(const Parts& parts) {
  std::string all;
  for (const auto& [name, text] : parts)
    all += fmt::format("{}:{}{}:{}", name.size(), name, text.size(), text);
  return project::sha256(all);
}

std::vector<std::string> describe_changes(const Parts& before, const Parts& after) {
  constexpr std::size_t kMostLines = 12;
  const auto is_hash = [](const std::string& text) {
    return text.starts_with("sha256 ") || text.starts_with("hash ");
  };
  std::vector<std::string> lines;
  for (const auto& [name, text] : before) {
    const auto now = after.find(name);
    if (now == after.end()) {
      lines.push_back(name + " is gone");
    } else if (now->second != text) {
      lines.push_back(name + " changed" +
                      (is_hash(text) ? "" : ": " + project::show_difference(text, now->second)));
    }
  }
  for (const auto& [name, text] : after) {
    if (!before.contains(name)) lines.push_back(name + " is new" + (is_hash(text) ? "" : ": " + text));
  }
  if (const std::size_t count = lines.size(); count > kMostLines) {
    lines.resize(kMostLines);
    lines.push_back(fmt::format("and {} more changes", count - kMostLines));
  }
  return lines;
}

void add_other_keys(const std::string& name, const JsonNode& object,
                    std::initializer_list<std::string_view> listed, Parts& parts) {
  for (const JsonNode& member : object.members()) {
    if (std::ranges::count(listed, member.key()) == 0)
      parts[name + " " + member.key()] = project::canonical(member);
  }
}

std::string describe_parameter(const JsonNode& parameter, std::span<const JsonNode> all) {
  const bool may_overlap = parameter.key().find('[') != std::string::npos;
  return project::canonical(parameter) +
         (may_overlap ? fmt::format(" (number {})", &parameter - all.data()) : "");
}

}  // namespace sils::assurance
