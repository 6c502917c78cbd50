// The scratch folder, and the limits that only `sils` can see from outside.
#include "harness/tests/confinement/attempts.hpp"

namespace sils::test {
namespace {

namespace fs = std::filesystem;

class Resources : public testing::Test {
 protected:
  Resources() {
    os::make_folders(temporary);
    folder.set_environment({"TMPDIR=" + temporary.string()});
  }

  /// One after another.
  [[nodiscard]] Verdicts run(const Attempts& attempts, const std::string& definitions = "") const {
    write_attempts(folder, attempts, definitions);
    return folder.run_all({"--jobs", "1"});
  }

  TargetFolder folder;
  fs::path temporary = folder.path() / "tmp";
};

TEST_F(Resources, EachCaseFindsTheScratchFolderAsTheConstructorsLeftIt) {
  const std::string first = R"(return open("new", O_CREAT | O_EXCL | O_WRONLY, 0600) >= 0 &&
                                      write(early, "x", 1) == 1 && lseek(early, 0, SEEK_END) == 1;)";
  const Verdicts verdicts = run({{"a", first}, {"b", first}}, R"(static int early;
      __attribute__((constructor)) static void Early(void) { early = creat("early", 0600); unlink("early"); })");
  for (const auto& [id, verdict] : verdicts) EXPECT_TRUE(passed(verdict)) << id;
}

TEST_F(Resources, OnlyACaseThatUsesTheScratchFolderCostsANewWorker) {
  const std::string tell = R"(printf("%d", getppid()); return access("f", F_OK) != 0;)";
  write_attempts(folder, {{"a", tell}, {"b", tell}, {"c", R"(return creat("f", 0600) >= 0;)"}, {"d", tell}},
                 "");
  for (const auto& [id, verdict] : folder.run_all({"--jobs", "1", "--trace", "kept"}))
    EXPECT_TRUE(passed(verdict)) << id;
  EXPECT_EQ(folder.read("kept/a.log"), folder.read("kept/b.log"));
  EXPECT_NE(folder.read("kept/a.log"), folder.read("kept/d.log"));
}

TEST_F(Resources, TheScratchFolderIsRemovedWhateverItHolds) {
  const Verdicts verdicts = run(
      {{"closed", R"(return mkdir("d", 0300) == 0 && creat("d/f", 0) >= 0;)"},
       {"crash", R"(creat("f", 0600); abort();)"},
       {"deep",
        R"(for (int depth = 0; depth < 3000; ++depth) { mkdir("d", 0700); chdir("d"); } for (;;) pause();)"}});
  EXPECT_TRUE(passed(verdicts.at("closed")));
  EXPECT_TRUE(ended_as(verdicts.at("crash"), "EXCEPTION", {"SIGABRT"}));
  EXPECT_TRUE(ended_as(verdicts.at("deep"), "EXCEPTION", {"32 folders deep"}));
  EXPECT_TRUE(fs::is_empty(temporary));
}

TEST_F(Resources, FilesAreLimitedWithOrWithoutAName) {
  const Verdicts verdicts = run(
      {{"large",
        R"(int file = creat("f", 0600); return ftruncate(file, 1 << 20) == 0 && ftruncate(file, 1 << 30) < 0 && errno == EFBIG;)"},
       {"many",
        R"(for (int i = 0; i < 20000; ++i) { char name[16]; sprintf(name, "%d", i); close(creat(name, 0600)); }
                   for (;;) pause();)"},
       {"mapped", R"(for (int i = 0; i < 20; ++i) {
                       int file = memfd_create("m", 0); mmap(0, 4096, PROT_READ, MAP_PRIVATE, file, 0); close(file);
                     }
                     for (;;) pause();)"},
       {"nameless", R"(static char block[1 << 20];
                       for (int i = 0, file = -1; i < 1100; ++i) {
                         if (i % 200 == 0) file = memfd_create("m", 0);
                         write(file, block, sizeof block);
                       }
                       for (;;) pause();)"}});
  EXPECT_TRUE(passed(verdicts.at("large")));
  EXPECT_TRUE(ended_as(verdicts.at("many"), "EXCEPTION", {"scratch files take more than 1 GiB"}));
  EXPECT_TRUE(ended_as(verdicts.at("mapped"), "EXCEPTION", {"deleted files mapped"}));
  EXPECT_TRUE(ended_as(verdicts.at("nameless"), "EXCEPTION", {"scratch files take more than 1 GiB"}));
}

TEST_F(Resources, MemoryThatTheKernelDoesNotCountAsDataIsLimitedToo) {
  const Verdicts verdicts = run({{"hoard", R"(for (int i = 0; i < 50; ++i) {
      void* block = mmap(0, 1 << 26, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
      if (block == MAP_FAILED) return 0;
      mprotect(block, 1 << 26, PROT_READ);
    }
    for (;;) pause();)"}});
  EXPECT_TRUE(ended_as(verdicts.at("hoard"), "EXCEPTION", {"out of memory"}));
}

TEST_F(Resources, AScratchFolderThatCannotBeMadeIsAnErrorWithItsCause) {
  folder.write_target();
  folder.write_case("a", {{}, {eq("Out", 0)}});
  fs::remove(temporary);
  const Output output = folder.sils({"run"});
  EXPECT_NE(output.status, 0);
  EXPECT_TRUE(mentions(output.out + output.err, {"cannot create a scratch folder", "TMPDIR"}));
}

}  // namespace
}  // namespace sils::test
