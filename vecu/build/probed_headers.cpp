#include "vecu/build/probed_headers.hpp"

#include <algorithm>
#include <filesystem>

namespace sils::build {

ProbedHeaders find_probed_headers(std::string_view source) {
  ProbedHeaders probed;
  for (std::size_t at = 0; (at = source.find("__has_include", at)) != std::string_view::npos; ++at) {
    const std::size_t bracket = source.find_first_not_of("_abcdehilnstux \t", at);
    const std::size_t open = source.find_first_not_of("( \t\r\n\\", bracket);
    if (open == std::string_view::npos || source[bracket] != '(') continue;
    if (source[open] == '"' || source[open] == '<') {
      const std::string_view name =
          source.substr(open + 1, source.find_first_of("\">\n", open + 1) - open - 1);
      if (!name.empty()) probed.names.insert(std::filesystem::path(name).lexically_normal());
    } else {
      // A fallback for old compilers defines the word itself.
      const std::string_view before = source.substr(0, source.find_last_not_of(" \t", at - 1) + 1);
      probed.has_macro = probed.has_macro || !before.ends_with("define");
    }
  }
  return probed;
}

std::set<std::string> find_header_names(std::string_view source) {
  constexpr std::string_view kBorders = "\"<>(),; \t\r\n";
  constexpr std::size_t kLongestName = 255;
  std::set<std::string> names;
  for (std::size_t start = 0, end = 0; start < source.size(); start = end + 1) {
    end = std::min(source.find_first_of(kBorders, start), source.size());
    const std::string_view word = source.substr(start, end - start);
    if (word.size() <= kLongestName && word.find(".h") != std::string_view::npos) names.emplace(word);
  }
  return names;
}

}  // namespace sils::build
