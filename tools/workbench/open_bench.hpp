#pragma once

#include <atomic>

#include <nlohmann/json.hpp>

#include "harness/run/inputs/input_stamp.hpp"
#include "harness/run/plot/case_view.hpp"
#include "harness/run/session/inspector.hpp"
#include "tools/workbench/bench_work.hpp"
#include "tools/workbench/references.hpp"

namespace sils::workbench {

/// A rig or case that is open, and the commands that drive and show it.
class OpenBench {
 public:
  /// A case is run to its end for the plots, and is then positioned at its first violation.
  OpenBench(std::unique_ptr<project::Workspace> workspace, run::Session::Setting setting,
            std::int64_t number);

  /// Any thread may call this group of methods.
  [[nodiscard]] std::int64_t number() const { return number_; }
  [[nodiscard]] const run::Session::Setting& setting() const { return setting_; }
  [[nodiscard]] const Json& description() const { return description_; }
  [[nodiscard]] const Json& target_outline() const { return target_outline_; }
  /// Counts the commands that may have moved or written.
  [[nodiscard]] std::int64_t revision() const { return revision_; }
  [[nodiscard]] const run::InputStamp& stamp() const { return stamp_; }
  [[nodiscard]] BenchSummary summary() const;

  [[nodiscard]] BenchWork work() const;
  /// Repeats the work of another session. Returns what could not be repeated.
  std::vector<std::string> take_over(const BenchWork& work);
  Json execute(const JsonNode& command);

 private:
  [[nodiscard]] bool has_writes() const { return !session_.script().writes.empty(); }
  /// Other threads cannot look into the session, so they read these counts.
  void count_work();
  void show_case();
  Json state(const std::string& trouble = "");
  Json look(const JsonNode& command);
  Json write(const JsonNode& command);
  Json step(const JsonNode& command);
  Json play(const JsonNode& command);
  Json go_to(const JsonNode& command);
  Json reset(const JsonNode& command);
  Json undo_reset(const JsonNode& command);
  Json plot(const JsonNode& command);
  Json sample(const JsonNode& command);
  Json members(const JsonNode& command);
  Json frames(const JsonNode& command);
  Json draft(const JsonNode& command);
  Json table(const JsonNode& command);
  Json dcm(const JsonNode& command);
  Json why(const JsonNode& command);
  /// The references are compared with the case's own run, so they are not shown after a write.
  [[nodiscard]] const References& references() const;
  /// Rounds to the nearest tick.
  [[nodiscard]] Tick tick_at(const JsonNode& seconds) const;
  /// Returns the tick of the sample that the page shows for that tick.
  [[nodiscard]] Tick shown_tick(Tick asked) const;

  std::int64_t number_;
  run::Session::Setting setting_;
  std::unique_ptr<project::Workspace> workspace_;
  run::Session session_;
  run::InputStamp stamp_;
  Json description_;
  Json target_outline_;
  std::atomic<std::int64_t> revision_ = 0;
  /// This counts the writes and the resets, after which an earlier explanation may not hold.
  std::int64_t edits_ = 0;
  std::atomic<std::size_t> write_count_ = 0;
  std::atomic<std::size_t> discarded_count_ = 0;
  std::vector<run::CheckView> checks_;
  std::map<std::string, run::Series> baseline_;
  References references_;
  DiscardedRuns discarded_;
  run::FilterMemory filter_memory_;
};

}  // namespace sils::workbench
