// This command of an open bench explains a value, and gives the sources to show beside the causes.
#include <fmt/format.h>

#include "harness/adequacy/suspects/suspects.hpp"
#include "harness/run/why/explanation_json.hpp"
#include "tools/workbench/command_fields.hpp"
#include "tools/workbench/open_bench.hpp"
#include "vecu/build/source_encoding.hpp"
#include "vecu/spec/ecu_spec.hpp"

namespace sils::workbench {
namespace {

/// The sources come with the explanation, so that no command takes the name of a file.
Json sources_json(const run::Explanation& explanation, const project::Target& target) {
  std::set<std::filesystem::path> given;
  Json sources = Json::array();
  for (const run::Cause& cause : explanation.causes) {
    const auto component =
        std::ranges::find(target.components, cause.component, &project::ComponentSpec::name);
    const spec::EcuSpec* code = component != target.components.end() ? component->c_code() : nullptr;
    if (code != nullptr && cause.line.number != 0 && given.insert(cause.line.file).second) {
      sources.push_back({{"file", display_path(cause.line.file)},
                         {"lines", build::read_source_lines(cause.line.file, code->recipe.encoding)}});
    }
  }
  return sources;
}

/// The observed run is built from the present files, so they must be those of the session.
void require_same_files(const run::InputStamp& stamp) {
  if (const std::string change = stamp.why_out_of_date(); !change.empty())
    throw InputError(fmt::format("{}. Change to the new build, and then ask again.", change));
}

}  // namespace

Json OpenBench::why(const JsonNode& command) {
  allow_fields(command, {"name", "time"});
  run::WhyQuestion question{command.string_at("name")};
  if (const JsonNode* time = command.find("time")) {
    if (session_.recording().size() == 0) throw InputError("There is no sample yet. Play or step first.");
    question.tick = shown_tick(tick_at(*time));
  }
  require_same_files(stamp_);
  const run::Explanation explanation = adequacy::explain_with_suspects(session_, question);
  const Json sources = sources_json(explanation, session_.target());
  require_same_files(stamp_);
  return {{"explanation", run::explanation_json(explanation)}, {"files", sources}, {"edits", edits_}};
}

}  // namespace sils::workbench
