#include "vecu/build/step_log.hpp"

#include <algorithm>

#include "bus/base/hasher.hpp"
#include "bus/base/wire.hpp"
#include "bus/os/files.hpp"

namespace sils::build {
namespace {

struct StoredLog {
  std::vector<StepLog::Fact> facts;
  std::vector<StepLog::Step> steps;
};

/// The file starts with this text, so that only the same version reads an intact file.
std::string seal_of(std::string_view content) {
  Hasher hasher;
  hasher.add_text(SILS_VERSION);
  hasher.add_text(content);
  return hasher.hex();
}

std::string key_of(StepLog::Role role, const std::string& path) { return static_cast<char>(role) + path; }

}  // namespace

StepLog::StepLog(std::filesystem::path file, StateOf state_of)
    : file_(std::move(file)), state_of_(std::move(state_of)) {
  if (!std::filesystem::is_regular_file(file_)) return;
  const std::string bytes = os::read_file(file_);
  const std::string_view content = std::string_view(bytes).substr(std::min(bytes.size(), seal_of("").size()));
  if (!bytes.starts_with(seal_of(content))) return;
  auto stored = wire::decode<StoredLog>(content);
  facts_ = std::move(stored.facts);
  is_true_.resize(facts_.size());
  for (Step& step : stored.steps) old_steps_[step.output] = std::move(step);
}

std::optional<std::string> StepLog::find(const std::string& output, const std::string& command) {
  const auto old = old_steps_.find(output);
  if (old == old_steps_.end() || old->second.command != command ||
      !std::ranges::all_of(old->second.facts, [this](std::uint32_t fact) { return is_true(fact); }))
    return std::nullopt;
  return steps_.insert(old_steps_.extract(old)).position->second.messages;
}

bool StepLog::is_true(std::uint32_t fact) {
  std::optional<bool>& known = is_true_.at(fact);
  if (known) return *known;
  const Fact& checked = facts_[fact];
  const bool holds = state_of_(checked.role, checked.path) == checked.state;
  if (holds) true_facts_.emplace(key_of(checked.role, checked.path), fact);
  return known.emplace(holds);
}

std::uint32_t StepLog::fact(Role role, const std::string& path) {
  const auto [entry, is_new] = true_facts_.try_emplace(key_of(role, path), facts_.size());
  if (is_new) {
    facts_.push_back({role, path, state_of_(role, path)});
    is_true_.emplace_back(true);
  }
  return entry->second;
}

void StepLog::add(const std::string& output, std::string command, std::vector<std::uint32_t> facts,
                  std::string messages) {
  steps_[output] = {output, std::move(command), std::move(facts), std::move(messages)};
  has_changed_ = true;
}

std::vector<std::filesystem::path> StepLog::paths(Role role) const {
  std::vector<std::uint8_t> is_used(facts_.size());
  for (const auto& [output, step] : steps_) {
    for (const std::uint32_t fact : step.facts) is_used[fact] = 1;
  }
  std::vector<std::filesystem::path> found;
  for (std::size_t fact = 0; fact < facts_.size(); ++fact) {
    if (is_used[fact] != 0 && facts_[fact].role == role) found.emplace_back(facts_[fact].path);
  }
  return found;
}

void StepLog::save() const {
  if (!has_changed_) return;
  StoredLog stored;
  std::vector<std::optional<std::uint32_t>> numbers(facts_.size());
  for (const auto& [output, step] : steps_) {
    for (std::uint32_t& fact : stored.steps.emplace_back(step).facts) {
      std::optional<std::uint32_t>& number = numbers[fact];
      if (!number) {
        number = static_cast<std::uint32_t>(stored.facts.size());
        stored.facts.push_back(facts_[fact]);
      }
      fact = *number;
    }
  }
  const std::string content = wire::encode(stored);
  os::write_file(file_, seal_of(content) + content);
}

}  // namespace sils::build
