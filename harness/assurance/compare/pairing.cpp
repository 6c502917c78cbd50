#include "harness/assurance/compare/pairing.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <boost/algorithm/string/case_conv.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "bus/base/first_names.hpp"
#include "bus/base/text.hpp"
#include "bus/os/wildcard.hpp"

namespace sils::assurance {
namespace {

class SignalIndex {
 public:
  explicit SignalIndex(const Recording& recording) : recording_(&recording) {
    for (std::size_t position = 0; position < recording.signals().size(); ++position)
      by_lower_name_.emplace(lower(recording.signals()[position].name), position);
  }

  /// The letter case does not matter, unless it tells two signals apart.
  [[nodiscard]] std::optional<std::size_t> find(const std::string& name) const {
    const std::string full = recording_->full_name(name);
    const auto [first, end] = by_lower_name_.equal_range(lower(full));
    for (auto entry = first; entry != end; ++entry) {
      if (recording_->signals()[entry->second].name == full) return entry->second;
    }
    return std::distance(first, end) == 1 ? std::optional(first->second) : std::nullopt;
  }

 private:
  static std::string lower(const std::string& name) {
    return boost::to_lower_copy(name, std::locale::classic());
  }

  const Recording* recording_;
  std::multimap<std::string, std::size_t> by_lower_name_;
};

/// Returns the name in B for each chosen signal of A.
std::map<std::size_t, std::string> choose_signals(const Recording& a,
                                                  const std::vector<std::string>& chosen) {
  std::map<std::size_t, std::string> names_in_b;
  for (std::size_t position = 0; chosen.empty() && position < a.signals().size(); ++position)
    names_in_b[position] = a.signals()[position].name;
  std::set<std::size_t> renamed;
  for (const std::string& entry : chosen) {
    std::vector<std::size_t> found = signals_like(a, entry);
    const std::size_t mark = found.empty() ? entry.find('=') : std::string::npos;
    if (mark != std::string::npos) found = signals_like(a, entry.substr(0, mark));
    if (found.empty()) reject_signal_name(a, entry.substr(0, mark), "--signal");
    for (const std::size_t position : found) {
      names_in_b.try_emplace(position, a.signals()[position].name);
      if (mark == std::string::npos) continue;
      if (!renamed.insert(position).second) {
        throw InputError(
            printable(fmt::format(R"(--signal: "{}" gets two names in B)", a.signals()[position].name)));
      }
      names_in_b[position] = entry.substr(mark + 1);
    }
  }
  return names_in_b;
}

/// INCA adds the device to a name, as in "Speed\XCP:1". The other file may have the plain name.
std::optional<std::size_t> find_counterpart(const SignalIndex& in_b, const std::string& name) {
  const std::optional<std::size_t> found = in_b.find(name);
  return found || !contains(name, "\\") ? found : in_b.find(name.substr(0, name.find('\\')));
}

std::string some_names(const Recording& recording) {
  constexpr std::size_t kMostShown = 6;
  const std::vector<std::string> names = first_names(names_of(recording.signals()), kMostShown);
  if (names.empty()) return recording.shown_name() + " has no signals";
  return fmt::format("{} has {}", recording.shown_name(), fmt::join(names, ", "));
}

}  // namespace

std::vector<std::size_t> signals_like(const Recording& recording, const std::string& pattern) {
  if (const auto named = SignalIndex(recording).find(pattern)) return {*named};
  std::vector<std::size_t> found;
  for (std::size_t position = 0; position < recording.signals().size(); ++position) {
    if (os::matches_wildcard(recording.signals()[position].name, pattern)) found.push_back(position);
  }
  return found;
}

void reject_signal_name(const Recording& recording, const std::string& name, const std::string& option) {
  throw InputError(printable(fmt::format(R"({}: {} has no signal "{}"{})", option, recording.shown_name(),
                                         name, suggestion_or_list(name, names_of(recording.signals())))));
}

Pairing pair_signals(const Recording& a, const Recording& b, const std::vector<std::string>& chosen,
                     const std::vector<std::string>& ignored) {
  std::map<std::size_t, std::string> names_in_b = choose_signals(a, chosen);
  std::set<std::size_t> mentioned_in_b;
  for (const std::string& pattern : ignored) {
    const std::vector<std::size_t> of_a = signals_like(a, pattern);
    const std::vector<std::size_t> of_b = signals_like(b, pattern);
    if (of_a.empty() && of_b.empty()) reject_signal_name(a, pattern, "--ignore");
    for (const std::size_t position : of_a) names_in_b.erase(position);
    mentioned_in_b.insert(of_b.begin(), of_b.end());
  }
  Pairing pairing;
  const SignalIndex in_b(b);
  for (const auto& [position, name] : names_in_b) {
    const std::optional<std::size_t> other = find_counterpart(in_b, name);
    if (other) mentioned_in_b.insert(*other);
    const bool b_has_samples = other && !b.is_empty(*other);
    if (a.is_empty(position)) {
      if (b_has_samples) pairing.empty_in_a.push_back(a.signals()[position].name);
    } else if (b_has_samples) {
      pairing.pairs.push_back({position, *other});
    } else {
      pairing.missing_in_b.push_back(name);
    }
  }
  for (std::size_t position = 0; chosen.empty() && position < b.signals().size(); ++position) {
    if (!mentioned_in_b.contains(position)) pairing.only_in_b.push_back(b.signals()[position].name);
  }
  if (pairing.pairs.empty()) {
    throw InputError(printable(
        fmt::format("no {}signal has samples in both files: {}, and {}; pair different names with --signal "
                    "NAME_IN_A=NAME_IN_B",
                    chosen.empty() && ignored.empty() ? "" : "chosen ", some_names(a), some_names(b))));
  }
  return pairing;
}

}  // namespace sils::assurance
