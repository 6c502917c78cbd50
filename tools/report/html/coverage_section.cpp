#include "tools/report/html/coverage_section.hpp"

#include <sstream>

#include <fmt/format.h>

#include "bus/os/files.hpp"

namespace sils::report::html {
namespace {

void add_totals(Node table, const std::string& name, const adequacy::CoverageTotals& totals) {
  const Node row = add(table, "tr", "", {{"class", "first"}});
  add(row, "th", name);
  for (const adequacy::Ratio& ratio : totals) {
    const Node cell = add(row, "td", "", {{"class", "share"}});
    if (ratio.total == 0) continue;
    add(cell, "meter", "", {{"value", std::to_string(ratio.covered)}, {"max", std::to_string(ratio.total)}});
    add(cell, "span", ratio.percent());
    add(cell, "small", fmt::format("{}/{}", ratio.covered, ratio.total));
  }
}

/// The compiler has accepted the file, so bytes that cannot be decoded are shown as numbers.
std::string read_source(const std::filesystem::path& file, const Encoding& encoding) {
  std::string bytes = std::filesystem::is_regular_file(file) ? os::read_file(file) : "";
  try {
    return decode_text(bytes, display_path(file), encoding, TextKind::kCode).text;
  } catch (const InputError&) {
    return bytes;
  }
}

void add_source(Node parent, const std::filesystem::path& file, const std::string& name,
                const adequacy::FileCounts& counts, const Encoding& encoding) {
  const std::multimap<std::size_t, std::string> gaps = counts.gaps();
  const Node details = add(parent, "details");
  if (!gaps.empty()) Node(details).append_attribute("open");
  add(add(details, "summary"), "code", name);
  const Node table = add(details, "table", "", {{"class", "source"}});
  std::istringstream lines(read_source(file, encoding));
  std::size_t number = 1;
  for (std::string line; std::getline(lines, line); ++number) {
    const auto count = counts.lines.find(number);
    const bool is_unrun = count != counts.lines.end() && count->second == 0;
    const char* partly = gaps.contains(number) ? "partly" : "";
    const Node row = add(table, "tr", "", {{"class", is_unrun ? "unrun" : partly}});
    add(row, "td", std::to_string(number));
    add(row, "td", count != counts.lines.end() ? std::to_string(count->second) : "");
    const Node code = add(row, "td", line.substr(0, line.find('\r')));
    for (auto [gap, end] = gaps.equal_range(number); gap != end; ++gap)
      add(code, "span", gap->second, {{"class", "gap"}});
  }
}

}  // namespace

void add_coverage(Node parent, const adequacy::Coverage& coverage) {
  add(parent, "h2", "Coverage");
  const Node files = add_table(parent, {"File", "Lines", "Branches", "MC/DC"});
  add_totals(files, "All", adequacy::totals_of(coverage.counts));
  for (const auto& [file, counts] : coverage.counts)
    add_totals(files, file.lexically_relative(coverage.target_folder), counts.totals());
  if (!coverage.requirements.empty()) {
    add(parent, "h2", "Coverage by each requirement's cases");
    const Node table = add_table(parent, {"Requirement", "Lines", "Branches", "MC/DC"});
    for (const adequacy::Coverage::OfRequirement& requirement : coverage.requirements)
      add_totals(table, requirement.id, adequacy::totals_of(requirement.counts));
  }
  add(parent, "h2", "Sources");
  for (const auto& [file, counts] : coverage.counts) {
    add_source(parent, file, file.lexically_relative(coverage.target_folder), counts,
               coverage.source_encoding);
  }
}

}  // namespace sils::report::html
