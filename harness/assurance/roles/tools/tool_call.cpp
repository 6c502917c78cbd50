#include "harness/assurance/roles/tools/tool_call.hpp"

#include <random>

#include <fmt/format.h>

#include "bus/base/json_strings.hpp"
#include "harness/assurance/ledger/escalations.hpp"

namespace sils::assurance::roles {

std::vector<std::string> ToolCall::strings_at(std::string_view key) const {
  return base::strings_at(*arguments, key);
}

void ToolCall::add_page(Json& reply, const char* key, std::size_t count,
                        const std::function<Json(std::size_t)>& item) const {
  // Some agent programs cut the middle out of a reply that is much larger.
  constexpr std::size_t kPageBytes = 15'000;
  const JsonNode* cursor = arguments->find("cursor");
  auto next =
      static_cast<std::size_t>(cursor != nullptr ? cursor->integer(0, static_cast<std::int64_t>(count)) : 0);
  Json items = Json::array();
  for (std::size_t bytes = dump_json(reply).size(); next < count; ++next) {
    Json one = item(next);
    bytes += dump_json(one).size();
    if (bytes > kPageBytes && !items.empty()) break;
    items.push_back(std::move(one));
  }
  reply[key] = std::move(items);
  reply["next_cursor"] = next < count ? Json(next) : Json();
}

std::string clipped(const std::string& text, std::size_t longest) {
  if (text.size() <= longest) return text;
  return fmt::format("{}\n[{} bytes left out]\n{}", text.substr(0, longest / 2), text.size() - longest,
                     text.substr(text.size() - (longest / 2)));
}

std::vector<std::string> ids_of(const std::vector<Question>& questions) {
  constexpr std::size_t kMostIds = 100;
  std::vector<std::string> ids(std::min(questions.size(), kMostIds));
  for (std::size_t index = 0; index < ids.size(); ++index) ids[index] = questions[index].escalation.question;
  return ids;
}

std::string new_handle(std::string_view kind) {
  return fmt::format("{}-{:08x}", kind, std::random_device()());
}

}  // namespace sils::assurance::roles
