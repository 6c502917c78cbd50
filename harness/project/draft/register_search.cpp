#include "harness/project/draft/register_search.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace sils::project {
namespace {

constexpr std::uint64_t kPageBytes = 4096;

/// Returns false if the page is mapped already. Neighbouring pages become one range.
bool map_page_of(std::uint64_t address, std::vector<runtime::RegisterRange>& memory) {
  const runtime::RegisterRange page{address / kPageBytes * kPageBytes, kPageBytes};
  if (std::ranges::any_of(memory, [&](const runtime::RegisterRange& range) { return range.overlaps(page); }))
    return false;
  memory.insert(std::ranges::upper_bound(memory, page.address, {}, &runtime::RegisterRange::address), page);
  for (std::size_t index = memory.size() - 1; index > 0; --index) {
    if (memory[index - 1].address + memory[index - 1].size != memory[index].address) continue;
    memory[index - 1].size += memory[index].size;
    memory.erase(memory.begin() + static_cast<std::ptrdiff_t>(index));
  }
  return true;
}

/// Returns whether the code no longer waits there, if this bit is fixed.
bool try_bit(const DraftTrial::Poll& poll, bool reads_one, Value bit, init::Proposal& proposal,
             const std::function<DraftTrial()>& run) {
  std::vector<runtime::RegisterPlan>& registers = proposal.registers;
  const runtime::RegisterRange word{poll.address / 4 * 4, 4};
  auto entry = std::ranges::find_if(
      registers, [&](const runtime::RegisterPlan& one) { return one.range.overlaps(word); });
  if (entry == registers.end()) entry = registers.insert(entry, {.range = word});
  if (bit > UINT32_MAX || ((entry->reads_one | entry->reads_zero) & bit) != 0) return false;
  (reads_one ? entry->reads_one : entry->reads_zero) |= bit;
  return std::ranges::count(run().polls, poll) == 0;
}

/// Tries each bit of the register, until the code gets past its loop.
void fix_awaited_bit(const DraftTrial::Poll& poll, init::Proposal& proposal,
                     const std::function<DraftTrial()>& run) {
  const std::vector<runtime::RegisterPlan> before = proposal.registers;
  for (const bool reads_one : {true, false}) {
    const auto helps = [&](Value bit) {
      proposal.registers = before;
      return try_bit(poll, reads_one, bit, proposal, run);
    };
    Value bit = 1;
    while (bit <= UINT32_MAX && !helps(bit)) bit *= 2;
    // If the higher bits help too, the register is a counter, and a fixed bit would cut each delay short.
    if (bit <= UINT32_MAX && !(helps(2 * bit) && helps(4 * bit)) && helps(bit)) return;
  }
  proposal.registers = before;
}

}  // namespace

DraftTrial search_registers(init::Proposal& proposal, const std::function<DraftTrial()>& run) {
  constexpr int kMostRepairs = 128;
  constexpr std::int64_t kLongStartUpNs = 10 * kNanosecondsPerSecond;
  std::vector<DraftTrial::Poll> tried;
  DraftTrial trial = run();
  for (int repairs = 0; repairs < kMostRepairs; ++repairs, trial = run()) {
    if (trial.unmapped_address != 0 && map_page_of(trial.unmapped_address, proposal.memory)) continue;
    const auto poll = std::ranges::find_if(
        trial.polls, [&](const DraftTrial::Poll& one) { return std::ranges::count(tried, one) == 0; });
    if (poll != trial.polls.end()) {
      fix_awaited_bit(tried.emplace_back(*poll), proposal, run);
    } else if (!trial.is_stuck_in_start_up ||
               std::exchange(proposal.smoke_test_ns, kLongStartUpNs) == kLongStartUpNs) {
      break;
    }
  }
  if (!proposal.memory.empty()) {
    proposal.open_questions.emplace_back(
        R"("memory" has the addresses that this run used; other inputs may need more)");
  }
  for (const runtime::RegisterPlan& entry : proposal.registers) {
    proposal.open_questions.push_back(
        fmt::format(R"(the code waits for the register at {:#x}, so "registers" fixes the bits {:#x})",
                    entry.range.address, entry.reads_one | entry.reads_zero));
  }
  return trial;
}

}  // namespace sils::project
