#include "harness/strength/coverage/llvm_export.hpp"

#include <algorithm>
#include <regex>
#include <set>
#include <sstream>

#include <boost/algorithm/string/split.hpp>
#include <nlohmann/json.hpp>

#include "bus/input/text_file.hpp"
#include "bus/os/files.hpp"

namespace sils {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;
using Place = FileCounts::Place;

/// Each of llvm-cov's records starts with these four numbers.
struct Range {
  explicit Range(const json& record) : begin{record.at(0), record.at(1)}, end{record.at(2), record.at(3)} {}

  [[nodiscard]] bool holds(const Range& inner) const { return begin <= inner.begin && inner.end <= end; }

  /// Each a line and a column.
  Place begin;
  Place end;
};

class Sources {
 public:
  /// As far as it is on its first line.
  std::string text(const std::string& file, const Range& range) {
    const auto [entry, is_new] = lines_.try_emplace(file);
    if (is_new && fs::is_regular_file(file))
      boost::split(entry->second, os::read_file(file), [](char letter) { return letter == '\n'; });
    if (range.begin[0] > entry->second.size()) return {};
    std::string_view line = entry->second[range.begin[0] - 1];
    if (range.end[0] == range.begin[0]) line = line.substr(0, range.end[1] - 1);
    const std::string_view before = line.substr(0, range.begin[1] - 1);
    const std::string text(trim(line.substr(before.size())));
    // The branch at a switch's own value is the default that it lacks.
    static const std::regex opens_switch(R"(\bswitch\s*\(\s*$)");
    return std::regex_search(before.begin(), before.end(), opens_switch) ? "no case matches " + text : text;
  }

 private:
  std::map<std::string, std::vector<std::string>> lines_;
};

/// A function's records stand in views: its body is view 0, and each use of a macro is another.
class FunctionReader {
 public:
  FunctionReader(const json& function, Sources& sources) : function_(&function), sources_(&sources) {
    constexpr int kExpansion = 1;
    for (const json& region : function.at("regions")) {
      if (region.at(7) == kExpansion) invocations_.emplace(region.at(6), Spot{region.at(5), Range(region)});
    }
  }

  void add_to(FileCounts& counts) {
    const std::string name = function_->at("name");
    // A static function's name starts with that of the source which compiled it.
    FileCounts::Function& function = counts.functions[name.substr(name.find_last_of(":;") + 1)];
    function.line = body().begin[0];
    function.calls += function_->at("count").get<std::uint64_t>();
    for (const json& record : function_->at("branches")) {
      FileCounts::Branch& branch = counts.branches[place_of(spot_of(record))];
      branch.text = text_of(spot_of(record));
      branch.times_true += record.at(4).get<std::uint64_t>();
      branch.times_false += record.at(5).get<std::uint64_t>();
    }
    for (const json& record : function_->at("mcdc_records")) add_decision(record, counts);
  }

  [[nodiscard]] Range body() const { return Range(function_->at("regions").at(0)); }

 private:
  struct Spot {
    std::size_t view = 0;
    Range range;
  };

  static Spot spot_of(const json& branch) { return {branch.at(6), Range(branch)}; }

  /// The spot itself, and then each invocation around it.
  [[nodiscard]] std::vector<Spot> way_out(const Spot& spot) const {
    std::vector<Spot> way = {spot};
    while (invocations_.contains(way.back().view)) way.push_back(invocations_.at(way.back().view));
    return way;
  }

  [[nodiscard]] Place place_of(const Spot& spot) const {
    Place place;
    for (const Spot& around : way_out(spot))
      place.insert(place.begin(), around.range.begin.begin(), around.range.begin.end());
    return place;
  }

  [[nodiscard]] std::string text_of(const Spot& spot) const {
    return sources_->text(function_->at("filenames").at(spot.view), spot.range);
  }

  /// A record names neither its view nor its conditions, so it takes the first free branches in its range.
  std::pair<std::size_t, std::vector<Spot>> claim_conditions(const Range& decision) {
    constexpr int kCondition = 6;
    for (std::size_t view = 0; view < function_->at("filenames").size(); ++view) {
      std::vector<Spot> found;
      for (const json& branch : function_->at("branches")) {
        const auto is_inside = [&](const Spot& spot) {
          return spot.view == view && decision.holds(spot.range);
        };
        if (branch.at(8) == kCondition && std::ranges::any_of(way_out(spot_of(branch)), is_inside) &&
            claimed_.insert(&branch).second)
          found.push_back(spot_of(branch));
      }
      if (found.empty()) continue;
      // The record has the leftmost first, and the others as the branches are listed.
      const auto first =
          std::ranges::min_element(found, {}, [this](const Spot& spot) { return place_of(spot); });
      std::rotate(found.begin(), first, first + 1);
      return {view, found};
    }
    return {};
  }

  void add_decision(const json& record, FileCounts& counts) {
    const auto [view, spots] = claim_conditions(Range(record));
    std::vector<bool> shown = *std::ranges::find_if(record, &json::is_array);
    // A condition that is constant has no branch, and nothing says which that was.
    const bool has_constant = shown.size() != spots.size();
    if (has_constant) std::sort(shown.rbegin(), shown.rend());
    std::vector<FileCounts::Condition>& conditions = counts.decisions[place_of({view, Range(record)})];
    conditions.resize(std::max(conditions.size(), spots.size()));
    for (std::size_t index = 0; index < std::min(spots.size(), shown.size()); ++index) {
      conditions[index] = {
          has_constant ? "a part of " + text_of({view, Range(record)}) : text_of(spots[index]),
          conditions[index].decides_alone || shown[index]};
    }
  }

  const json* function_;
  Sources* sources_;
  /// By the view that each makes.
  std::map<std::size_t, Spot> invocations_;
  std::set<const json*> claimed_;
};

}  // namespace

void add_llvm_export(const std::string& json_text, const std::string& lcov_text, CoverageCounts& counts) {
  Sources sources;
  // The others that have a count are definitions of macros.
  std::map<fs::path, std::set<std::size_t>> lines_of_functions;
  const json exported = json::parse(json_text);
  for (const json& function : exported.at("data").at(0).at("functions")) {
    const fs::path file = fs::path(function.at("filenames").at(0)).lexically_normal();
    FunctionReader reader(function, sources);
    reader.add_to(counts[file]);
    for (std::size_t line = reader.body().begin[0]; line <= reader.body().end[0]; ++line)
      lines_of_functions[file].insert(line);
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
}

}  // namespace sils
