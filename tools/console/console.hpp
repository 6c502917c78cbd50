#pragma once

#include <set>

#include <nlohmann/json.hpp>

#include "harness/run/session/inspector.hpp"

namespace sils::console {

/// The result of one command, as text for people and as JSON for programs.
struct Answer {
  std::string text;
  Json json = Json::object();
  std::string error;
};

/// Returns the first word, which may be in double quotes, and the rest.
std::pair<std::string, std::string> split_word(std::string_view line);

/// Turns lines of text into a session's commands.
class Console {
 public:
  /// The session must outlive the console.
  Console(run::Session& session, run::Session::KeepRunning keep_running)
      : session_(&session), keep_running_(std::move(keep_running)) {}

  /// Returns nothing for an empty line or a comment.
  std::optional<Answer> execute(std::string_view line);
  [[nodiscard]] bool has_quit() const { return has_quit_; }
  /// Returns "1.2 s", or "sample at 1.2 s" once that tick's sample is taken.
  [[nodiscard]] std::string time() const;
  /// Returns the completions of the last word of the line.
  [[nodiscard]] std::vector<std::string> complete(const std::string& line) const;

 private:
  struct Command {
    std::string name;
    std::string_view arguments;
    std::string_view help;
    void (Console::*run)(const std::string& rest, Answer& answer);
  };
  static const std::vector<Command>& commands();

  void set(const std::string& rest, Answer& answer);
  void force(const std::string& rest, Answer& answer);
  void release(const std::string& rest, Answer& answer);
  void send(const std::string& rest, Answer& answer);
  void uds(const std::string& rest, Answer& answer);
  void frames(const std::string& rest, Answer& answer);
  void step(const std::string& rest, Answer& answer);
  void run(const std::string& rest, Answer& answer);
  void until(const std::string& rest, Answer& answer);
  void back(const std::string& rest, Answer& answer);
  void go_to(const std::string& rest, Answer& answer);
  void fail(const std::string& rest, Answer& answer);
  void reset(const std::string& rest, Answer& answer);
  void watch(const std::string& rest, Answer& answer);
  void unwatch(const std::string& rest, Answer& answer);
  void print(const std::string& rest, Answer& answer);
  void why(const std::string& rest, Answer& answer);
  void save(const std::string& rest, Answer& answer);
  void help(const std::string& rest, Answer& answer);
  void quit(const std::string& rest, Answer& answer);

  void write(const run::command::Any& command, const std::string& name, Answer& answer);
  void move(const run::command::Any& command, Answer& answer);
  /// Reports where a move ended, and the values of the watched names there.
  void arrive(const run::Session::Stop& stop, Answer& answer);
  void show_watched(Answer& answer);

  run::Session* session_;
  run::Session::KeepRunning keep_running_;
  std::vector<std::string> watched_;
  /// A draft gets a check for each of these names, which were watched or printed.
  std::vector<std::string> seen_;
  std::set<std::filesystem::path> saved_;
  bool has_quit_ = false;
};

}  // namespace sils::console
