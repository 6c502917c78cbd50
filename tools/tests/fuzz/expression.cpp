#include "harness/project/cases/expression/expression.hpp"

#include "bus/tests/fuzz/fuzzing.hpp"
#include "verdict/wording.hpp"

void sils::fuzz::try_input(std::string_view bytes) {
  static project::Workspace workspace(copy_of_target("cruise"));
  project::RigScope rig(workspace, workspace.target().rigs.front());
  project::CaseScope scope(rig, nullptr);
  const Condition condition = project::read_expression(std::string(bytes), {}, scope).condition;
  const std::vector<Value> values(rig.size() + scope.recalls().size(), 3);
  const trace::TraceHeader header{.signals = rig.all_signals()};
  static_cast<void>(verdict::Wording(header, scope.recalls()).condition(condition));
  static_cast<void>(decisive_reading(condition, values.data(), values));
}
