#include "harness/adequacy/stable_ids.hpp"

#include <fmt/format.h>

#include "harness/project/cases/canonical.hpp"

namespace sils::adequacy {

std::vector<std::string> stable_ids(std::vector<std::string> descriptions) {
  constexpr std::size_t kIdDigits = 10;
  std::map<std::string, unsigned> duplicates;
  for (const std::string& description : descriptions) ++duplicates[description];
  // The id includes the number of duplicates, so that nothing inherits the id of a removed duplicate.
  std::map<std::string, unsigned> seen;
  for (std::string& text : descriptions)
    text = project::sha256(fmt::format("{}{}/{}", text, ++seen[text], duplicates[text])).substr(0, kIdDigits);
  return descriptions;
}

}  // namespace sils::adequacy
