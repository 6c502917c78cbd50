#include "harness/requirements/markdown_file.hpp"

#include <algorithm>
#include <map>
#include <optional>

#include <fmt/format.h>

#include "bus/input/text_file.hpp"
#include "harness/requirements/markdown_text.hpp"
#include "harness/requirements/wording_form.hpp"

namespace sils {
namespace {

/// Tells "REQ-001" and "SYS_BRAKE" from the first word of a title.
bool looks_like_id(const std::string& first_word) {
  const std::string word = normal_form(first_word);
  const bool has_lower_case =
      std::ranges::any_of(word, [](char letter) { return letter >= 'a' && letter <= 'z'; });
  return word.find_first_of("0123456789") != std::string::npos ||
         (!has_lower_case && word.size() > 1 && word.find_first_of("-_") != std::string::npos);
}

std::optional<Requirement> read_heading(const MarkdownBlock& heading) {
  std::string_view title = heading.text;
  std::string id = heading.marked_id;
  if (id.empty()) {
    id = title;
    // Also the no-break and ideographic spaces, and the full-width colon.
    for (const std::string_view end : {" ", "\t", ":", "\u00A0", "\u3000", "\uFF1A"}) {
      const std::size_t at = id.find(end);
      if (at == std::string::npos) continue;
      id.erase(at);
      title = std::string_view(heading.text).substr(at + end.size());
    }
    if (id == heading.text) title = {};
    if (id.ends_with('.')) id.pop_back();
    if (!looks_like_id(id)) return std::nullopt;
  }
  return Requirement{id, std::string(trim(title)), "", {}};
}

/// An open code fence or comment would swallow every requirement after it, as it does a heading added here.
std::vector<MarkdownBlock> read_closed_blocks(std::string_view markdown, const std::string& shown_name) {
  std::vector<MarkdownBlock> blocks = read_markdown_blocks(std::string(markdown) + "\n\n# end");
  if (blocks.back().heading_level == 0)
    Origin{shown_name, blocks.back().line, ""}.fail("a code or HTML block opens here and is never closed");
  blocks.pop_back();
  return blocks;
}

}  // namespace

std::vector<Requirement> parse_requirements(std::string_view markdown, const std::string& shown_name) {
  std::vector<Requirement> requirements;
  std::map<std::string, std::size_t> lines;
  // Of the heading whose requirement is being read, or zero between requirements.
  int level = 0;
  for (const MarkdownBlock& block : read_closed_blocks(markdown, shown_name)) {
    const bool is_heading = block.heading_level != 0;
    if (auto requirement = is_heading ? read_heading(block) : std::nullopt) {
      requirement->origin = {shown_name, block.line, ""};
      const auto [first, is_new] = lines.emplace(normal_form(requirement->id), block.line);
      if (!is_new) {
        requirement->origin.fail(
            fmt::format("\"{}\" already has a heading on line {}", requirement->id, first->second));
      }
      requirements.push_back(std::move(*requirement));
      level = block.heading_level;
    } else if (is_heading && block.heading_level <= level) {
      level = 0;
    } else if (level != 0) {
      append_line(requirements.back().text, block.text);
    }
  }
  return requirements;
}

}  // namespace sils
