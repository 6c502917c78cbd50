#pragma once

#include <set>
#include <string>

#include "bus/base/json_copy.hpp"

namespace sils::project {

/// Puts values in place of `$name` and `${name}`, in the strings and the keys of a part of a case.
class Substitution {
 public:
  enum class Unknown : std::uint8_t { kRefuse, kKeep };

  /// `values` is an object, and must outlive this one.
  Substitution(const JsonNode& values, Unknown unknown) : values_(&values), unknown_(unknown) {}

  /// Throws `InputError`.
  JsonCopy apply(const JsonNode& part);
  /// A use in a title does not count.
  [[nodiscard]] const std::set<std::string>& used() const { return used_; }

 private:
  struct Use {
    const JsonNode* value = nullptr;
    std::size_t length = 0;
  };

  /// `text` starts with a dollar sign. The use has no value if the text is to stay.
  Use find_use(std::string_view text, const JsonNode& place);
  std::string fill(const std::string& text, const JsonNode& place);

  const JsonNode* values_;
  Unknown unknown_;
  std::set<std::string> used_;
};

/// Rejects a member whose key could not follow a dollar sign.
void require_variable_names(const JsonNode& values);

}  // namespace sils::project
