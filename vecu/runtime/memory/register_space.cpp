#include "vecu/runtime/memory/register_space.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <map>
#include <span>

#include <sys/mman.h>
#include <unistd.h>

#include "vecu/runtime/memory/address_sanitizer.hpp"
#include "vecu/runtime/memory/memory_access.hpp"

namespace sils::runtime {
namespace {

struct AddressSpace {
  std::vector<RegisterSpace*> spaces;
  /// This counts the ranges in each mapped page.
  std::map<std::uint64_t, unsigned> page_users;
};

AddressSpace& address_space() {
  static AddressSpace shared;
  return shared;
}

std::size_t page_bytes() { return static_cast<std::size_t>(::getpagesize()); }

std::span<std::byte> bytes_of(const RegisterRange& range) {
  return {pointer_to(range.address), static_cast<std::size_t>(range.size)};
}

bool map_page(std::uint64_t page) {
  if (address_sanitizer::open_spare_page(page)) return true;
  return ::mmap(pointer_to(page), page_bytes(), PROT_READ | PROT_WRITE,
                MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE | MAP_NORESERVE, -1, 0) == pointer_to(page);
}

std::string hexadecimal(std::uint64_t address) {
  std::array<char, 16> digits{};
  return "0x" + std::string(digits.begin(), std::to_chars(digits.begin(), digits.end(), address, 16).ptr);
}

}  // namespace

RegisterSpace::RegisterSpace(std::vector<RegisterRange> ranges) : ranges_(std::move(ranges)) {
  address_sanitizer::close_spare_pages();
  if (ranges_.empty()) return;
  AddressSpace& shared = address_space();
  for (const RegisterRange& range : ranges_) {
    for (std::uint64_t page = range.address - (range.address % page_bytes());
         page < range.address + range.size; page += page_bytes()) {
      if (!shared.page_users.contains(page) && !map_page(page)) {
        unmap();
        throw SetupError("cannot map registers at " + hexadecimal(page) +
                         ": this process cannot use that address");
      }
      ++shared.page_users[page];
      pages_.push_back(page);
    }
  }
  for (RegisterSpace* other : shared.spaces) {
    if (!overlaps(*other)) continue;
    other->make_room_to_swap();
    make_room_to_swap();
    is_resident_ = false;
  }
  shared.spaces.push_back(this);
  claim();
}

RegisterSpace::~RegisterSpace() {
  if (ranges_.empty()) return;
  // A page may stay mapped for another space. A space that is created later must find these bytes zero.
  if (is_resident_) clear();
  std::erase(address_space().spaces, this);
  unmap();
}

void RegisterSpace::clear() {
  claim();
  for (const RegisterRange& range : ranges_) std::ranges::fill(bytes_of(range), std::byte{0});
}

std::vector<std::span<std::byte>> RegisterSpace::pages() const {
  std::vector<std::span<std::byte>> pages;
  pages.reserve(pages_.size());
  for (const std::uint64_t page : pages_) pages.emplace_back(pointer_to(page), page_bytes());
  return pages;
}

bool RegisterSpace::overlaps(const RegisterSpace& other) const {
  return std::ranges::any_of(ranges_, [&](const RegisterRange& own) {
    return std::ranges::any_of(other.ranges_,
                               [&](const RegisterRange& theirs) { return own.overlaps(theirs); });
  });
}

void RegisterSpace::make_room_to_swap() {
  std::size_t total = 0;
  for (const RegisterRange& range : ranges_) total += bytes_of(range).size();
  swapped_.resize(total);
}

void RegisterSpace::swap_in() {
  for (RegisterSpace* other : address_space().spaces) {
    if (other != this && other->is_resident_ && overlaps(*other)) other->swap_out();
  }
  const std::byte* saved = swapped_.data();
  for (const RegisterRange& range : ranges_) {
    std::copy_n(saved, bytes_of(range).size(), bytes_of(range).data());
    saved += bytes_of(range).size();
  }
  is_resident_ = true;
}

void RegisterSpace::swap_out() {
  std::byte* saved = swapped_.data();
  for (const RegisterRange& range : ranges_) saved = std::ranges::copy(bytes_of(range), saved).out;
  is_resident_ = false;
}

void RegisterSpace::unmap() {
  auto& users = address_space().page_users;
  for (const std::uint64_t page : pages_) {
    if (--users[page] != 0) continue;
    users.erase(page);
    if (!address_sanitizer::close_spare_page(page)) ::munmap(pointer_to(page), page_bytes());
  }
}

}  // namespace sils::runtime
