#include "harness/adequacy/races/firmware_code.hpp"

namespace sils::adequacy {
namespace {

/// No microcontroller in an ECU copies more than this in one step.
constexpr std::uint32_t kChipWordBytes = 4;

/// Remembers whether one context uses a word, or several do.
struct WordUse {
  std::uint8_t first_context = 0;
  bool has_several = false;
  bool is_written = false;
};

void for_each_word(const LoggedAccess& access, const auto& visit) {
  constexpr std::uint32_t kMostBytes = 1U << 16U;
  const std::uint64_t end = access.address + std::min(access.size, kMostBytes);
  for (std::uint64_t word = access.address / kChipWordBytes; word * kChipWordBytes < end; ++word) visit(word);
}

}  // namespace

FirmwareCode::FirmwareCode(std::string name, const std::filesystem::path& library,
                           const build::BuildRecipe& recipe)
    : name_(std::move(name)),
      word_bytes_(debug::ElfFile(library).pointer_bytes()),
      places_(library, recipe) {}

bind::CodeLine FirmwareCode::line_of(const LoggedAccess& access) {
  const std::scoped_lock lock(mutex_);
  const bind::CodeLine* line = places_.line_at(access.place);
  return line != nullptr ? *line : bind::CodeLine();
}

bind::DataName FirmwareCode::data_of(const LoggedAccess& access) {
  const std::scoped_lock lock(mutex_);
  const auto [entry, is_new] = names_.try_emplace({access.address, access.size});
  if (is_new) entry->second = places_.name_of(access.range());
  return entry->second;
}

std::vector<std::uint32_t> FirmwareCode::splits_of(const LoggedAccess& access) {
  constexpr std::uint32_t kMostParts = 8;
  const bool is_register = (access.address & (runtime::kLibraryData | runtime::kUnnamedData)) == 0;
  if (access.size <= kChipWordBytes || is_register || access.has(LoggedAccess::kAtomic)) return {};
  const std::uint32_t word = data_of(access).is_aggregate ? kChipWordBytes : word_bytes_;
  const std::uint32_t step = word * std::max(1U, access.size / (word * kMostParts));
  std::vector<std::uint32_t> splits;
  for (std::uint64_t bytes = step; bytes < access.size; bytes += step)
    splits.push_back(static_cast<std::uint32_t>(bytes));
  return splits;
}

void FirmwareCode::keep_shared(AccessLog& log) {
  std::unordered_map<std::uint32_t, bool> is_own;
  std::erase_if(log.accesses, [&](const LoggedAccess& access) {
    if (access.size == 0) return false;
    const auto [entry, is_new] = is_own.try_emplace(access.place);
    if (is_new) entry->second = line_of(access).line != 0;
    return !entry->second;
  });
  std::unordered_map<std::uint64_t, WordUse> uses;
  for (const LoggedAccess& access : log.accesses) {
    for_each_word(access, [&](std::uint64_t word) {
      WordUse& use = uses.try_emplace(word, WordUse{access.context}).first->second;
      use.has_several = use.has_several || use.first_context != access.context;
      use.is_written = use.is_written || access.has(LoggedAccess::kWrite);
    });
  }
  std::erase_if(log.accesses, [&](const LoggedAccess& access) {
    bool is_kept = access.size == 0;
    for_each_word(access, [&](std::uint64_t word) {
      const WordUse& use = uses[word];
      is_kept = is_kept || (use.has_several && use.is_written);
    });
    return !is_kept;
  });
}

AccessIndex::AccessIndex(std::span<const LoggedAccess> accesses) {
  sorted_.reserve(accesses.size());
  for (const LoggedAccess& access : accesses) {
    if (access.size != 0) sorted_.push_back(&access);
    largest_size_ = std::max(largest_size_, access.size);
  }
  std::ranges::stable_sort(sorted_, {}, &LoggedAccess::address);
}

}  // namespace sils::adequacy
