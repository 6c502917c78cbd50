#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "harness/assurance/ledger/store/signature.hpp"

namespace sils::adequacy {

struct Ratio {
  std::size_t covered = 0;
  std::size_t total = 0;
  /// This many are not covered, and a person has said why. They never count as covered.
  std::size_t justified = 0;

  [[nodiscard]] std::size_t open() const { return total - covered - justified; }
  void add(bool is_covered) {
    covered += is_covered ? 1 : 0;
    ++total;
  }
  /// Returns "93.5%", rounded down so that 100% means everything. Returns a dash if there is nothing to
  /// cover.
  [[nodiscard]] std::string percent() const;
};

/// The ratios are for lines, for branch outcomes, and for conditions that are covered by MC/DC.
using CoverageTotals = std::array<Ratio, 3>;
inline constexpr std::array<std::string_view, 3> kCoverageNames = {"lines", "branches", "mcdc"};

/// The counts of one source or header are summed over all the sources and ECUs that compile the file.
struct FileCounts {
  /// A place is a line and a column, followed by the line and column in each nested macro.
  using Place = std::vector<std::size_t>;

  struct Function {
    std::size_t line = 0;
    std::uint64_t calls = 0;
  };
  struct Branch {
    std::string text;
    std::uint64_t times_true = 0;
    std::uint64_t times_false = 0;
  };
  struct Condition {
    std::string text;
    bool is_independence_shown = false;
    /// clang cannot measure a decision inside a condition of another decision, as in a && !(b || c).
    bool is_measured = true;
  };

  /// A gap is a line, a branch or a condition that is not covered.
  struct Gap {
    std::string id;
    std::size_t line = 0;
    std::string text;
    /// The gap is this many lines, branch outcomes and conditions. A line that never ran includes its own.
    std::array<std::size_t, 3> size{};
    std::optional<assurance::Signature> justification;
  };

  std::map<std::size_t, std::uint64_t> lines;
  std::map<std::string, Function> functions;
  std::map<Place, Branch> branches;
  /// Only decisions with && or || are listed.
  std::map<Place, std::vector<Condition>> decisions;
  /// Only the counts of the whole suite have gaps. They are sorted by line.
  std::vector<Gap> gaps;

  [[nodiscard]] CoverageTotals totals() const;
};

/// The key is the absolute path.
using CoverageCounts = std::map<std::filesystem::path, FileCounts>;

CoverageTotals totals_of(const CoverageCounts& counts);

/// Returns an LCOV tracefile. Only LCOV 2.2 and later can read MC/DC records.
std::string lcov_text(const CoverageCounts& counts, const std::string& test_name, bool with_mcdc);

}  // namespace sils::adequacy
