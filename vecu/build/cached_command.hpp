#pragma once

#include <filesystem>
#include <functional>
#include <mutex>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "bus/os/process.hpp"
#include "vecu/build/probed_headers.hpp"
#include "vecu/build/step_log.hpp"
#include "vecu/build/step_record.hpp"

namespace sils::build {

struct StepResult {
  bool succeeded = true;
  bool ran = false;
  std::string messages;
  /// A source has an assembler directive that reads a file.
  bool has_assembler_input = false;
};

/// Runs build steps only if their command or a file that they read has changed. It is thread-safe.
class BuildCache {
 public:
  /// Every command that runs goes through `confine` first.
  BuildCache(const std::filesystem::path& folder, std::function<os::Command(const os::Command&)> confine);

  /// Returns nothing unless the output is up to date.
  std::optional<StepResult> find(const BuildStep& step);
  /// The result is cached only if `accepts` returns true for the sources that are not system files.
  StepResult run(const BuildStep& step,
                 const std::function<bool(const std::vector<std::filesystem::path>&)>& accepts = {});

  /// Call this after the last step. Returns what all steps have read, without messages.
  StepRecord finish();
  /// Call this after the last step. A header that a listing of the searched folders does not show could
  /// appear in these places: in a subfolder, or under a name that a source tests with __has_include.
  std::set<std::filesystem::path> places_of_further_headers();

 private:
  /// A signature changes if the step could give another output. It follows from the command and the facts.
  struct Signature {
    std::string hash;
    std::vector<std::uint32_t> facts;
  };
  struct Fingerprint {
    std::string content;
    /// The headers that the file tests with __has_include. The compiler does not list the missing ones.
    ProbedHeaders probes;
    bool has_assembler_input = false;
  };

  [[nodiscard]] os::CommandResult run_commands(const BuildStep& step) const;
  [[nodiscard]] os::CommandResult compile_with_probes(os::Command compile, const Probing& probing,
                                                      const std::filesystem::path& object) const;

  /// The mutex must be locked for these functions.
  Signature signature(const BuildStep& step, const StepRecord& record);
  std::string state_of(StepLog::Role role, const std::string& path);
  /// The results of these two functions stay valid as long as the cache exists.
  const Fingerprint& fingerprint(const std::string& file);
  const std::vector<std::string>& listing(const std::string& folder);

  std::function<os::Command(const os::Command&)> confine_;
  std::mutex mutex_;
  std::unordered_map<std::string, Fingerprint> fingerprints_;
  std::unordered_map<std::string, std::vector<std::string>> listings_;
  StepLog log_;
};

}  // namespace sils::build
