#include "vecu/runtime/memory/register_block.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include "vecu/runtime/memory/memory_access.hpp"

namespace sils::runtime {
namespace {

constexpr std::size_t kLineBytes = 64;
constexpr std::size_t kShortRunBytes = 512;
constexpr std::array<std::byte, kShortRunBytes> kZeros{};

std::size_t size_of(const RegisterRange& range) { return static_cast<std::size_t>(range.size); }

/// Most runs have only a few lines, for which a call of the C library costs more than the copy.
void copy_lines(std::byte* to, const std::byte* from, std::size_t bytes) {
  if (bytes % kLineBytes != 0 || bytes > kShortRunBytes) {
    std::memcpy(to, from, bytes);
    return;
  }
  for (std::size_t at = 0; at < bytes; at += kLineBytes) std::memcpy(to + at, from + at, kLineBytes);
}

}  // namespace

RegisterBlock::RegisterBlock(const RegisterRange& range, Kind kind) : range_(range), kind_(kind) {
  if (kind == Kind::kPlain) {
    runs_.push_back({range});
  } else {
    is_written_.resize((size_of(range) + kLineBytes - 1) / kLineBytes);
  }
}

void RegisterBlock::make_blank(const RegisterRange& part) const {
  if (kind_ != Kind::kFlash && part.size <= kZeros.size()) {
    copy_lines(pointer_to(part.address), kZeros.data(), size_of(part));
  } else {
    std::memset(pointer_to(part.address), std::to_integer<int>(blank()), size_of(part));
  }
}

RegisterRange RegisterBlock::line(std::size_t number) const {
  const std::uint64_t offset = std::uint64_t{number} * kLineBytes;
  return {range_.address + offset, std::min<std::uint64_t>(kLineBytes, range_.size - offset)};
}

void RegisterBlock::note_write(const RegisterRange& access) {
  if (kind_ == Kind::kPlain || !range_.overlaps(access)) return;
  const std::uint64_t first = std::max(access.address, range_.address) - range_.address;
  const std::uint64_t end = std::min(access.address + access.size - range_.address, range_.size);
  for (auto number = static_cast<std::size_t>(first / kLineBytes); number * kLineBytes < end; ++number) {
    if (is_written_[number]) continue;
    is_written_[number] = true;
    add_run(line(number));
  }
}

void RegisterBlock::add_run(const RegisterRange& line) {
  auto run =
      std::ranges::upper_bound(runs_, line.address, {}, [](const Run& one) { return one.range.address; });
  if (run == runs_.begin() || std::prev(run)->range.address + std::prev(run)->range.size != line.address) {
    run = runs_.insert(run, {.range = {line.address, 0}});
  } else {
    --run;
  }
  run->range.size += line.size;
  run->saved.resize(size_of(run->range), blank());
}

void RegisterBlock::find_writes() {
  std::array<std::byte, kLineBytes> blank_line{};
  blank_line.fill(blank());
  for (std::size_t number = 0; number < is_written_.size(); ++number) {
    const RegisterRange part = line(number);
    if (std::memcmp(pointer_to(part.address), blank_line.data(), size_of(part)) != 0) note_write(part);
  }
}

void RegisterBlock::swap_out() {
  for (Run& run : runs_) {
    run.saved.resize(size_of(run.range));
    copy_lines(run.saved.data(), pointer_to(run.range.address), run.saved.size());
    if (kind_ != Kind::kPlain) make_blank(run.range);
  }
}

void RegisterBlock::swap_in() const {
  for (const Run& run : runs_) {
    if (!run.saved.empty()) copy_lines(pointer_to(run.range.address), run.saved.data(), run.saved.size());
  }
}

}  // namespace sils::runtime
