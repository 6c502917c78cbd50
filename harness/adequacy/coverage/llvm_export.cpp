#include "harness/adequacy/coverage/llvm_export.hpp"

#include <algorithm>
#include <deque>
#include <set>
#include <sstream>

#include <nlohmann/json.hpp>

#include "bus/base/text.hpp"
#include "bus/os/files.hpp"
#include "vecu/build/rewriting_step.hpp"
#include "vecu/rewrite/line_markers.hpp"

namespace sils::adequacy {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;
using Place = FileCounts::Place;

/// Each of llvm-cov's records starts with these four numbers.
struct Range {
  explicit Range(const json& record) : begin{record.at(0), record.at(1)}, end{record.at(2), record.at(3)} {}

  [[nodiscard]] bool contains(const Range& inner) const { return begin <= inner.begin && inner.end <= end; }

  /// Each place is a line and a column.
  Place begin;
  Place end;
};

class Sources {
 public:
  /// Returns the part of the range that is on its first line.
  std::string text(const std::string& file, const Range& range) {
    const auto [before, inside, after] = split(file, range);
    const std::string line(trim(inside.substr(0, inside.find('\n'))));
    // A branch at the value of a switch stands for the missing default label.
    const std::string_view lead = trim(before);
    return lead.ends_with('(') && trim(lead.substr(0, lead.size() - 1)).ends_with("switch")
               ? "no case matches " + line
               : line;
  }

  bool is_beside_logic(const std::string& file, const Range& range) {
    auto [before, inside, after] = split(file, range);
    before = before.substr(0, before.find_last_not_of(" \t\r\n\\(!") + 1);
    after.remove_prefix(std::min(after.find_first_not_of(" \t\r\n\\)"), after.size()));
    return after.starts_with("&&") || after.starts_with("||") ||
           ((before.ends_with("&&") || before.ends_with("||")) && !after.starts_with('?'));
  }

 private:
  struct File {
    std::string text;
    std::vector<std::size_t> line_starts = {0};
  };

  std::array<std::string_view, 3> split(const std::string& name, const Range& range) {
    const auto [entry, is_new] = files_.try_emplace(name);
    File& file = entry->second;
    if (is_new && fs::is_regular_file(name)) {
      file.text = os::read_file(name);
      for (std::size_t at = 0; (at = file.text.find('\n', at)) != std::string::npos;)
        file.line_starts.push_back(++at);
    }
    const auto offset_of = [&](const Place& place) {
      return place[0] > file.line_starts.size()
                 ? file.text.size()
                 : std::min(file.line_starts[place[0] - 1] + place[1] - 1, file.text.size());
    };
    const std::string_view text = file.text;
    const std::size_t begin = offset_of(range.begin);
    return {text.substr(0, begin), text.substr(begin, offset_of(range.end) - begin),
            text.substr(offset_of(range.end))};
  }

  std::map<std::string, File> files_;
};

/// The records of a function belong to views: the body is view 0, and each use of a macro is another view.
class FunctionReader {
 public:
  FunctionReader(const json& function, Sources& sources) : function_(&function), sources_(&sources) {
    constexpr int kExpansion = 1;
    for (const json& region : function.at("regions")) {
      if (region.at(7) == kExpansion)
        invocations_.emplace(region.at(6), SourcePosition{region.at(5), Range(region)});
    }
  }

  void add_to(FileCounts& counts) {
    const std::string name = function_->at("name");
    // A static function's name starts with that of the source which compiled it.
    FileCounts::Function& function = counts.functions[name.substr(name.find_last_of(":;") + 1)];
    function.line = function_->at("regions").at(0).at(0);
    function.calls += function_->at("count").get<std::uint64_t>();
    for (const json& record : function_->at("branches")) {
      FileCounts::Branch& branch = counts.branches[place_of(spot_of(record))];
      branch.text = text_of(spot_of(record));
      branch.times_true += record.at(4).get<std::uint64_t>();
      branch.times_false += record.at(5).get<std::uint64_t>();
    }
    for (const json& record : function_->at("mcdc_records")) add_decision(record, counts);
    for (const json& record : function_->at("branches")) {
      const auto is_operand = [this](const SourcePosition& spot) {
        return sources_->is_beside_logic(file_of(spot.view), spot.range);
      };
      if (!claimed_.contains(&record) && std::ranges::any_of(with_invocations(spot_of(record)), is_operand))
        counts.decisions[place_of(spot_of(record))] = {{text_of(spot_of(record)), false, false}};
    }
  }

  /// Adds the lines of the body, and of files that the body includes. Other views are macro definitions.
  void add_lines(std::map<fs::path, std::set<std::size_t>>& lines) const {
    for (const json& region : function_->at("regions")) {
      const std::size_t view = region.at(5);
      if (view != 0 && (!invocations_.contains(view) || !text_of(invocations_.at(view)).starts_with('"')))
        continue;
      std::set<std::size_t>& in_file = lines[fs::path(file_of(view)).lexically_normal()];
      for (std::size_t line = region.at(0); line <= region.at(2); ++line) in_file.insert(line);
    }
  }

 private:
  [[nodiscard]] std::string file_of(std::size_t view) const { return function_->at("filenames").at(view); }

  struct SourcePosition {
    std::size_t view = 0;
    Range range;
  };

  static SourcePosition spot_of(const json& branch) { return {branch.at(6), Range(branch)}; }

  /// Returns the spot itself, and then each macro invocation around it.
  [[nodiscard]] std::vector<SourcePosition> with_invocations(const SourcePosition& spot) const {
    std::vector<SourcePosition> way = {spot};
    while (invocations_.contains(way.back().view)) way.push_back(invocations_.at(way.back().view));
    return way;
  }

  [[nodiscard]] Place place_of(const SourcePosition& spot) const {
    Place place;
    for (const SourcePosition& around : with_invocations(spot))
      place.insert(place.begin(), around.range.begin.begin(), around.range.begin.end());
    return place;
  }

  [[nodiscard]] std::string text_of(const SourcePosition& spot) const {
    return sources_->text(file_of(spot.view), spot.range);
  }

  /// A record has no view and no conditions, so it gets the first unclaimed branches in its range.
  std::pair<std::size_t, std::vector<SourcePosition>> claim_conditions(const Range& decision) {
    constexpr int kCondition = 6;
    for (std::size_t view = 0; view < function_->at("filenames").size(); ++view) {
      std::vector<SourcePosition> found;
      for (const json& branch : function_->at("branches")) {
        const auto is_inside = [&](const SourcePosition& spot) {
          return spot.view == view && decision.contains(spot.range);
        };
        if (branch.at(8) == kCondition && std::ranges::any_of(with_invocations(spot_of(branch)), is_inside) &&
            claimed_.insert(&branch).second)
          found.push_back(spot_of(branch));
      }
      if (found.empty()) continue;
      // The record lists the leftmost condition first, and the others in the order of the branches.
      const auto first =
          std::ranges::min_element(found, {}, [this](const SourcePosition& spot) { return place_of(spot); });
      std::rotate(found.begin(), first, first + 1);
      return {view, found};
    }
    return {};
  }

  void add_decision(const json& record, FileCounts& counts) {
    const auto [view, spots] = claim_conditions(Range(record));
    std::deque<bool> shown = *std::ranges::find_if(record, &json::is_array);
    // A constant condition has no branch, and the record does not say which condition is constant.
    const bool has_constant = shown.size() != spots.size();
    if (has_constant) std::ranges::sort(shown, std::greater());
    std::vector<FileCounts::Condition>& conditions = counts.decisions[place_of({view, Range(record)})];
    conditions.resize(std::max(conditions.size(), spots.size()));
    for (std::size_t index = 0; index < std::min(spots.size(), shown.size()); ++index) {
      conditions[index] = {
          has_constant ? "a part of " + text_of({view, Range(record)}) : text_of(spots[index]),
          conditions[index].is_independence_shown || shown[index]};
    }
  }

  const json* function_;
  Sources* sources_;
  /// The key is the view that the invocation creates.
  std::map<std::size_t, SourcePosition> invocations_;
  std::set<const json*> claimed_;
};

/// Finds where the lines of a source come from, if `sils` has rewritten it after the preprocessor.
class Origins {
 public:
  explicit Origins(fs::path folder) : folder_(std::move(folder)) {}

  /// The path is empty for a line that no source has.
  std::pair<fs::path, std::size_t> of(const fs::path& file, std::size_t line) {
    if (!build::is_rewritten_source(file)) return {file, line};
    auto markers = markers_.find(file);
    if (markers == markers_.end()) markers = markers_.emplace(file, os::read_file(file)).first;
    const rewrite::LineMarkers::Place place = markers->second.place_of(line);
    return {place.file.empty() ? fs::path() : (folder_ / place.file).lexically_normal(), place.line};
  }

 private:
  fs::path folder_;
  std::map<fs::path, rewrite::LineMarkers> markers_;
};

/// Adds the counts of a file that the compiler read to those of the sources.
void add_at_origins(const fs::path& file, const FileCounts& read, Origins& origins, CoverageCounts& counts) {
  const auto move_to_origin = [&](std::size_t& line) -> FileCounts& {
    const auto [source, own_line] = origins.of(file, line);
    line = own_line;
    return counts[source];
  };
  std::map<std::pair<FileCounts*, std::size_t>, std::uint64_t> lines;
  for (auto [line, count] :
       std::vector<std::pair<std::size_t, std::uint64_t>>(read.lines.begin(), read.lines.end())) {
    FileCounts& source = move_to_origin(line);
    // The preprocessor can divide one line into several.
    lines[{&source, line}] = std::max(lines[{&source, line}], count);
  }
  for (const auto& [place, count] : lines) place.first->lines[place.second] += count;
  for (auto [name, function] : read.functions) {
    FileCounts::Function& sum = move_to_origin(function.line).functions[name];
    sum = {function.line, sum.calls + function.calls};
  }
  for (const auto& [read_place, branch] : read.branches) {
    Place place = read_place;
    FileCounts::Branch& sum = move_to_origin(place.front()).branches[place];
    sum = {branch.text, sum.times_true + branch.times_true, sum.times_false + branch.times_false};
  }
  for (const auto& [read_place, conditions] : read.decisions) {
    Place place = read_place;
    std::vector<FileCounts::Condition>& sum = move_to_origin(place.front()).decisions[place];
    sum.resize(std::max(sum.size(), conditions.size()));
    for (std::size_t index = 0; index < conditions.size(); ++index) {
      const bool was_shown = sum[index].is_independence_shown;
      sum[index] = conditions[index];
      sum[index].is_independence_shown = sum[index].is_independence_shown || was_shown;
    }
  }
  counts.erase(fs::path());
}

}  // namespace

void add_llvm_export(const std::string& json_text, const std::string& lcov_text, const fs::path& folder,
                     CoverageCounts& sum) {
  CoverageCounts counts;
  Sources sources;
  std::map<fs::path, std::set<std::size_t>> lines_of_functions;
  const json exported = json::parse(json_text);
  for (const json& function : exported.at("data").at(0).at("functions")) {
    const fs::path file = fs::path(function.at("filenames").at(0)).lexically_normal();
    FunctionReader reader(function, sources);
    reader.add_to(counts[file]);
    reader.add_lines(lines_of_functions);
  }
  std::istringstream records(lcov_text);
  fs::path file;
  for (std::string record; std::getline(records, record);) {
    if (record.starts_with("SF:")) file = fs::path(record.substr(3)).lexically_normal();
    if (!record.starts_with("DA:")) continue;
    const std::size_t line = std::stoul(record.substr(3));
    if (lines_of_functions[file].contains(line))
      counts[file].lines[line] += std::stoull(record.substr(record.find(',') + 1));
  }
  Origins origins(folder);
  for (const auto& [compiled, read] : counts) add_at_origins(compiled, read, origins, sum);
}

}  // namespace sils::adequacy
