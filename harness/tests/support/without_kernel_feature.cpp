// without-kernel-feature FEATURES PROGRAM [ARGUMENT...] starts the program as a kernel would that was built
// without them. FEATURES holds "landlock", "seccomp" or both.
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <string_view>

#include <seccomp.h>
#include <unistd.h>

int main(int argc, char** argv) {
  if (argc < 3) return EXIT_FAILURE;
  const std::string_view features = argv[1];
  scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
  // For the 32-bit worker.
  if (seccomp_arch_native() == SCMP_ARCH_X86_64) seccomp_arch_add(filter, SCMP_ARCH_X86);
  const auto remove = [filter](const char* call) {
    if (seccomp_rule_add(filter, SCMP_ACT_ERRNO(ENOSYS), seccomp_syscall_resolve_name(call), 0) != 0)
      std::abort();
  };
  if (features.find("landlock") != std::string_view::npos) {
    for (const char* call : {"landlock_create_ruleset", "landlock_add_rule", "landlock_restrict_self"})
      remove(call);
  }
  if (features.find("seccomp") != std::string_view::npos) remove("seccomp");
  if (seccomp_load(filter) == 0) ::execv(argv[2], argv + 2);
  std::perror("without-kernel-feature");
  return EXIT_FAILURE;
}
