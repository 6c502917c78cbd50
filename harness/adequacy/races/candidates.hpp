#pragma once

#include <functional>

#include "harness/adequacy/races/arrivals.hpp"

namespace sils::adequacy {

/// Chooses the runs of a search. A candidate is a place in the code with one other side, and has all the
/// arrivals that put that side there. Each candidate gets a few runs, and those that show a conflict get
/// more.
class Candidates {
 public:
  /// The order is that of the interest.
  enum class Finding : std::uint8_t { kNothing, kConflict, kUnprotected };
  struct Trial {
    std::size_t candidate = 0;
    /// All of these belong to one subject, and are in the order of time.
    std::vector<Arrival> arrivals;
  };
  using IsWanted = std::function<bool(const Arrival&)>;

  Candidates(std::uint64_t seed, std::size_t most_runs_of_one) : seed_(seed), most_runs_(most_runs_of_one) {}

  /// An arrival that is added after `sort` counts only if its candidate is new. If the code may come to its
  /// place only after the arrival `opener`, the two are also tried together.
  void add(const std::string& component, Arrival arrival, const Arrival* opener = nullptr);
  void sort();

  /// Returns nothing when all candidates have had their runs.
  std::optional<Trial> next(const IsWanted& is_wanted);
  void note(std::size_t candidate, Finding finding);

  [[nodiscard]] std::size_t size() const { return all_.size(); }
  [[nodiscard]] std::size_t untried() const;

 private:
  struct Candidate {
    std::vector<Arrival> arrivals;
    std::optional<Arrival> opener;
    std::size_t taken = 0;
    std::size_t runs = 0;
    std::size_t cost = 0;
    std::size_t combinations = 0;
    std::size_t timings = 1;
    Finding finding = Finding::kNothing;
  };
  /// A candidate that is added later has only one arrival, so each timing gets its own.
  using Key = std::tuple<std::string, std::string, std::string, std::uint32_t, std::uint32_t,
                         Arrival::Position, bool, std::optional<Arrival::Timing>>;

  /// The candidate with the lowest number runs next. One that has had its runs has no number.
  [[nodiscard]] std::optional<std::size_t> turn_of(const Candidate& candidate) const;
  [[nodiscard]] std::vector<Arrival> combine(const Candidate& candidate, const IsWanted& is_wanted) const;

  std::uint64_t seed_;
  std::size_t most_runs_;
  std::vector<Candidate> all_;
  std::map<Key, std::size_t> numbers_;
  bool is_sorted_ = false;
};

}  // namespace sils::adequacy
