#include "harness/adequacy/suspects/suspects.hpp"
#include "harness/run/why/explanation_json.hpp"
#include "harness/run/why/explanation_text.hpp"
#include "tools/console/console.hpp"

namespace sils::console {

void Console::why(const std::string& rest, Answer& answer) {
  auto [name, option] = split_word(rest);
  if (name == "all" && option.empty()) std::swap(name, option);
  if (!option.empty() && option != "all") throw InputError("write: why [NAME] [all]");
  run::WhyQuestion question{name};
  if (!name.empty()) {
    const run::Session::Position here = session_->position();
    if (here.half_ticks() == 0) throw InputError("there is no sample yet; run or step first");
    question.tick = here.is_sampled ? here.tick : here.tick - 1;
  }
  const run::Explanation explanation = adequacy::explain_with_suspects(*session_, question);
  answer.text =
      run::explanation_text(explanation, !option.empty(), "why " + (rest.empty() ? "" : rest + " ") + "all");
  answer.json["explanation"] = run::explanation_json(explanation);
}

}  // namespace sils::console
