#include "tools/report/html/coverage_section.hpp"

#include <algorithm>
#include <span>
#include <sstream>

#include <fmt/format.h>

#include "bus/base/percent_coding.hpp"
#include "bus/os/files.hpp"
#include "vecu/build/source_encoding.hpp"

namespace sils::report::html {
namespace {

using Gap = adequacy::FileCounts::Gap;

/// A browser opens the fold around the target of a link.
std::string id_of_source(const std::string& name) { return "source-" + percent_encoded(name); }

std::string id_of_line(const std::string& name, std::size_t line) {
  return fmt::format("{}:{}", id_of_source(name), line);
}

/// Returns the empty heading of the row.
Node add_totals(Node table, const adequacy::CoverageTotals& totals) {
  const Node row = add(table, "tr", "", {{"class", "first"}});
  const Node heading = add(row, "th");
  for (const adequacy::Ratio& ratio : totals) {
    const Node cell = add(row, "td", "", {{"class", "share"}});
    if (ratio.total == 0) continue;
    add(cell, "meter", "", {{"value", std::to_string(ratio.covered)}, {"max", std::to_string(ratio.total)}});
    add(cell, "span", ratio.percent());
    add(cell, "small", fmt::format("{}/{}", ratio.covered, ratio.total));
    if (ratio.justified != 0)
      add(add(cell, "div"), "small", fmt::format("{} justified, {} open", ratio.justified, ratio.open()));
  }
  return heading;
}

const char* class_of_line(std::span<const Gap> gaps) {
  if (gaps.empty()) return "";
  if (std::ranges::all_of(gaps, [](const Gap& gap) { return gap.justification.has_value(); }))
    return "justified";
  return gaps.front().size[0] != 0 ? "unrun" : "partly";
}

void add_source(Node parent, const std::filesystem::path& file, const std::string& name,
                const adequacy::FileCounts& counts, const Encoding& encoding) {
  const std::vector<Gap>& gaps = counts.gaps;
  const Node details = add(parent, "details");
  if (!gaps.empty()) Node(details).append_attribute("open");
  add(add(details, "summary"), "code", name);
  const Node table = add(details, "table", "", {{"class", "source"}, {"id", id_of_source(name)}});
  std::istringstream lines(build::read_source(file, encoding));
  std::size_t number = 1;
  for (std::string line; std::getline(lines, line); ++number) {
    const auto count = counts.lines.find(number);
    const std::span<const Gap> in_line = std::ranges::equal_range(gaps, number, {}, &Gap::line);
    Node row = add(table, "tr", "", {{"class", class_of_line(in_line)}});
    if (!in_line.empty()) row.append_attribute("id") = id_of_line(name, number).c_str();
    add(row, "td", std::to_string(number));
    add(row, "td", count != counts.lines.end() ? std::to_string(count->second) : "");
    const Node code = add(row, "td", line.substr(0, line.find('\r')));
    for (const Gap& gap : in_line) {
      const std::optional<assurance::Signature>& why = gap.justification;
      add(code, "span",
          why ? fmt::format("{}. Justified by {}: {}", gap.text, why->by, why->reason) : gap.text,
          {{"class", why ? "gap justified" : "gap"}});
    }
  }
}

void add_justifications(Node parent, const adequacy::Coverage& coverage) {
  Node table;
  const auto add_row = [&](const char* heading, const std::string& gap, const auto& record) {
    if (table.empty()) {
      add(parent, "h2", heading);
      table = add_table(parent, {"Place", "Gap", "Justified by", "Reason"});
    }
    const Node row = add(table, "tr", "", {{"class", "first"}});
    const Node place = add(row, "td");
    for (const std::string& text : {gap, record.by, record.reason}) add(row, "td", text);
    return place;
  };
  for (const auto& [file, counts] : coverage.counts) {
    const std::string name = file.lexically_relative(coverage.target_folder);
    for (const Gap& gap : counts.gaps) {
      if (gap.justification) {
        const Node place =
            add_row("Justified gaps, which do not count as covered", gap.text, *gap.justification);
        add(add(place, "a", "", {{"href", "#" + id_of_line(name, gap.line)}}), "code",
            fmt::format("{}:{}", name, gap.line));
      }
    }
  }
  table = Node();
  for (const assurance::Justification& record : coverage.stale_justifications) {
    add(add_row("Stale justifications: the code has changed, or a case covers it now", record.description,
                record),
        "code", record.file);
  }
}

}  // namespace

void add_coverage(Node parent, const adequacy::Coverage& coverage) {
  add(parent, "h2", "Coverage");
  const Node files = add_table(parent, {"File", "Lines", "Branches", "MC/DC"});
  add(add_totals(files, adequacy::totals_of(coverage.counts)), "span", "All");
  for (const auto& [file, counts] : coverage.counts) {
    const std::string name = file.lexically_relative(coverage.target_folder);
    add(add_totals(files, counts.totals()), "a", name, {{"href", "#" + id_of_source(name)}});
  }
  add_justifications(parent, coverage);
  if (!coverage.requirements.empty()) {
    add(parent, "h2", "Coverage by each requirement's cases");
    const Node table = add_table(parent, {"Requirement", "Lines", "Branches", "MC/DC"});
    for (const adequacy::Coverage::OfRequirement& requirement : coverage.requirements)
      add(add_totals(table, adequacy::totals_of(requirement.counts)), "span", requirement.id);
  }
  add(parent, "h2", "Sources");
  for (const auto& [file, counts] : coverage.counts) {
    add_source(parent, file, file.lexically_relative(coverage.target_folder), counts,
               coverage.source_encoding);
  }
}

}  // namespace sils::report::html
