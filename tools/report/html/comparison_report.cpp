#include "tools/report/html/comparison_report.hpp"

#include <fmt/format.h>

#include "tools/report/html/document.hpp"
#include "tools/report/html/svg_plot.hpp"

namespace sils::report {

std::string html_report(const assurance::RecordingComparison& found, const std::string& description) {
  using html::add;
  html::Document page;
  const html::Node header = add(page.body(), "header", "", {{"class", found.difference ? "bad" : "good"}});
  add(header, "h1", found.difference ? "The recordings differ" : "The recordings are equal");
  add(header, "p", trim(description), {{"class", "headline"}});
  add(header, "p", fmt::format("The reference is A, {}. The run is B, {}.", found.files[0], found.files[1]),
      {{"class", "date"}});
  if (!found.lanes.empty()) {
    html::add_plot(page.body(), found.files[1], {{1}, found.from_ns, found.to_ns}, found.lanes);
    add(page.body(), "p",
        "A difference is that of the two values at the same time. With a time tolerance, it can be outside "
        "the "
        "band although the recordings are equal.",
        {{"class", "date"}});
  }
  if (const std::size_t more = found.signals.size() - found.lanes.size(); more != 0)
    add(page.body(), "p", fmt::format("Signals that are not plotted: {}. Choose some with --signal.", more));
  return page.text(found.files[1]);
}

}  // namespace sils::report
