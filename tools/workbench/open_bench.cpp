#include "tools/workbench/open_bench.hpp"

#include <chrono>
#include <cmath>

#include <fmt/chrono.h>
#include <fmt/format.h>

#include "bus/base/json_strings.hpp"
#include "bus/base/log.hpp"
#include "bus/base/text.hpp"
#include "harness/assurance/gate/baseline_view.hpp"
#include "harness/run/inputs/build_stamp.hpp"
#include "harness/run/session/calibration_view.hpp"
#include "harness/run/session/command_text.hpp"
#include "harness/run/session/session_draft.hpp"
#include "tools/report/json_parts.hpp"
#include "tools/workbench/bench_description.hpp"
#include "tools/workbench/command_fields.hpp"

namespace sils::workbench {

OpenBench::OpenBench(std::unique_ptr<project::Workspace> workspace, run::Session::Setting setting,
                     std::int64_t number)
    : number_(number),
      setting_(std::move(setting)),
      workspace_(std::move(workspace)),
      session_(*workspace_, setting_),
      stamp_(run::stamp_of_build(*workspace_, session_.scope().rig().name)),
      target_outline_(outline_of(session_.target())) {
  const std::string build = stamp_.id();
  if (const project::CaseFile* found = session_.case_file()) {
    stamp_.add(run::stamp_of_case(session_.target(), found->file, session_.test().files));
    stamp_.add(stamp_of_requirements(session_));
    show_case();
  }
  description_ = describe_session(session_, checks_);
  description_["session"] = number;
  description_["build"] = build;
  description_["subject"] = subject_of(session_);
}

BenchSummary OpenBench::summary() const {
  return {number_, description_.at("subject"), description_.at("build"), write_count_, discarded_count_};
}

BenchWork OpenBench::work() const {
  const bool is_plain_case = session_.case_file() != nullptr && !has_writes();
  return {setting_, is_plain_case ? std::nullopt : std::optional(run::actions_of(session_)), discarded_};
}

std::vector<std::string> OpenBench::take_over(const BenchWork& work) {
  discarded_ = work.discarded;
  std::vector<std::string> notes;
  if (work.actions) notes = run::repeat_actions(*work.actions, session_);
  count_work();
  return notes;
}

void OpenBench::count_work() {
  write_count_ = session_.script().writes.size();
  discarded_count_ = discarded_.count_with_writes();
}

void OpenBench::show_case() {
  const run::CaseResult& verdict = session_.verdict();
  if (verdict.samples != 0) session_.execute(run::command::GoToEnd{});
  checks_ = run::view_checks(session_.test(), session_.target(), verdict, session_.recording().labels(),
                             session_.recording().size());
  references_ = References(checks_, session_.recording(), session_.target().time);
  if (const std::optional<Tick> violation = run::first_violation(verdict))
    session_.execute(run::command::GoTo{{*violation, true}});
  try {
    baseline_ = assurance::baseline_series(session_.target(), verdict.case_id);
  } catch (const InputError& error) {
    log_warning(error.what());
  }
}

Json OpenBench::execute(const JsonNode& command) {
  using Handler = Json (OpenBench::*)(const JsonNode&);
  static const std::map<std::string, Handler> handlers = {
      {"state", &OpenBench::look},      {"set", &OpenBench::write},
      {"force", &OpenBench::write},     {"release", &OpenBench::write},
      {"step", &OpenBench::step},       {"play", &OpenBench::play},
      {"goto", &OpenBench::go_to},      {"reset", &OpenBench::reset},
      {"plot", &OpenBench::plot},       {"sample", &OpenBench::sample},
      {"members", &OpenBench::members}, {"frames", &OpenBench::frames},
      {"draft", &OpenBench::draft},     {"table", &OpenBench::table},
      {"dcm", &OpenBench::dcm},         {"undo_reset", &OpenBench::undo_reset},
      {"why", &OpenBench::why}};
  const auto handler = handlers.find(command.at("command").string());
  if (handler == handlers.end()) command.at("command").fail("there is no such command");
  if (is_in_list(handler->first, " set force release step play goto reset undo_reset ")) ++revision_;
  return (this->*handler->second)(command);
}

Json OpenBench::state(const std::string& trouble) {
  count_work();
  const TimeBase time = session_.target().time;
  Json values = Json::array();
  for (const run::Session::Marked& read : session_.read_signals()) {
    const Signal& signal = session_.scope().signal(static_cast<SignalId>(values.size()));
    const Number number = to_number(read.value, signal.type);
    values.push_back(
        {{"value", number_json(number, false)}, {"text", format_number(number)}, {"is_forced", read.mark}});
  }
  const Tick tick = session_.position().tick;
  return {{"time", time.seconds(tick)},
          {"is_sampled", session_.position().is_sampled},
          {"end", time.seconds(std::max(tick, session_.recording().size() - 1))},
          {"values", values},
          {"is_changed", has_writes()},
          {"can_undo_reset", discarded_.size() != 0},
          {"discarded_runs", discarded_.size()},
          {"revision", revision()},
          {"edits", edits_},
          {"trouble", trouble},
          {"output", session_.take_output()},
          {"printed", session_.printed()}};
}

Json OpenBench::look(const JsonNode& command) {
  allow_fields(command, {});
  return state();
}

Json OpenBench::write(const JsonNode& command) {
  allow_fields(command, {"name", "value"});
  const std::string& verb = command.at("command").string();
  const std::string& name = command.at("name").string();
  const auto value = [&] { return run::literal_json(command.at("value").string()); };
  if (verb == "set") session_.execute(run::command::Set{name, value()});
  if (verb == "force") session_.execute(run::command::Force{name, value()});
  if (verb == "release") session_.execute(run::command::Release{name});
  ++edits_;
  return state();
}

Json OpenBench::step(const JsonNode& command) {
  constexpr Tick kMostTicks = 1'000'000;
  allow_fields(command, {"ticks"});
  return state(
      session_.execute(run::command::Move{command.at("ticks").integer(-kMostTicks, kMostTicks)}).trouble);
}

/// Runs as far as it can within one frame of the page.
Json OpenBench::play(const JsonNode& command) {
  constexpr std::chrono::milliseconds kFrame{40};
  allow_fields(command, {"ticks"});
  const auto end = std::chrono::steady_clock::now() + kFrame;
  return state(session_
                   .execute(run::command::Move{command.at("ticks").integer(0, kLongestTimeNs)},
                            [&] { return std::chrono::steady_clock::now() < end; })
                   .trouble);
}

Json OpenBench::go_to(const JsonNode& command) {
  allow_fields(command, {"time"});
  const Tick tick = tick_at(command.at("time"));
  const Tick recorded = session_.recording().size();
  return state(session_.execute(run::command::GoTo{{std::min(tick, recorded), tick < recorded}}).trouble);
}

Json OpenBench::reset(const JsonNode& command) {
  allow_fields(command, {});
  discarded_.add(run::actions_of(session_));
  ++edits_;
  session_.execute(run::command::Reset{});
  return state();
}

Json OpenBench::undo_reset(const JsonNode& command) {
  allow_fields(command, {});
  if (discarded_.size() == 0) throw InputError("there is no reset to undo");
  if (has_writes()) discarded_.add_as_last(run::actions_of(session_));
  ++edits_;
  session_.execute(run::command::Reset{});
  // The run stays in the list if the user stops this replay.
  const std::vector<std::string> notes = run::repeat_actions(discarded_.next(), session_);
  discarded_.remove_next();
  return state(fmt::format("{}", fmt::join(notes, "\n")));
}

Json OpenBench::draft(const JsonNode& command) {
  allow_fields(command, {"names"});
  // With the time in its id, a draft also differs from those that were made in another copy of the target.
  const std::string file = fmt::format("draft-{:%Y%m%d-%H%M%S}.json", fmt::localtime(std::time(nullptr)));
  run::DraftRequest request{.file = session_.target().cases_folder / file, .is_download = true};
  request.names = strings_at(command, "names");
  const run::SessionDraft draft = run::draft_case(session_, request);
  return {
      {"text", draft.text}, {"case_id", draft.case_id}, {"notes", draft.notes}, {"problem", draft.problem}};
}

Json OpenBench::dcm(const JsonNode& command) {
  allow_fields(command, {"ecu"});
  const run::SavedCalibration saved = run::save_calibration(session_, {command.at("ecu").string()});
  return {{"text", saved.dcm}, {"notes", saved.notes}};
}

const References& OpenBench::references() const {
  static const References none;
  return has_writes() ? none : references_;
}

Tick OpenBench::tick_at(const JsonNode& seconds) const {
  const TimeBase time = session_.target().time;
  return static_cast<Tick>(std::clamp<Number>(std::round(seconds.number() / time.seconds(1)), 0,
                                              static_cast<Number>(time.longest_run())));
}

}  // namespace sils::workbench
