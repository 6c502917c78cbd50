#include "bus/os/late_library.hpp"

#include <array>
#include <system_error>

#include <dlfcn.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include "bus/base/input_error.hpp"
#include "bus/os/descriptor.hpp"

namespace sils::os {
namespace {

[[noreturn]] void work_in_fork(const std::function<std::string()>& work, unsigned most_seconds, int output) {
  // A crash is an expected result here, so it leaves no core file and no message.
  ::prctl(PR_SET_DUMPABLE, 0);
  ::close(kStandardError);
  ::alarm(most_seconds);
  try {
    ::_exit(write_all(output, work()) ? 0 : 1);
  } catch (const std::exception&) {
    ::_exit(1);
  }
}

}  // namespace

void* find_in_library(const char* library, const char* function, const char* job) {
  void* handle = ::dlopen(library, RTLD_LAZY);
  void* address = handle != nullptr ? ::dlsym(handle, function) : nullptr;
  if (address == nullptr) throw InputError(fmt::format("cannot load {}, which {}", library, job));
  return address;
}

std::optional<std::string> run_in_fork(const std::function<std::string()>& work, unsigned most_seconds) {
  std::array<int, 2> ends{};
  if (::pipe2(ends.data(), O_CLOEXEC) != 0) throw std::system_error(errno, std::generic_category(), "pipe");
  const Descriptor input(ends[0]);
  Descriptor output(ends[1]);
  const pid_t child = ::fork();
  if (child < 0) throw std::system_error(errno, std::generic_category(), "fork");
  if (child == 0) work_in_fork(work, most_seconds, output.get());
  output = Descriptor();
  std::string result;
  std::array<char, std::size_t{1} << 16U> piece{};
  for (ssize_t got = 0; (got = read_up_to(input.get(), piece.data(), piece.size())) > 0;)
    result.append(piece.data(), static_cast<std::size_t>(got));
  int status = -1;
  while (::waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  return status == 0 ? std::optional(std::move(result)) : std::nullopt;
}

}  // namespace sils::os
