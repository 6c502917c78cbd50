#include "vecu/runtime/memory/loaded_library.hpp"

#include <algorithm>
#include <cfenv>
#include <cstring>
#include <mutex>
#include <span>
#include <utility>

#include <dlfcn.h>
#include <link.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include "bus/os/library_copy.hpp"
#include "vecu/runtime/memory/memory_access.hpp"

namespace sils::runtime {
namespace {

std::uint64_t page_start(std::uint64_t offset) {
  return offset - (offset % static_cast<std::uint64_t>(::getpagesize()));
}

int protection_of(const ElfW(Phdr) & header) {
  return PROT_READ | ((header.p_flags & PF_W) != 0 ? PROT_WRITE : 0) |
         ((header.p_flags & PF_X) != 0 ? PROT_EXEC : 0);
}

std::span<const ElfW(Phdr)> program_headers(const std::byte* base) {
  struct Search {
    std::uintptr_t base;
    std::span<const ElfW(Phdr)> headers;
  } search{reinterpret_cast<std::uintptr_t>(base), {}};
  const auto visit = [](dl_phdr_info* info, std::size_t /*size*/, void* data) {
    auto& wanted = *static_cast<Search*>(data);
    if (info->dlpi_addr == wanted.base) wanted.headers = {info->dlpi_phdr, info->dlpi_phnum};
    return wanted.headers.empty() ? 0 : 1;
  };
  dl_iterate_phdr(visit, &search);
  return search.headers;
}

/// Returns 0 if no library has this name.
std::uintptr_t base_of(const std::string& path) {
  struct Search {
    const std::string* path;
    std::uintptr_t base;
  } search{&path, 0};
  const auto visit = [](dl_phdr_info* info, std::size_t /*size*/, void* data) {
    auto& wanted = *static_cast<Search*>(data);
    if (info->dlpi_name == *wanted.path) wanted.base = info->dlpi_addr;
    return wanted.base == 0 ? 0 : 1;
  };
  dl_iterate_phdr(visit, &search);
  return search.base;
}

struct Loading {
  LoadedLibrary* library = nullptr;
};

Loading& loading() {
  thread_local Loading on_this_thread;
  return on_this_thread;
}

}  // namespace

std::string file_stamp(const std::string& path) {
  struct stat status{};
  if (::stat(path.c_str(), &status) != 0) return {};
  return std::to_string(status.st_size) + ":" + std::to_string(status.st_mtim.tv_sec) + "." +
         std::to_string(status.st_mtim.tv_nsec);
}

LoadedLibrary::LoadedLibrary(const LibraryFile& file, bool export_symbols, Patch patch)
    : path_(file.path), patch_(std::move(patch)) {
  static std::mutex one_at_a_time;
  const std::scoped_lock lock(one_at_a_time);
  if (file_stamp(file.path) != file.stamp)
    throw SetupError(file.path + " changed after it was read; run again");

  if (os::is_loaded(path_)) {
    private_copy_ = os::copy_to_memory(path_);
    path_ = "/proc/self/fd/" + std::to_string(private_copy_.get());
  }
  // A library linked with -ffast-math switches denormals off for the whole process as it loads.
  std::fenv_t arithmetic{};
  std::fegetenv(&arithmetic);
  loading().library = this;
  handle_ = dlopen(path_.c_str(), RTLD_NOW | (export_symbols ? RTLD_GLOBAL : RTLD_LOCAL) |
                                      (file.prefer_own_symbols ? RTLD_DEEPBIND : 0));
  loading().library = nullptr;
  std::fesetenv(&arithmetic);
  if (handle_ == nullptr) throw SetupError(dlerror());  // NOLINT(concurrency-mt-unsafe): it is per thread
  if (base_ == nullptr) prepare(base_of(path_));
  if (void* hook = export_symbols ? dlsym(handle_, "sils_on_library_start") : nullptr)
    *static_cast<void (**)()>(hook) = on_library_start;
}

/// The loader has relocated all that it is loading, and run none of the library's constructors yet.
void LoadedLibrary::on_library_start() noexcept {
  LoadedLibrary* library = std::exchange(loading().library, nullptr);
  if (library == nullptr) return;
  try {
    library->prepare(base_of(library->path_));
  } catch (const SetupError&) {
    // An exception must not pass through the loader. The constructor tries again.
    library->base_ = nullptr;
  }
}

void LoadedLibrary::prepare(std::uintptr_t base) {
  if (base == 0) throw SetupError("the loader does not list " + path_);
  base_ = pointer_to(base);
  find_segments();
  if (patch_) patch_(*this);
}

LoadedLibrary::~LoadedLibrary() {
  dlclose(handle_);
  // Some C++ libraries cannot be unloaded. Their name then stays in use, so the descriptor must stay open.
  if (private_copy_.is_open() && os::is_loaded("/proc/self/fd/" + std::to_string(private_copy_.get()))) {
    private_copy_.release();
  }
}

std::optional<std::uint64_t> LoadedLibrary::offset_of(std::uintptr_t address) const {
  const std::uint64_t offset = address - reinterpret_cast<std::uintptr_t>(base_);
  return offset < size_ ? std::optional(offset) : std::nullopt;
}

void LoadedLibrary::overwrite_pointer(std::uint64_t offset, const std::byte* pointer) {
  for (const Segment& segment : segments_) {
    if (offset < segment.start || offset + sizeof pointer > segment.end) continue;
    protect(segment, segment.protection | PROT_WRITE);
    std::memcpy(at(offset), static_cast<const void*>(&pointer), sizeof pointer);
    protect(segment, segment.protection);
  }
}

void LoadedLibrary::unlock() {
  for (Segment& segment : segments_) {
    segment.protection |= PROT_WRITE;
    protect(segment, segment.protection);
  }
}

void LoadedLibrary::lock() {
  find_segments();
  for (const Segment& segment : segments_) protect(segment, segment.protection);
}

std::vector<std::span<std::byte>> LoadedLibrary::writable_memory() const {
  std::vector<std::span<std::byte>> memory;
  for (const Segment& segment : segments_) {
    if ((segment.protection & PROT_WRITE) != 0) memory.emplace_back(at(segment.start), at(segment.end));
  }
  return memory;
}

void LoadedLibrary::find_segments() {
  segments_.clear();
  const std::span<const ElfW(Phdr)> headers = program_headers(base_);
  // The loader makes the front of the data segment read-only once it has filled it in.
  std::uint64_t read_only_end = 0;
  for (const auto& header : headers) {
    if (header.p_type == PT_GNU_RELRO) read_only_end = page_start(header.p_vaddr + header.p_memsz);
  }
  for (const auto& header : headers) {
    if (header.p_type != PT_LOAD) continue;
    const auto last_byte_of_page = static_cast<std::uint64_t>(::getpagesize() - 1);
    Segment segment{page_start(header.p_vaddr),
                    page_start(header.p_vaddr + header.p_memsz + last_byte_of_page), protection_of(header)};
    size_ = std::max(size_, segment.end);
    if ((segment.protection & PROT_WRITE) != 0 && segment.start < read_only_end) {
      segments_.push_back({segment.start, std::min(read_only_end, segment.end), PROT_READ});
      segment.start = segments_.back().end;
    }
    if (segment.start < segment.end) segments_.push_back(segment);
  }
}

void LoadedLibrary::protect(const Segment& segment, int protection) const {
  if (::mprotect(at(segment.start), static_cast<std::size_t>(segment.end - segment.start), protection) != 0) {
    throw SetupError("the system refuses to make the ECU's read-only memory writable");
  }
}

}  // namespace sils::runtime
