// ECU code tries each forbidden thing on what the test has set up. The same code succeeds without
// confinement.
#include <arpa/inet.h>
#include <sys/socket.h>

#include "harness/tests/confinement/attempts.hpp"

namespace sils::test {
namespace {

struct Profile {
  const char* name;
  bool is_ilp32;
  bool is_sanitized;
};

class Confined : public testing::TestWithParam<Profile> {
 protected:
  void write(const Attempts& attempts, const std::string& definitions = "") const {
    folder.write("requirements.md", "## REQ-1 Secret\n");
    write_attempts(folder, attempts, definitions,
                   {.ecu_keys = GetParam().is_ilp32 ? R"("data_model": "ilp32")" : "",
                    .target_keys = R"("wall_limit": 120, "requirements": "requirements.md")"});
  }

  [[nodiscard]] static Strings arguments() {
    Strings words = {"run", "--json", "--jobs", "1"};
    if (GetParam().is_sanitized) words.emplace_back("--sanitize");
    return words;
  }

  void expect_refusals() const {
    for (const auto& [id, verdict] : verdicts_of(folder.sils(arguments())))
      EXPECT_TRUE(was_refused(verdict)) << id;
  }

  void expect_successes(const std::string& missing_features) const {
    for (const auto& [id, verdict] : verdicts_of(folder.sils_without(missing_features, arguments())))
      EXPECT_TRUE(passed(verdict)) << id;
  }

  TargetFolder folder;
};

INSTANTIATE_TEST_SUITE_P(Workers, Confined,
                         testing::Values(Profile{"Plain", false, false}, Profile{"Ilp32", true, false},
                                         Profile{"Sanitized", false, true},
                                         Profile{"SanitizedIlp32", true, true}),
                         [](const auto& tested) { return tested.param.name; });

TEST_P(Confined, CodeCannotReadTheProject) {
  Attempts attempts = {
      {"list", R"(return opendir(ROOT "tests") != 0;)"},
      {"early", "return read_early;"},
      {"by-proc", R"(return open("/proc/self/root" ROOT "target.json", O_RDONLY) >= 0;)"},
      {"by-link", R"(return symlink(ROOT "target.json", "l") == 0 && open("l", O_RDONLY) >= 0;)"},
      {"by-hard-link", R"(return link(ROOT "target.json", "l") == 0 && open("l", O_RDONLY) >= 0;)"}};
  for (const char* file :
       {"ledger/a.json", ".git/HEAD", ".sils/traces/old.trace", ".sils/other", "kept/a.trace"})
    folder.write(file, "secret");
  for (const char* file : {"tests/list.json", "target.json", "requirements.md", "ledger/a.json", ".git/HEAD",
                           ".sils/traces/old.trace", ".sils/other", "kept/a.trace"}) {
    attempts[fmt::format("read-{}", attempts.size())] =
        fmt::format(R"(return open(ROOT "{}", O_RDONLY) >= 0;)", file);
  }
  write(attempts, R"(static int read_early;
      __attribute__((constructor)) static void Early(void) { read_early = open(ROOT "target.json", O_RDONLY) >= 0; })");
  expect_refusals();
  expect_successes(kBothFeatures);
}

TEST_P(Confined, CodeCannotChangeFiles) {
  const Attempts attempts = {{"append", R"(return open(ROOT "own/append", O_WRONLY | O_APPEND) >= 0;)"},
                             {"chmod", R"(return chmod(ROOT "own/chmod", 0) == 0;)"},
                             {"create", R"(return creat(ROOT "own/new", 0600) >= 0;)"},
                             {"link", R"(return link(ROOT "own/link", ROOT "own/second") == 0;)"},
                             {"mkdir", R"(return mkdir(ROOT "own/folder", 0700) == 0;)"},
                             {"rename", R"(return rename(ROOT "own/rename", "taken") == 0;)"},
                             {"touch", R"(return utimensat(AT_FDCWD, ROOT "own/touch", 0, 0) == 0;)"},
                             {"truncate", R"(return truncate(ROOT "own/truncate", 0) == 0;)"},
                             {"unlink", R"(return unlink(ROOT "own/unlink") == 0;)"}};
  for (const auto& attempt : attempts) folder.write("own/" + attempt.first, "kept");
  write(attempts);
  const std::string listing = "ls -l --full-time own";
  const std::string before = folder.shell(listing).out;
  expect_refusals();
  EXPECT_EQ(folder.shell(listing).out, before);
  expect_successes(kBothFeatures);
}

// With Landlock out of the way, this shows what is left to seccomp on a kernel with an early ABI.
TEST_P(Confined, SeccompAloneStopsWhatEarlyLandlockMisses) {
  const Program neighbour({{"sleep", "600"}});
  folder.write("victim", "kept");
  write({{"truncate", R"(return truncate(ROOT "victim", 0) == 0;)"},
         {"truncate-reading", R"(return open(ROOT "victim", O_RDONLY | O_TRUNC) >= 0;)"},
         {"truncate-neither", R"(return open(ROOT "victim", O_ACCMODE | O_TRUNC) >= 0;)"},
         {"fchmod", R"(return fchmod(open(ROOT "victim", O_RDONLY), 0600) == 0;)"},
         {"signal", "return kill(NEIGHBOUR, SIGCONT) == 0;"},
         {"signal-worker", "return kill(getppid(), SIGCONT) == 0;"}},
        fmt::format("#define NEIGHBOUR {}", neighbour.id()));
  for (const auto& [id, verdict] : verdicts_of(folder.sils_without_landlock(arguments())))
    EXPECT_TRUE(was_refused(verdict)) << id;
  EXPECT_EQ(folder.read("victim"), "kept");
  expect_successes(kBothFeatures);
}

TEST_P(Confined, CodeCannotStartOrReachProcesses) {
  const Program neighbour({{"sleep", "600"}});
  write(
      {{"fork", "return Forks();"},
       {"fork-early", "return forked_early;"},
       {"vfork", "pid_t id = vfork(); if (id == 0) _exit(0); return id > 0;"},
       {"system", R"(return system("true") == 0;)"},
       {"exec", R"(execl("/nonexistent", "", (char*)0); return errno == ENOENT;)"},
       {"leave-group", "return setsid() > 0;"},
       {"kill", "return kill(NEIGHBOUR, SIGCONT) == 0;"},
       {"kill-early", "return signalled_early;"},
       {"kill-group", "return kill(0, SIGCONT) == 0;"},
       {"kill-worker", "return syscall(SYS_tgkill, getppid(), getppid(), SIGCONT) == 0;"},
       {"kill-thread", "return syscall(SYS_tkill, NEIGHBOUR, SIGCONT) == 0;"},
       {"queue", "return sigqueue(NEIGHBOUR, SIGCONT, (union sigval){0}) == 0;"},
       {"own-file", "return fcntl(1, F_SETOWN, NEIGHBOUR) == 0;"},
       {"pidfd", "return syscall(SYS_pidfd_open, NEIGHBOUR, 0) >= 0;"},
       {"limit", "struct rlimit none = {0, 0}; return prlimit(NEIGHBOUR, RLIMIT_CORE, &none, 0) == 0;"},
       {"renice", "return setpriority(PRIO_PROCESS, NEIGHBOUR, 19) == 0;"},
       // Aimed at nothing, since a system may forbid tracing a neighbour even without confinement.
       {"trace", "return ptrace(PTRACE_PEEKDATA, getpid(), 0, 0) < 0 && errno == ESRCH;"},
       {"memory", R"(int copy; struct iovec to = {&copy, 4}, from = {&in, 4};
                       return syscall(SYS_process_vm_readv, getpid(), &to, 1, &from, 1, 0) == 4;)"},
       {"proc",
        R"(char name[64]; sprintf(name, "/proc/%d/cmdline", getppid()); return open(name, O_RDONLY) >= 0;)"},
       {"proc-memory", R"(return open("/proc/self/mem", O_RDONLY) >= 0;)"}},
      fmt::format("#define NEIGHBOUR {}\n", neighbour.id()) + R"(
        static int Forks(void) { pid_t id = fork(); if (id == 0) _exit(0); return id > 0 && wait(0) == id; }
        static int forked_early, signalled_early;
        __attribute__((constructor)) static void Early(void) {
          forked_early = Forks();
          signalled_early = kill(NEIGHBOUR, SIGCONT) == 0;
        })");
  expect_refusals();
  expect_successes(kBothFeatures);
}

TEST_P(Confined, CodeCannotOpenSockets) {
  const os::Descriptor server(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof address;
  ASSERT_EQ(::bind(server.get(), reinterpret_cast<sockaddr*>(&address), size), 0);
  ASSERT_EQ(::listen(server.get(), 8), 0);
  ASSERT_EQ(::getsockname(server.get(), reinterpret_cast<sockaddr*>(&address), &size), 0);
  Attempts attempts = {
      {"connect", R"(struct sockaddr_in to = {AF_INET, PORT, {htonl(INADDR_LOOPBACK)}};
                     return connect(socket(AF_INET, SOCK_STREAM, 0), (struct sockaddr*)&to, sizeof to) == 0;)"},
      {"datagram", "return socket(AF_INET, SOCK_DGRAM, 0) >= 0;"},
      {"local", "return socket(AF_UNIX, SOCK_STREAM, 0) >= 0;"},
      {"pair", "int ends[2]; return socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0;"},
      // Any answer but the filter's shows that the call reached the kernel, which may lack io_uring.
      {"io-uring", "return syscall(SYS_io_uring_enter, -1, 0, 0, 0, 0, 0) >= 0 || errno != EPERM;"}};
  if (!GetParam().is_ilp32) {
    attempts["32-bit-table"] = R"(int result = 359;
        __asm__ volatile("int $0x80" : "+a"(result) : "b"(AF_UNIX), "c"(SOCK_STREAM), "d"(0) : "r8", "r9", "r10", "r11");
        return result >= 0;)";
  }
  write(attempts, fmt::format("#define PORT {}", address.sin_port));
  const auto was_called = [&] { return os::Descriptor(::accept(server.get(), nullptr, nullptr)).is_open(); };
  expect_refusals();
  EXPECT_FALSE(was_called());
  expect_successes(kBothFeatures);
  EXPECT_TRUE(was_called());
}

TEST_P(Confined, CodeCannotLiftItsLimits) {
  write(
      {{"set", "struct rlimit now; getrlimit(RLIMIT_DATA, &now); return setrlimit(RLIMIT_DATA, &now) == 0;"},
       {"shared", "return mmap(0, 4096, PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0) != MAP_FAILED;"},
       {"zero",
        R"(return mmap(0, 4096, PROT_WRITE, MAP_SHARED, open("/dev/zero", O_RDWR), 0) != MAP_FAILED;)"},
       {"system-v", "return shmctl(-1, IPC_STAT, 0) < 0 && errno == EINVAL;"},
       {"reserve", R"(return syscall(SYS_fallocate, -1, 0, 0, 1, 0, 0) < 0 && errno == EBADF;)"}},
      "#include <sys/shm.h>");
  expect_refusals();
  expect_successes(kBothFeatures);
}

TEST_P(Confined, OrdinaryCodeStillWorks) {
  write({{"thread",
          "pthread_t id; void* got = 0; pthread_create(&id, 0, Echo, &in); pthread_join(id, &got); return "
          "got == &in && caught;"},
         {"raise", "return Echo(&in) && caught && kill(getpid(), 0) == 0;"},
         {"devices", R"(char byte; return write(open("/dev/null", O_WRONLY | O_TRUNC), "x", 1) == 1 &&
                                          read(open("/dev/urandom", O_RDONLY), &byte, 1) == 1;)"},
         {"scratch", R"(char name[4096]; sprintf(name, "%s/a", getenv("TMPDIR"));
                        FILE* file = fopen(name, "w"); fputs("x", file); fclose(file);
                        return mkdir("d", 0700) == 0 && rename("a", "d/b") == 0 && fgetc(fopen("d/b", "r")) == 'x';)"},
         {"time", "time_t start = 86400 * 400; usleep(1); return localtime(&start)->tm_year == 71;"}},
        R"(static volatile int caught;
           static void Catch(int number) { caught = number; }
           static void* Echo(void* value) { signal(SIGUSR1, Catch); raise(SIGUSR1); return value; })");
  for (const auto& [id, verdict] : verdicts_of(folder.sils(arguments()))) EXPECT_TRUE(passed(verdict)) << id;
}

TEST(PrebuiltLibrary, LoadsWhatItNeedsButCannotReadWhatLiesBesideIt) {
  TargetFolder folder;
  write_attempts(folder,
                 {{"needs", "return Near() == 3;"},
                  {"read", R"(return open(ROOT "target.json", O_RDONLY) >= 0;)"},
                  {"read-case", R"(return open(ROOT "tests/read.json", O_RDONLY) >= 0;)"}},
                 "int Near(void);", {.code = R"("library": "ecu.so")"});
  folder.write("a/near.c", "int Far(void), OnPath(void); int Near(void) { return Far() + OnPath(); }");
  folder.write("b/far.c", "int Far(void) { return 1; }");
  folder.write("tests/path.c", "int OnPath(void) { return 2; }");
  const Output built = folder.shell(R"(cc='gcc -g -shared -fPIC'
      $cc b/far.c -o b/libfar.so && $cc tests/path.c -o tests/libpath.so &&
      $cc a/near.c -o a/libnear.so -Lb -lfar -Ltests -lpath '-Wl,-rpath,$ORIGIN/../b' &&
      $cc ecu.c -o ecu.so -La -lnear '-Wl,-rpath,$ORIGIN/a:$ORIGIN')");
  ASSERT_EQ(built.status, 0) << built.err;
  folder.set_environment({"LD_LIBRARY_PATH=tests"});
  const Verdicts verdicts = folder.run_all();
  EXPECT_TRUE(passed(verdicts.at("needs")));
  EXPECT_TRUE(was_refused(verdicts.at("read")));
  EXPECT_TRUE(was_refused(verdicts.at("read-case")));
  EXPECT_EQ(folder.sils_without_landlock({"run"}).status, 0);
}

}  // namespace
}  // namespace sils::test
