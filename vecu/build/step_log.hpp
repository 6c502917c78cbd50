#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

namespace sils::build {

/// Lists the facts that the steps of the last build depended on. Thousands of steps share the same headers,
/// and the log checks each header only once. A step that it does not know as unchanged may still be up to
/// date.
class StepLog {
 public:
  /// The first three roles are those in a `StepRecord`. A candidate could hide a header. A listing is of a
  /// folder.
  enum class Role : std::uint8_t { kSource, kOtherInput, kSearchFolder, kCandidate, kListing };
  struct Fact {
    Role role = Role::kSource;
    std::string path;
    std::string state;
  };
  using StateOf = std::function<std::string(Role, const std::string& path)>;

  /// A file that is missing or damaged gives an empty log.
  StepLog(std::filesystem::path file, StateOf state_of);

  /// Returns the step's messages if its command and all its facts are unchanged.
  std::optional<std::string> find(const std::string& output, const std::string& command);
  /// Returns a number for the present state of a path.
  std::uint32_t fact(Role role, const std::string& path);
  /// A step with an empty command is never found again.
  void add(const std::string& output, std::string command, std::vector<std::uint32_t> facts,
           std::string messages);

  /// Returns the paths of the steps that were found or added.
  [[nodiscard]] std::vector<std::filesystem::path> paths(Role role) const;
  /// Keeps the steps that were found or added.
  void save() const;

  struct Step {
    std::string output;
    std::string command;
    std::vector<std::uint32_t> facts;
    std::string messages;
  };

 private:
  bool is_true(std::uint32_t fact);

  std::filesystem::path file_;
  StateOf state_of_;
  std::vector<Fact> facts_;
  /// A fact is checked when it is first needed, because a step's inputs can be the outputs of other steps.
  std::vector<std::optional<bool>> is_true_;
  /// The key is the role and the path of a fact that is known to be true.
  std::unordered_map<std::string, std::uint32_t> true_facts_;
  std::map<std::string, Step> old_steps_;
  std::map<std::string, Step> steps_;
  bool has_changed_ = false;
};

}  // namespace sils::build
