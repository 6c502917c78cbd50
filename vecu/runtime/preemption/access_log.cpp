#include "vecu/runtime/preemption/access_log.hpp"

#include <cstring>

namespace sils::runtime {
namespace {

constexpr std::size_t kMostLoggedAccesses = std::size_t{1} << 21U;
constexpr std::size_t kMostContexts = 256;

struct LogHead {
  std::uint32_t contexts = 0;
  std::uint32_t accesses = 0;
  std::uint64_t is_cut = 0;
  std::uint64_t all_accesses = 0;
};

struct ContextEntry {
  std::array<char, 246> name{};
  std::uint8_t is_handler = 0;
  std::uint8_t is_periodic = 0;
  std::int32_t priority = 0;
};

std::uint64_t size_of_log(const LogHead& head) {
  return sizeof head + (std::uint64_t{head.contexts} * sizeof(ContextEntry)) +
         (std::uint64_t{head.accesses} * sizeof(LoggedAccess));
}

}  // namespace

std::size_t AccessLog::write(std::span<char> buffer) const {
  const LogHead head{static_cast<std::uint32_t>(contexts.size()), static_cast<std::uint32_t>(accesses.size()),
                     is_cut ? 1U : 0U, all_accesses};
  const auto size = static_cast<std::size_t>(size_of_log(head));
  if (size > buffer.size()) return size;
  const auto put = [&](const auto& entry) {
    std::memcpy(buffer.data(), &entry, sizeof entry);
    buffer = buffer.subspan(sizeof entry);
  };
  put(head);
  for (const LoggedContext& context : contexts) {
    ContextEntry entry{.is_handler = context.is_handler ? std::uint8_t{1} : std::uint8_t{0},
                       .is_periodic = context.is_periodic ? std::uint8_t{1} : std::uint8_t{0},
                       .priority = context.priority};
    context.name.copy(entry.name.data(), entry.name.size());
    put(entry);
  }
  std::ranges::for_each(accesses, put);
  return size;
}

AccessLog AccessLog::read(std::string_view bytes) {
  const std::size_t size = bytes.size();
  const auto take = [&](auto& entry) {
    bytes.remove_prefix(bytes.copy(reinterpret_cast<char*>(&entry), sizeof entry));
  };
  LogHead head;
  take(head);
  if (size_of_log(head) != size || head.contexts > kMostContexts) return {.is_cut = true};
  AccessLog log{.accesses = std::vector<LoggedAccess>(head.accesses),
                .is_cut = head.is_cut != 0,
                .all_accesses = head.all_accesses};
  for (ContextEntry entry; log.contexts.size() < head.contexts;) {
    take(entry);
    log.contexts.push_back({std::string(entry.name.begin(), std::ranges::find(entry.name, '\0')),
                            entry.is_handler != 0, entry.is_periodic != 0, entry.priority});
  }
  for (LoggedAccess& access : log.accesses) {
    take(access);
    if (access.context >= head.contexts) return {.is_cut = true};
  }
  return log;
}

std::uint8_t AccessLogWriter::enter(const LoggedContext& context) {
  std::vector<LoggedContext>& known = log_.contexts;
  auto found = std::ranges::find(known, context.name, &LoggedContext::name);
  if (found == known.end() && known.size() == kMostContexts) {
    log_.is_cut = true;
    return kMostContexts - 1;
  }
  if (found == known.end()) found = known.insert(found, context);
  found->is_periodic = found->is_periodic || context.is_periodic;
  found->priority = context.priority;
  return static_cast<std::uint8_t>(found - known.begin());
}

bool AccessLogWriter::add(LoggedAccess access) {
  constexpr std::uint32_t kKeptRepeats = 3;
  constexpr std::uint32_t kKeptUnnamedRepeats = 32;
  constexpr std::uint64_t kOddFactor = 0x9E37'79B9'7F4A'7C15;
  ++log_.all_accesses;
  if (log_.is_cut) return false;
  const std::uint64_t source = (std::uint64_t{access.place} << 9U) | (std::uint64_t{access.context} << 1U) |
                               (access.flags & LoggedAccess::kWrite);
  Repeats& repeats = repeats_[(source * kOddFactor) ^ access.stable_address()];
  if (std::exchange(repeats.tick, access.tick) != access.tick) repeats.in_tick = repeats.in_generation = 0;
  if (std::exchange(repeats.generation, generation_) != generation_) repeats.in_generation = 0;
  if (++repeats.in_tick > UINT16_MAX ||
      ++repeats.in_generation > (access.is_unnamed() ? kKeptUnnamedRepeats : kKeptRepeats))
    return false;
  access.occurrence = static_cast<std::uint16_t>(repeats.in_tick);
  return add_uncounted(access);
}

bool AccessLogWriter::add_uncounted(const LoggedAccess& access) {
  log_.is_cut = log_.is_cut || log_.accesses.size() == kMostLoggedAccesses;
  if (!log_.is_cut) log_.accesses.push_back(access);
  return !log_.is_cut;
}

}  // namespace sils::runtime
