#include "vecu/runtime/loaded_library.hpp"

#include <algorithm>
#include <cfenv>
#include <mutex>
#include <span>

#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <sys/stat.h>

namespace sils {
namespace {

bool is_loaded(const std::string& path) {
  void* handle = dlopen(path.c_str(), RTLD_NOW | RTLD_NOLOAD);
  if (handle != nullptr) dlclose(handle);
  return handle != nullptr;
}

os::Descriptor copy_to_memory(const std::string& path) {
  constexpr std::size_t kChunkBytes = std::size_t{1} << 24U;
  const os::Descriptor source(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  os::Descriptor copy(::memfd_create("sils-ecu", MFD_CLOEXEC));
  ssize_t sent = 1;
  while (sent > 0) sent = ::sendfile(copy.get(), source.get(), nullptr, kChunkBytes);
  if (sent < 0) throw SetupError("cannot copy " + path + " for a second instance");
  return copy;
}

}  // namespace

std::string file_stamp(const std::string& path) {
  struct stat status{};
  if (::stat(path.c_str(), &status) != 0) return {};
  return std::to_string(status.st_size) + ":" + std::to_string(status.st_mtim.tv_sec) + "." +
         std::to_string(status.st_mtim.tv_nsec);
}

LoadedLibrary::LoadedLibrary(const LibraryFile& file) {
  static std::mutex one_at_a_time;
  const std::scoped_lock lock(one_at_a_time);
  if (file_stamp(file.path) != file.stamp)
    throw SetupError(file.path + " changed after it was read; run again");

  // The loader hands out the image that it already has for a name, so a further one needs a new name.
  std::string path = file.path;
  if (is_loaded(path)) {
    private_copy_ = copy_to_memory(path);
    path = "/proc/self/fd/" + std::to_string(private_copy_.get());
  }
  // A library linked with -ffast-math switches denormals off for the whole process as it loads.
  std::fenv_t arithmetic{};
  std::fegetenv(&arithmetic);
  handle_ = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL | (file.prebuilt ? RTLD_DEEPBIND : 0));
  std::fesetenv(&arithmetic);
  if (handle_ == nullptr) throw SetupError(dlerror());  // NOLINT(concurrency-mt-unsafe): it is per thread
  find_extent();
}

LoadedLibrary::~LoadedLibrary() {
  dlclose(handle_);
  // Some C++ libraries cannot be unloaded. Their name then stays taken, and so must its descriptor.
  if (private_copy_.is_open() && is_loaded("/proc/self/fd/" + std::to_string(private_copy_.get()))) {
    private_copy_.release();
  }
}

std::optional<std::uint64_t> LoadedLibrary::offset_of(std::uintptr_t address) const {
  const std::uint64_t offset = address - reinterpret_cast<std::uintptr_t>(base_);
  return offset < size_ ? std::optional(offset) : std::nullopt;
}

void LoadedLibrary::find_extent() {
  link_map* map = nullptr;
  dlinfo(handle_, RTLD_DI_LINKMAP, static_cast<void*>(&map));
  base_ = reinterpret_cast<std::byte*>(map->l_addr);  // NOLINT(performance-no-int-to-ptr)
  const auto visit = [](dl_phdr_info* info, std::size_t /*size*/, void* self) {
    auto& library = *static_cast<LoadedLibrary*>(self);
    if (info->dlpi_addr != reinterpret_cast<std::uintptr_t>(library.base_)) return 0;
    for (const ElfW(Phdr) & segment : std::span(info->dlpi_phdr, info->dlpi_phnum)) {
      if (segment.p_type != PT_LOAD) continue;
      library.size_ = std::max<std::uint64_t>(library.size_, segment.p_vaddr + segment.p_memsz);
    }
    return 1;
  };
  dl_iterate_phdr(visit, this);
}

}  // namespace sils
