#include "tools/report/html/legend.hpp"

namespace sils::report::html {

void add_legend(Node parent) {
  add(parent, "h2", "Legend");
  const Node list = add(parent, "dl", "", {{"class", "legend"}});
  for (const auto& [word, meaning] : std::initializer_list<std::pair<const char*, const char*>>{
           {"PASS", "The run reached its end, and every check succeeded."},
           {"FAIL", "A check saw a violation."},
           {"INCOMPLETE",
            "No check failed, but the run gave no evidence for a check, or a step had no effect."},
           {"TIMEOUT", "The run took longer than its limit on this computer."},
           {"EXCEPTION", "The code crashed."},
           {"COMPONENT_ERROR", "A component produced an invalid value or frame."},
           {"ENV_ERROR",
            "The case could not run, for example because it is invalid or the code does not build."},
           {"frozen", "A reviewer approved the case, and nothing that the approval covers has changed."},
           {"draft", "No reviewer has approved the case."},
           {"voided", "The case, its requirement or its rig changed after the approval."},
           {"retired", "A person decided that the gate no longer requires the case."},
           {"waived", "A person decided that the requirement needs no case."}}) {
    add_badge(add(list, "dt"), word);
    add(list, "dd", meaning);
  }
  for (const auto& [word, meaning] : std::initializer_list<std::pair<const char*, const char*>>{
           {"Ruling", "A person's decision, usually on a question that sils or an agent raised."},
           {"Known failure",
            "A person decided that the gate may pass although this case is a FAIL. The case still runs."},
           {"Baseline",
            "A stored trace, with which the gate compares each run. It is outdated if the case's steps have "
            "changed since."},
           {"Plot",
            "A green bar is the time window of a check that succeeded. A red area is the window of a check "
            "that did not, and a red line is the violation."},
           {"Reference",
            "The run must pass through the tolerance band at each point of the reference. The difference is "
            "that of the two values at the same time. With a time tolerance, it can be outside the band "
            "although the check succeeds."}}) {
    add(list, "dt", word);
    add(list, "dd", meaning);
  }
}

}  // namespace sils::report::html
