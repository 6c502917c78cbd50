#include "harness/run/session/command_text.hpp"

#include <charconv>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "bus/base/csv_table.hpp"
#include "harness/project/cases/expression/expression.hpp"
#include "harness/run/session/inspector.hpp"

namespace sils::run {

std::string quote_json(const std::string& text) { return dump_json(text); }

std::string literal_json(const std::string& word) {
  std::uint64_t bits = 0;
  const char* end = word.data() + word.size();
  if (word.starts_with("0x") &&
      std::from_chars(word.data() + 2, end, bits, 16) == std::from_chars_result{end, std::errc()})
    return std::to_string(bits);
  if (Json::accept(word)) return word;
  const auto number = parse_decimal(word, '.');
  return number ? format_number(*number) : quote_json(word);
}

Tick ticks_in(const std::string& seconds, TimeBase time) {
  const auto number = parse_decimal(seconds, '.');
  if (!number) throw InputError(fmt::format(R"(expected a number of seconds, found "{}")", seconds));
  try {
    return read_ticks(*parse_json(format_number(*number), ""), time);
  } catch (const InputError& error) {
    throw InputError(std::string(error.what()).substr(std::string_view(":1: ").size()));
  }
}

std::string condition_json(const Session& session, const std::string& text) {
  if (text.starts_with('{')) return text;
  project::RigScope scope = session.scope();
  project::CaseScope names(scope, session.test().plan);
  const auto complete = [&](const std::string& name) { return full_name(session, name); };
  return quote_json(project::read_expression(text, {}, names, complete).text);
}

std::string parameters_json(const std::vector<std::string>& assignments) {
  std::vector<std::string> members;
  for (const std::string& text : assignments) {
    const std::size_t mark = text.find('=');
    if (mark == std::string::npos)
      throw InputError(fmt::format(R"(a parameter is written component.path=VALUE; found "{}")", text));
    members.push_back(quote_json(text.substr(0, mark)) + ": " + literal_json(text.substr(mark + 1)));
  }
  return fmt::format("{{{}}}", fmt::join(members, ", "));
}

}  // namespace sils::run
