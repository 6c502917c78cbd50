#pragma once

#include <initializer_list>
#include <string>

#include <pugixml.hpp>

#include "bus/base/text.hpp"

/// Pages are built as trees, so that no text can become markup.
namespace sils::report::html {

using Node = pugi::xml_node;
using Attributes = std::initializer_list<std::pair<const char*, std::string>>;

inline Node add(Node parent, const char* tag, std::string_view text = "", Attributes attributes = {}) {
  Node node = parent.append_child(tag);
  for (const auto& [name, value] : attributes) node.append_attribute(name) = printable(value).c_str();
  if (!text.empty()) node.append_child(pugi::node_pcdata).set_value(printable(text).c_str());
  return node;
}

inline Node add_table(Node parent, std::initializer_list<const char*> columns) {
  const Node table = add(parent, "table");
  const Node row = add(add(table, "thead"), "tr");
  for (const char* column : columns) add(row, "th", column);
  return table;
}

inline const char* badge_class(std::string_view word) {
  const bool is_good = word == "PASS" || word == "success" || word == "frozen";
  const bool is_open = word == "INCOMPLETE" || word == "undecided" || word == "draft" || word == "skipped" ||
                       word == "waived" || word == "retired" || word == "not run";
  const char* other = is_open ? "badge open" : "badge bad";
  return is_good ? "badge good" : other;
}

/// Adds an outcome, a status or a state in the matching colour.
inline Node add_badge(Node parent, std::string_view word) {
  return add(parent, "span", word, {{"class", badge_class(word)}});
}

}  // namespace sils::report::html
