#include "tools/tests/schema_check.hpp"

#include <nlohmann/json.hpp>
#include <valijson/adapters/nlohmann_json_adapter.hpp>
#include <valijson/schema_parser.hpp>
#include <valijson/validator.hpp>

namespace sils::test {

testing::AssertionResult conforms(const nlohmann::json& document, const std::string& schema_name) {
  using Adapter = valijson::adapters::NlohmannJsonAdapter;
  const nlohmann::json schema_json = TargetFolder().sils({"schema", schema_name}).json();
  valijson::Schema schema;
  valijson::SchemaParser().populateSchema(Adapter(schema_json), schema);
  valijson::ValidationResults results;
  if (valijson::Validator().validate(schema, Adapter(document), &results)) return testing::AssertionSuccess();
  testing::AssertionResult failure = testing::AssertionFailure();
  for (const auto& error : results)
    failure << testing::PrintToString(error.context) << error.description << "\n";
  return failure;
}

}  // namespace sils::test
