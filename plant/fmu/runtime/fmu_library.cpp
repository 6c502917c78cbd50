#include "plant/fmu/runtime/fmu_library.hpp"

#include <algorithm>
#include <cfenv>
#include <mutex>
#include <set>
#include <span>

#include <link.h>

#include "bus/os/library_copy.hpp"

namespace sils::fmu {
namespace {

struct Loader {
  std::mutex one_at_a_time;
  /// These libraries are in use, and allow no second instance.
  std::set<std::string> taken;
};

Loader& loader() {
  static Loader in_this_process;
  return in_this_process;
}

/// The FMU's own `step` or `error` must win over libc's. AddressSanitizer forbids that.
int binding_flag() { return dlsym(RTLD_DEFAULT, "__asan_init") == nullptr ? RTLD_DEEPBIND : 0; }

}  // namespace

FmuLibrary::FmuLibrary(const std::string& component, const FmuPlan& plan)
    : plan_(&plan), path_(plan.library) {
  const std::scoped_lock lock(loader().one_at_a_time);
  // A copy would not help: what cannot be shared may be in another library, a file or a licence.
  if (loader().taken.contains(plan.library)) {
    throw SetupError(component +
                     ": this FMU is already in use, and says canBeInstantiatedOnlyOncePerProcess; "
                     "a rig runs as one process");
  }
  // A worker already has these variables, but a program that steps in its own process does not.
  for (const std::string& entry : plan.environment) {
    const std::size_t mark = entry.find('=');
    // NOLINTNEXTLINE(concurrency-mt-unsafe): an FMU can read its variables in no other way
    if (!entry.starts_with("LD_")) ::setenv(entry.substr(0, mark).c_str(), entry.substr(mark + 1).c_str(), 1);
  }
  if (os::is_loaded(path_)) {
    private_copy_ = os::copy_to_memory(path_);
    path_ = "/proc/self/fd/" + std::to_string(private_copy_.get());
  }
  // A library linked with -ffast-math switches denormals off for the whole process as it loads.
  std::fenv_t arithmetic{};
  std::fegetenv(&arithmetic);
  handle_ = dlopen(path_.c_str(), RTLD_NOW | RTLD_LOCAL | binding_flag());
  std::fesetenv(&arithmetic);
  if (handle_ == nullptr) {
    // NOLINTNEXTLINE(concurrency-mt-unsafe): it is per thread
    throw SetupError(component + ": the FMU's binary does not load: " + dlerror());
  }
  if (plan.is_once_per_process) loader().taken.insert(plan.library);
  find_extent();
}

FmuLibrary::~FmuLibrary() {
  const std::scoped_lock lock(loader().one_at_a_time);
  loader().taken.erase(plan_->library);
  dlclose(handle_);
  // Some C++ libraries cannot be unloaded. Their name then stays in use, so the descriptor must stay open.
  if (private_copy_.is_open() && os::is_loaded(path_)) private_copy_.release();
}

void* FmuLibrary::find(const std::string& symbol) const { return dlsym(handle_, symbol.c_str()); }

std::optional<std::uint64_t> FmuLibrary::offset_of(std::uintptr_t address) const {
  const std::uint64_t offset = address - base_;
  return offset < size_ ? std::optional(offset) : std::nullopt;
}

void FmuLibrary::find_extent() {
  const auto visit = [](dl_phdr_info* info, std::size_t /*size*/, void* data) {
    auto& self = *static_cast<FmuLibrary*>(data);
    if (info->dlpi_name != self.path_) return 0;
    self.base_ = info->dlpi_addr;
    for (const auto& header : std::span(info->dlpi_phdr, info->dlpi_phnum))
      self.size_ = std::max<std::uint64_t>(self.size_, header.p_vaddr + header.p_memsz);
    return 1;
  };
  dl_iterate_phdr(visit, this);
}

}  // namespace sils::fmu
