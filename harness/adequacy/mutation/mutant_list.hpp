#pragma once

#include "harness/adequacy/measured_code.hpp"
#include "harness/adequacy/scanner/scan.hpp"

namespace sils::adequacy {

struct Mutant {
  scan::Change change;
  /// The id stays the same when other lines change.
  std::string id;
  /// This value of the switch selects the mutant. The numbers start at 1 in each ECU.
  std::uint32_t number = 0;
  std::size_t line = 0;
  std::size_t column = 0;
};

/// Lists everything that can be inserted in one ECU. Spans and variables refer to positions in these lists.
struct MutantList {
  struct File {
    std::filesystem::path path;
    std::string text;
    std::vector<std::size_t> line_starts;

    [[nodiscard]] std::size_t line_of(std::size_t offset) const;
  };

  std::vector<File> files;
  std::vector<scan::Variable> variables;
  std::vector<scan::Span> laps;
  /// The mutants are sorted by file name, and then by position in the file.
  std::vector<Mutant> mutants;
};

/// A source that is not selected may still include a selected header, or use a selected constant.
enum class Scanned : std::uint8_t { kAll, kSelected };

/// Reads each C source with libclang, and writes temporary files under `folder`. Throws `InputError`.
MutantList find_mutants(const project::Target& target, const build::BuildRecipe& recipe,
                        const SourceFilter& filter, const std::filesystem::path& folder,
                        Scanned scanned = Scanned::kAll);

}  // namespace sils::adequacy
