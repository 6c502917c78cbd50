#include "harness/project/requirements/import/xhtml_text.hpp"

#include <algorithm>

#include <boost/algorithm/string/predicate.hpp>
#include <fmt/format.h>

#include "bus/base/text.hpp"
#include "harness/project/requirements/import/fields.hpp"
#include "harness/project/workbook/text_style.hpp"

namespace sils::project {
namespace {

using Node = pugi::xml_node;

struct Context {
  int depth = 0;
  bool keeps_spaces = false;
  /// There is one dash for each enclosing list item, as in text from Markdown.
  std::string nesting;
};

void append_collapsed(std::string& text, std::string_view more) {
  for (const char letter : more) {
    const bool is_space = letter == ' ' || letter == '\t' || letter == '\n' || letter == '\r';
    if (!is_space || !(text.ends_with(' ') || text.ends_with('\n'))) text += is_space ? ' ' : letter;
  }
}

bool has_symbol_font(Node element) {
  std::string style = xml_attribute(element, "style");
  std::erase_if(style, [](char letter) { return letter == ' ' || letter == '"' || letter == '\''; });
  return boost::icontains(style, "font-family:symbol") ||
         boost::iequals(xml_attribute(element, "face"), "symbol");
}

std::string decorate(Node element, const std::string& inner) {
  const std::string_view name = local_name(element.name());
  const std::string style = xml_attribute(element, "style");
  const auto has_style = [&](const char* word) { return style.find(word) != std::string::npos; };
  const bool is_aligned = has_style("vertical-align");
  std::string text = TextStyle{is_in_list(name, " del s strike ") || has_style("line-through"),
                               name == "sup" || (is_aligned && has_style("super")),
                               name == "sub" || (is_aligned && has_style("sub")), has_symbol_font(element)}
                         .apply(inner);
  if (name == "img") text = xml_attribute(element, "alt");
  for (const char* key : {"href", "src", "data"}) {
    const std::string target = xml_attribute(element, key);
    if (!target.empty() && target != text) text += fmt::format(" ({})", target);
  }
  if (is_in_list(name, " td th ")) return fmt::format(" {} |", as_one_line(tidy_text(text)));
  if (name == "tr") return fmt::format("\n| {}\n", trim(text));
  if (name == "pre") return "\n" + text + "\n";
  const bool is_block =
      is_in_list(name, " p div br hr ul ol dl dt dd table caption blockquote h1 h2 h3 h4 h5 h6 ");
  return is_block ? fmt::format("\n{}\n", trim(text)) : text;
}

std::string text_below(Node parent, const Context& context, const XmlFile& file) {
  constexpr int kDeepest = 100;
  if (context.depth > kDeepest) file.origin(parent).fail("the text is nested too deeply");
  const bool is_numbered = local_name(parent.name()) == "ol";
  std::int64_t number = parent.attribute("start").as_int(1);
  std::string text;
  for (const Node node : parent.children()) {
    const std::string_view name = local_name(node.name());
    // Furigana are not part of the text.
    if (is_in_list(name, " rt rp ")) continue;
    if (node.type() != pugi::node_element) {
      if (context.keeps_spaces) {
        text += node.value();
      } else {
        append_collapsed(text, node.value());
      }
      continue;
    }
    const Context inside{context.depth + 1, context.keeps_spaces || name == "pre",
                         context.nesting + (name == "li" ? "- " : "")};
    const std::string inner = decorate(node, text_below(node, inside, file));
    if (name == "li") {
      const std::string marker = is_numbered ? fmt::format("{}. ", number++) : "- ";
      text += fmt::format("\n{}{}{}\n", context.nesting, marker, trim(inner));
    } else {
      text += std::string_view(inner).substr(text.ends_with(' ') && inner.starts_with(' ') ? 1 : 0);
    }
  }
  return text;
}

}  // namespace

std::string xhtml_text(pugi::xml_node parent, const XmlFile& file) { return text_below(parent, {}, file); }

}  // namespace sils::project
