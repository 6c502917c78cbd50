#include "harness/target/requirements.hpp"

#include <algorithm>
#include <map>
#include <memory>

#include <cmark-gfm.h>
#include <fmt/format.h>

#include "bus/input/input_error.hpp"
#include "bus/input/text_file.hpp"

namespace sils {
namespace {

std::string plain_text(cmark_node* node) {
  const char* literal = cmark_node_get_literal(node);
  std::string text = literal != nullptr ? literal : "";
  for (cmark_node* child = cmark_node_first_child(node); child != nullptr; child = cmark_node_next(child)) {
    text += plain_text(child);
  }
  return text;
}

std::string first_word(std::string heading) {
  // The last two are the ideographic space and the full-width colon.
  for (const char* end : {" ", "\t", ":", "\u3000", "\uFF1A"}) heading = heading.substr(0, heading.find(end));
  if (heading.ends_with('.')) heading.pop_back();
  return heading;
}

/// Tells "REQ-001" and "SYS_BRAKE" from the first word of a title.
bool looks_like_id(const std::string& word) {
  const bool has_lower_case =
      std::ranges::any_of(word, [](char letter) { return letter >= 'a' && letter <= 'z'; });
  return word.find_first_of("0123456789") != std::string::npos ||
         (!has_lower_case && word.size() > 1 && word.find_first_of("-_") != std::string::npos);
}

}  // namespace

std::vector<std::string> read_requirement_ids(const std::filesystem::path& file) {
  const std::string shown_name = display_path(file);
  const std::string text = read_text_file(file, shown_name);
  const std::unique_ptr<cmark_node, void (*)(cmark_node*)> document(
      cmark_parse_document(text.data(), text.size(), CMARK_OPT_DEFAULT), cmark_node_free);
  std::vector<std::string> ids;
  std::map<std::string, std::size_t> lines;
  for (cmark_node* node = cmark_node_first_child(document.get()); node != nullptr;
       node = cmark_node_next(node)) {
    if (cmark_node_get_type(node) != CMARK_NODE_HEADING) continue;
    const std::string id = first_word(plain_text(node));
    if (!looks_like_id(id)) continue;
    const auto line = static_cast<std::size_t>(cmark_node_get_start_line(node));
    const auto [first, is_new] = lines.emplace(id, line);
    if (!is_new) {
      Origin{shown_name, line, ""}.fail(
          fmt::format("\"{}\" already has a heading on line {}", id, first->second));
    }
    ids.push_back(id);
  }
  return ids;
}

}  // namespace sils
