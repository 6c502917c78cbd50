#include "bus/os/scratch_folder.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <charconv>
#include <cstdio>
#include <system_error>

#include <dirent.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>

#include "bus/base/input_error.hpp"
#include "bus/os/process.hpp"

namespace sils::os {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMostFolders = 4096;
constexpr int kDeepest = 32;

/// The array is lock-free, because a signal handler reads it. For the same reason, removal allocates nothing.
std::array<std::atomic<const char*>, kMostFolders> live_folders;  // NOLINT(*-non-const-global-variables)
std::atomic<bool> is_terminating;                                 // NOLINT(*-non-const-global-variables)

void replace_folder(const char* old_path, const char* new_path) {
  for (std::atomic<const char*>& slot : live_folders) {
    const char* expected = old_path;
    if (slot.compare_exchange_strong(expected, new_path)) return;
  }
}

/// Opens the folder regardless of its permissions.
Descriptor open_folder(int parent, const char* name) {
  constexpr int kFlags = O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC;
  ::fchmodat(parent, name, S_IRWXU, AT_SYMLINK_NOFOLLOW);
  return Descriptor(::openat(parent, name, kFlags));
}

/// Stops and returns false as soon as `visit` returns false.
bool visit_entries(const Descriptor& folder, const auto& visit) {
  alignas(dirent64) std::array<char, 2048> entries{};
  for (ssize_t size = 0; (size = ::getdents64(folder.get(), entries.data(), entries.size())) > 0;) {
    for (ssize_t at = 0; at < size;) {
      const auto* entry = reinterpret_cast<const dirent64*>(entries.data() + at);
      const std::string_view name = entry->d_name;
      if (name != "." && name != ".." && !visit(entry->d_name)) return false;
      at += entry->d_reclen;
    }
  }
  return true;
}

/// Entries that are nested too deeply for the stack are moved to `top` for a later pass, and counted in
/// `moved`.
void remove_entries(const Descriptor& folder, int top, int depth, unsigned& moved) {
  visit_entries(folder, [&](const char* name) {
    if (::unlinkat(folder.get(), name, 0) == 0) return true;
    const Descriptor below = open_folder(folder.get(), name);
    if (depth < kDeepest) {
      remove_entries(below, top, depth + 1, moved);
      ::unlinkat(folder.get(), name, AT_REMOVEDIR);
      return true;
    }
    std::array<char, 32> new_name{".deep-"};
    std::to_chars(&new_name[6], &new_name.back(), moved);
    if (::renameat(folder.get(), name, top, new_name.data()) == 0) ++moved;
    return true;
  });
}

void remove_folder(const char* path) {
  unsigned moved = 0;
  while (::rmdir(path) != 0 && errno != ENOENT) {
    const unsigned moved_before = moved;
    const Descriptor top = open_folder(AT_FDCWD, path);
    remove_entries(top, top.get(), 0, moved);
    if (moved != moved_before) continue;
    ::rmdir(path);
    return;
  }
}

bool fits(const Descriptor& folder, int depth, std::uint64_t& room) {
  // Even an empty file uses an inode, and takes time to remove.
  constexpr std::uint64_t kLeastBytes = std::uint64_t{1} << 16U;
  return depth <= kDeepest && visit_entries(folder, [&](const char* name) {
           struct stat status{};
           if (::fstatat(folder.get(), name, &status, AT_SYMLINK_NOFOLLOW) != 0) return true;
           const std::uint64_t bytes =
               std::max(kLeastBytes, static_cast<std::uint64_t>(status.st_blocks) * S_BLKSIZE);
           if (bytes > room) return false;
           room -= bytes;
           return !S_ISDIR(status.st_mode) || fits(open_folder(folder.get(), name), depth + 1, room);
         });
}

/// Any change to the folder's entries replaces this time with the current time, even if the clock is coarse.
constexpr timespec kUnusedTime{1'000'000'000, 0};

}  // namespace

ScratchFolder::ScratchFolder(const fs::path& below) {
  const auto fail = [](const std::string& name, int error) {
    throw InputError(
        fmt::format("{}: cannot create a scratch folder for ECU code: {}; name another place in TMPDIR", name,
                    std::generic_category().message(error)));
  };
  const std::string parent = below.empty() ? environment_variable("TMPDIR").value_or("/tmp") : below.string();
  std::error_code error;
  std::string name = fs::canonical(parent, error) / "sils-scratch-XXXXXX";
  if (error || ::mkdtemp(name.data()) == nullptr) fail(parent, error ? error.value() : errno);
  path_ = name;
  folder_ = Descriptor(::open(name.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  const std::array<timespec, 2> times = {kUnusedTime, kUnusedTime};
  if (!folder_.is_open() || ::futimens(folder_.get(), times.data()) != 0) {
    const int cause = errno;
    ::rmdir(name.c_str());
    fail(parent, cause);
  }
  replace_folder(nullptr, path_.c_str());
}

ScratchFolder::~ScratchFolder() {
  remove_folder(path_.c_str());
  replace_folder(path_.c_str(), nullptr);
  // The handler may still be reading the path.
  while (is_terminating) ::pause();
}

bool ScratchFolder::was_used() const {
  struct stat status{};
  return ::fstat(folder_.get(), &status) != 0 || status.st_mtim.tv_sec != kUnusedTime.tv_sec;
}

bool ScratchFolder::holds_more_than(std::uint64_t bytes) const {
  return was_used() && !fits(open_folder(AT_FDCWD, path_.c_str()), 0, bytes);
}

void remove_scratch_folders() {
  is_terminating = true;
  for (const std::atomic<const char*>& slot : live_folders) {
    if (const char* path = slot) remove_folder(path);
  }
}

}  // namespace sils::os
