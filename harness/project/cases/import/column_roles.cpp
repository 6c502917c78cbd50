#include "harness/project/cases/import/column_roles.hpp"

#include <algorithm>
#include <map>

#include <boost/algorithm/string/predicate.hpp>
#include <fmt/format.h>

#include "harness/project/requirements/import/fields.hpp"
#include "harness/project/series/column_heading.hpp"

namespace sils::project {
namespace {

/// Of two columns for one signal, the column with the earlier kind of name is used.
enum class NameKind : std::uint8_t { kGiven, kMarkedAsExpected, kPlain, kMarked };
enum class Direction : std::uint8_t { kUnknown, kInput, kOutput };

struct NamedSignal {
  SignalId id = 0;
  NameKind kind = NameKind::kPlain;
  Direction direction = Direction::kUnknown;
};

struct NameMark {
  std::string_view word;
  NameKind kind;
  Direction direction;
};

constexpr auto kNameMarks = std::to_array<NameMark>({
    {"expected", NameKind::kMarkedAsExpected, Direction::kOutput},
    {"expect", NameKind::kMarkedAsExpected, Direction::kOutput},
    {"exp", NameKind::kMarkedAsExpected, Direction::kOutput},
    {"期待値", NameKind::kMarkedAsExpected, Direction::kOutput},
    {"output", NameKind::kMarked, Direction::kOutput},
    {"out", NameKind::kMarked, Direction::kOutput},
    {"出力", NameKind::kMarked, Direction::kOutput},
    {"input", NameKind::kMarked, Direction::kInput},
    {"in", NameKind::kMarked, Direction::kInput},
    {"入力", NameKind::kMarked, Direction::kInput},
});

class SignalFinder {
 public:
  explicit SignalFinder(RigScope& rig) : rig_(&rig) {
    const SignalCatalog& signals = rig.target().signals;
    for (SignalId id = 0; id < signals.size(); ++id) by_key_.emplace(name_key(signals[id].name), id);
  }

  [[nodiscard]] std::optional<NamedSignal> find(const SeriesColumn& column) const {
    const Target& target = rig_->target();
    if (target.signals.find(column.name) || target.buses->find(column.name))
      return NamedSignal{rig_->resolve(column.name, {})};
    const std::string key = name_key(column.name);
    if (const auto id = with_key(key)) return NamedSignal{*id};
    for (const NameMark& mark : kNameMarks) {
      std::optional<SignalId> id;
      if (key.starts_with(mark.word)) id = with_key(key.substr(mark.word.size()));
      if (!id && key.ends_with(mark.word)) id = with_key(key.substr(0, key.size() - mark.word.size()));
      if (id) return NamedSignal{*id, mark.kind, mark.direction};
    }
    return std::nullopt;
  }

 private:
  [[nodiscard]] std::optional<SignalId> with_key(const std::string& key) const {
    return by_key_.count(key) == 1 ? std::optional(by_key_.find(key)->second) : std::nullopt;
  }

  RigScope* rig_;
  std::multimap<std::string, SignalId> by_key_;
};

/// Simulink says whether a column is an input.
void apply_stated_direction(const SeriesColumn& column, NamedSignal& named) {
  if (const auto source = column.properties.find("Source"); source != column.properties.end()) {
    if (boost::algorithm::iequals(source->second, "input")) named.direction = Direction::kInput;
    if (boost::algorithm::iequals(source->second, "output")) named.direction = Direction::kOutput;
  }
}

void assign_role(const NamedSignal& named, const RigScope& rig, ColumnRole& role) {
  const Signal& signal = rig.signal(named.id);
  role.signal = signal;
  role.is_input = rig.is_signal(named.id) ? !rig.refuse_write(named.id, RigScope::Write::kSet)
                                          : named.direction == Direction::kInput;
  if (named.direction == Direction::kInput && !role.is_input) {
    role.drop(fmt::format(R"(it is an input, but rig "{}" computes "{}"; choose another rig with --rig)",
                          rig.rig().name, signal.name));
  } else if (named.direction == Direction::kOutput && role.is_input) {
    role.drop(
        fmt::format(R"(it is an output, but nothing in rig "{}" writes "{}")", rig.rig().name, signal.name));
  }
}

void drop_rivals(const std::vector<std::optional<NamedSignal>>& named, std::vector<ColumnRole>& roles) {
  std::map<SignalId, std::multimap<NameKind, std::size_t>> rivals;
  for (std::size_t index = 0; index < roles.size(); ++index) {
    const std::optional<NamedSignal>& one = named[index];
    if (one && roles[index].signal) rivals[one->id].emplace(one->kind, index);
  }
  for (const auto& [id, columns] : rivals) {
    const auto& [best, winner] = *columns.begin();
    const bool is_clear = columns.count(best) == 1;
    for (const auto& [kind, index] : columns) {
      if (!is_clear) {
        roles[index].drop("several columns name its signal; choose one with --map, or rename the others");
      } else if (index != winner) {
        roles[index].drop(
            fmt::format(R"(the column "{}" is used for its signal)", roles[winner].column.name));
      }
    }
  }
}

/// If several channels have the name of a signal, the user must choose one with --map.
void reject_unchosen_channels(const SeriesFile& file, const SignalFinder& finder,
                              const std::vector<std::optional<NamedSignal>>& named,
                              const std::vector<ColumnRole>& roles) {
  for (const ColumnRole& role : roles) {
    const std::string& name = role.column.shared_name;
    const std::optional<NamedSignal> wanted = name.empty() ? std::nullopt : finder.find({.name = name});
    const auto is_wanted = [&](const std::optional<NamedSignal>& one) {
      return one && wanted && one->id == wanted->id;
    };
    const auto is_mapped = [&](const ColumnRole& one) {
      return one.signal && one.column.shared_name == name;
    };
    if (wanted && std::ranges::none_of(named, is_wanted) && std::ranges::none_of(roles, is_mapped))
      file.reject_shared_name(role.column);
  }
}

}  // namespace

std::vector<ColumnRole> find_column_roles(const SeriesFile& file, RigScope& rig,
                                          const std::vector<std::pair<std::string, std::string>>& given) {
  const SignalFinder finder(rig);
  std::vector<ColumnRole> roles;
  std::vector<std::optional<NamedSignal>> named;
  for (const SeriesColumn& column : file.columns()) {
    const auto pair =
        std::ranges::find_if(given, [&](const auto& one) { return names_column(one.second, column); });
    std::optional<NamedSignal> found =
        pair != given.end() ? NamedSignal{rig.resolve(pair->first, {"--map"}), NameKind::kGiven}
                            : finder.find(column);
    ColumnRole& role = roles.emplace_back(ColumnRole{column});
    if (found) {
      apply_stated_direction(column, *found);
      assign_role(*found, rig, role);
    } else {
      role.drop(column.name == "Parameter:" || column.name == "Value:"
                    ? R"(parameters are not imported; add them to the case's "parameters")"
                    : "no signal has this name");
    }
    named.push_back(found);
  }
  reject_unchosen_channels(file, finder, named, roles);
  drop_rivals(named, roles);
  return roles;
}

}  // namespace sils::project
