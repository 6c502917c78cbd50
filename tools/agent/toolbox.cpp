#include "tools/agent/toolbox.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <valijson/adapters/nlohmann_json_adapter.hpp>
#include <valijson/schema_parser.hpp>
#include <valijson/validator.hpp>

#include "bus/input/input_error.hpp"
#include "bus/input/text_file.hpp"
#include "tools/agent/json_text.hpp"

namespace sils::agent {
namespace {

using Adapter = valijson::adapters::NlohmannJsonAdapter;

std::shared_ptr<const valijson::Schema> compile(const Tool& tool) {
  auto schema = std::make_shared<valijson::Schema>();
  try {
    valijson::SchemaParser().populateSchema(Adapter(tool.schema), *schema);
  } catch (const std::exception& error) {
    throw InputError(
        fmt::format("the schema of the tool \"{}\" cannot be used: {}", tool.name, error.what()));
  }
  return schema;
}

void require_fit(const valijson::Schema& schema, const nlohmann::json& arguments) {
  constexpr std::size_t kMostFaults = 12;
  if (!arguments.is_object()) throw InputError("they must be a JSON object");
  valijson::ValidationResults results;
  if (valijson::Validator().validate(schema, Adapter(arguments), &results)) return;
  std::vector<std::string> faults;
  for (valijson::ValidationResults::Error fault; faults.size() < kMostFaults && results.popError(fault);)
    faults.push_back(fmt::format("{}: {}", fmt::join(fault.context, ""), fault.description));
  throw InputError(fmt::format("{}", fmt::join(faults, " ")));
}

}  // namespace

Toolbox::Toolbox(std::vector<Tool> tools) : tools_(std::move(tools)) {
  schemas_.reserve(tools_.size());
  for (const Tool& tool : tools_) {
    if (std::ranges::count(tools_, tool.name, &Tool::name) > 1)
      throw InputError(fmt::format("two tools are called \"{}\"", tool.name));
    schemas_.push_back(compile(tool));
  }
}

nlohmann::json Toolbox::definitions() const {
  nlohmann::json list = nlohmann::json::array();
  for (const Tool& tool : tools_) {
    list.push_back({{"type", "function"},
                    {"function",
                     {{"name", tool.name}, {"description", tool.description}, {"parameters", tool.schema}}}});
  }
  return list;
}

std::variant<Toolbox::Admitted, std::string> Toolbox::admit(const std::string& name,
                                                            const std::string& arguments) const {
  const auto tool = std::ranges::find(tools_, name, &Tool::name);
  if (tool == tools_.end())
    return fmt::format("there is no tool \"{}\". The tools are: {}", name, fmt::join(names_of(tools_), ", "));
  try {
    // Some models send nothing for a tool that takes nothing.
    nlohmann::json parsed = trim(arguments).empty() ? nlohmann::json::object() : from_text(arguments);
    require_fit(*schemas_[static_cast<std::size_t>(tool - tools_.begin())], parsed);
    return Admitted{&*tool, std::move(parsed)};
  } catch (const std::runtime_error& error) {
    return fmt::format("{} was not called, because of its arguments: {}", name, error.what());
  }
}

}  // namespace sils::agent
