#include "tools/console/console.hpp"

#include <charconv>
#include <sstream>

#include <boost/algorithm/string/predicate.hpp>
#include <fmt/format.h>

#include "bus/base/text.hpp"
#include "bus/os/files.hpp"
#include "harness/run/session/command_text.hpp"
#include "harness/run/session/session_draft.hpp"
#include "tools/console/value_text.hpp"

namespace sils::console {
namespace {

namespace fs = std::filesystem;

/// Returns the name, and the value as JSON.
std::pair<std::string, std::string> split_assignment(std::string_view line) {
  const auto [name, value] = split_word(line);
  if (value.empty()) throw InputError("give a value after the name");
  return {name, run::literal_json(value)};
}

std::vector<std::string> words_of(const std::string& text) {
  std::istringstream stream(text);
  return {std::istream_iterator<std::string>(stream), {}};
}

std::string show(run::Session& session, const run::Inspected& found, const std::string& indent) {
  return found.is_table ? lay_out(run::view_table(session, found.name), indent) : lay_out(found, indent);
}

void add_once(const std::string& name, std::vector<std::string>& names) {
  if (std::ranges::count(names, name) == 0) names.push_back(name);
}

}  // namespace

std::pair<std::string, std::string> split_word(std::string_view line) {
  line = trim(line);
  if (const std::size_t close = line.find('"', 1); line.starts_with('"') && close != std::string_view::npos)
    return {std::string(line.substr(1, close - 1)), std::string(trim(line.substr(close + 1)))};
  const std::size_t end = std::min(line.find_first_of(" \t"), line.size());
  return {std::string(line.substr(0, end)), std::string(trim(line.substr(end)))};
}

const std::vector<Console::Command>& Console::commands() {
  static const std::vector<Command> all = {
      {"set", "NAME VALUE", "write an input, a variable or a plant's parameter", &Console::set},
      {"force", "NAME VALUE", "override a signal for all readers", &Console::force},
      {"release", "NAME", "end that", &Console::release},
      {"send", "BUS ID|BUS.MESSAGE [BYTES]", "queue a raw CAN frame", &Console::send},
      {"uds", "[BUS] [ID ID] BYTES", "send a diagnostic request, and run to its response", &Console::uds},
      {"frames", "[TEXT]", "show the latest frames, or those with this name or identifier", &Console::frames},
      {"step", "[TICKS]", "run one tick, or that many", &Console::step},
      {"run", "SECONDS", "run that long", &Console::run},
      {"until", "CONDITION [within SECONDS]", "run to the first sample that meets it", &Console::until},
      {"back", "SECONDS", "go back that far, by replay", &Console::back},
      {"goto", "SECONDS|fail|end", "go to that time, or to the case's failure or last sample",
       &Console::go_to},
      {"fail", "", "go to the case's first failing sample", &Console::fail},
      {"reset", "", "go to the start, and forget all writes", &Console::reset},
      {"print", "NAME", "show a signal, or any variable, struct or array of an ECU", &Console::print},
      {"why", "[NAME] [all]", "show the C statements behind that value, or behind the case's failure",
       &Console::why},
      {"watch", "[NAME...]", "show these after every move", &Console::watch},
      {"unwatch", "[NAME...]", "no longer show these, or any", &Console::unwatch},
      {"save", "FILE [REQUIREMENT...]",
       "write what was done as a draft case; FILE.dcm [NAME...] writes the calibration", &Console::save},
      {"help", "[COMMAND]", "show this list, or one line of it", &Console::help},
      {"quit", "", "leave", &Console::quit}};
  return all;
}

std::optional<Answer> Console::execute(std::string_view line) {
  const auto [word, rest] = split_word(line);
  if (trim(line).empty() || word.starts_with('#')) return std::nullopt;
  Answer answer;
  try {
    const auto command = std::ranges::find(commands(), word == "exit" ? "quit" : word, &Command::name);
    if (command == commands().end()) {
      throw InputError(
          fmt::format(R"(no command "{}"{}; see help)", word, suggestion(word, names_of(commands()))));
    }
    if (rest.empty() ? !command->arguments.empty() && !command->arguments.starts_with('[')
                     : command->arguments.empty())
      throw InputError(fmt::format("write: {} {}", command->name, command->arguments));
    (this->*command->run)(rest, answer);
  } catch (const InputError& error) {
    answer.error = error.what();
  }
  const run::Session::Position position = session_->position();
  Json json = {{"command", word},
               {"ok", answer.error.empty()},
               {"time", session_->target().time.seconds(position.tick)},
               {"tick", position.tick},
               {"sampled", position.is_sampled}};
  json.update(answer.json);
  if (!answer.error.empty()) json["error"] = answer.error;
  if (const std::string output = session_->take_output(); !output.empty()) {
    json["output"] = output;
    answer.text = output + (output.ends_with('\n') ? "" : "\n") + answer.text;
  }
  answer.json = std::move(json);
  return answer;
}

std::string Console::time() const {
  const run::Session::Position position = session_->position();
  return fmt::format("{}{} s", position.is_sampled ? "sample at " : "",
                     format_number(session_->target().time.seconds(position.tick)));
}

std::vector<std::string> Console::complete(const std::string& line) const {
  const std::size_t space = line.rfind(' ');
  const std::string start = space == std::string::npos ? line : line.substr(space + 1);
  std::vector<std::string> words = words_of(line.substr(0, line.size() - start.size()));
  std::vector<std::string> offers = names_of(commands());
  try {
    if (words.size() == 2 && (words[0] == "set" || words[0] == "force")) {
      offers = names_of(run::inspect(*session_, words[1], {.depth = 0}).signal.enumeration);
    } else if (!words.empty()) {
      offers = run::complete_name(*session_, start);
    }
  } catch (const InputError&) {
    return {};
  }
  std::erase_if(offers, [&](const std::string& offer) { return !offer.starts_with(start); });
  return offers;
}

void Console::set(const std::string& rest, Answer& answer) {
  const auto [name, value] = split_assignment(rest);
  write(run::command::Set{name, value}, name, answer);
}

void Console::force(const std::string& rest, Answer& answer) {
  const auto [name, value] = split_assignment(rest);
  write(run::command::Force{name, value}, name, answer);
}

void Console::release(const std::string& rest, Answer& answer) {
  const auto [name, value] = split_word(rest);
  if (!value.empty()) throw InputError("give just a name");
  write(run::command::Release{name}, name, answer);
}

void Console::write(const run::command::Any& command, const std::string& name, Answer& answer) {
  session_->execute(command);
  answer.json["name"] = run::full_name(*session_, name);
}

void Console::step(const std::string& rest, Answer& answer) {
  Tick ticks = 1;
  const char* end = rest.data() + rest.size();
  if (!rest.empty() &&
      (std::from_chars(rest.data(), end, ticks) != std::from_chars_result{end, std::errc()} || ticks < 0 ||
       ticks > kLongestTimeNs))
    throw InputError(fmt::format(R"(expected a whole number of ticks, found "{}")", rest));
  move(run::command::Move{ticks}, answer);
}

void Console::run(const std::string& rest, Answer& answer) {
  move(run::command::Move{run::ticks_in(rest, session_->target().time)}, answer);
}

void Console::back(const std::string& rest, Answer& answer) {
  move(run::command::Move{-run::ticks_in(rest, session_->target().time)}, answer);
}

void Console::until(const std::string& rest, Answer& answer) {
  constexpr std::string_view kWithin = " within ";
  constexpr std::int64_t kUsualTimeoutNs = 600 * kNanosecondsPerSecond;
  const TimeBase time = session_->target().time;
  const std::size_t mark = rest.rfind(kWithin);
  const Tick timeout = mark != std::string::npos ? run::ticks_in(rest.substr(mark + kWithin.size()), time)
                                                 : kUsualTimeoutNs / time.step_ns;
  const run::Session::Stop stop = session_->execute(
      run::command::RunUntil{run::condition_json(*session_, rest.substr(0, mark)), timeout}, keep_running_);
  answer.json["met"] = stop.has_met_condition;
  arrive(stop, answer);
  if (answer.error.empty() && !stop.has_met_condition)
    answer.error = "no sample met the condition; use back to go back, or within to set the time limit";
}

void Console::go_to(const std::string& rest, Answer& answer) {
  if (rest.starts_with("fail")) {
    fail("", answer);
  } else if (rest == "end") {
    move(run::command::GoToEnd{}, answer);
  } else {
    move(run::command::GoTo{{run::ticks_in(rest, session_->target().time), false}}, answer);
  }
}

void Console::fail(const std::string& /*rest*/, Answer& answer) {
  const run::CaseResult& verdict = session_->verdict();
  answer.json["outcome"] = verdict::outcome_name(verdict.outcome);
  answer.json["reason"] = verdict.reason;
  const run::Session::Stop stop = session_->execute(run::command::GoToFailure{}, keep_running_);
  if (verdict.outcome == verdict::Outcome::kFail) answer.text = fmt::format("FAIL {}\n", verdict.reason);
  if (!session_->script().writes.empty())
    answer.text += "That is the case as written; your writes still apply, until reset.\n";
  arrive(stop, answer);
}

void Console::reset(const std::string& /*rest*/, Answer& answer) { move(run::command::Reset{}, answer); }

void Console::watch(const std::string& rest, Answer& answer) {
  std::vector<std::string> names = words_of(rest);
  if (names.empty() && watched_.empty())
    names = names_of(std::span(session_->target().signals.all()).first(session_->target().declared_count()));
  for (const std::string& name : names) static_cast<void>(run::inspect(*session_, name, {.depth = 0}));
  for (const std::string& name : names) {
    add_once(name, watched_);
    add_once(name, seen_);
  }
  show_watched(answer);
}

void Console::unwatch(const std::string& rest, Answer& answer) {
  for (const std::string& name : words_of(rest)) {
    if (std::erase(watched_, name) == 0)
      throw InputError(fmt::format(R"("{}" is not watched{})", name, suggestion(name, watched_)));
  }
  if (rest.empty()) watched_.clear();
  show_watched(answer);
}

void Console::print(const std::string& rest, Answer& answer) {
  const run::Inspected found = run::inspect(*session_, rest);
  add_once(rest, seen_);
  answer.text = fmt::format("{} = {}\n", rest, show(*session_, found, ""));
  answer.json = {{"name", found.name},        {"value", found.json()},
                 {"type", found.type},        {"text", found.text()},
                 {"forced", found.is_forced}, {"cut_short", run::is_cut_short(found)}};
}

void Console::save(const std::string& rest, Answer& answer) {
  const auto [name, words] = split_word(rest);
  const fs::path file = fs::absolute(name).lexically_normal();
  std::error_code absent;
  if (!saved_.contains(file) && fs::is_regular_file(file, absent) && !fs::is_empty(file, absent))
    throw InputError(name + " exists; give another name");
  if (boost::iequals(file.extension().native(), ".dcm")) {
    const run::SavedCalibration calibration = run::save_calibration(*session_, words_of(words));
    os::write_file(file, calibration.dcm);
    saved_.insert(file);
    answer.text = fmt::format("wrote {}, with {} {}\n", name, calibration.count,
                              calibration.count == 1 ? "entry" : "entries");
    for (const std::string& note : calibration.notes) answer.text += "  " + note + "\n";
    answer.json = {{"file", name}, {"notes", calibration.notes}};
    return;
  }
  const run::SessionDraft draft = run::draft_case(*session_, {file, words_of(words), seen_});
  os::write_file(file, draft.text);
  saved_.insert(file);
  answer.text = fmt::format("wrote {}. {}\n", name, fmt::join(draft.notes, " "));
  answer.json = {{"file", name}, {"notes", draft.notes}};
}

// NOLINTNEXTLINE(readability-convert-member-functions-to-static): it is in the table of commands
void Console::help(const std::string& rest, Answer& answer) {
  const bool is_about_one = std::ranges::count(commands(), rest, &Command::name) != 0;
  for (const Command& command : commands()) {
    if (is_about_one && command.name != rest) continue;
    answer.text +=
        fmt::format("{:34}{}\n", fmt::format("{} {}", command.name, command.arguments), command.help);
  }
  answer.json["commands"] = names_of(commands());
}

void Console::quit(const std::string& /*rest*/, Answer& /*answer*/) { has_quit_ = true; }

void Console::move(const run::command::Any& command, Answer& answer) {
  arrive(session_->execute(command, keep_running_), answer);
}

void Console::arrive(const run::Session::Stop& stop, Answer& answer) {
  answer.error = stop.was_interrupted ? "interrupted at " + time() : stop.trouble;
  answer.text += time() + "\n";
  show_watched(answer);
}

void Console::show_watched(Answer& answer) {
  for (const std::string& name : watched_) {
    const run::Inspected found = run::inspect(*session_, name);
    answer.text += fmt::format("  {} = {}\n", name, show(*session_, found, "  "));
    answer.json["watch"][name] = found.json();
  }
}

}  // namespace sils::console
