#pragma once

#include <set>
#include <string>
#include <string_view>

/// Whether a header exists can change the code through __has_include, and GCC does not list such a header.
namespace sils::build {

struct ProbedHeaders {
  std::set<std::string> names;
  /// A name comes from a macro, so it can be written anywhere in the sources.
  bool has_macro = false;
};
ProbedHeaders find_probed_headers(std::string_view source);

/// Returns every word of a source that could be the name of a header.
std::set<std::string> find_header_names(std::string_view source);

}  // namespace sils::build
