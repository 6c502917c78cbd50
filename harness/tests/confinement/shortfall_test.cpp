// Kernels that lack a part, and rules for a project that lies in an allowed tree.
#include <thread>

#include <fcntl.h>

#include "bus/os/confine/file_rules.hpp"
#include "bus/os/confine/restrictions.hpp"
#include "harness/tests/confinement/attempts.hpp"

namespace sils::test {
namespace {

TEST(Doctor, ProvesConfinement) {
  const Output output = TargetFolder().sils({"doctor"});
  EXPECT_EQ(output.status, 0);
  EXPECT_TRUE(mentions(output.out, {"confinement", "could not read its case"}));
}

TEST(Doctor, SaysWhatTheKernelLacks) {
  const TargetFolder folder;
  const Output output = folder.sils_without_landlock({"doctor"});
  EXPECT_EQ(output.status, 0);
  EXPECT_TRUE(mentions(output.out, {"warning", "Landlock is not available"}));
  EXPECT_TRUE(mentions(folder.sils_without("seccomp", {"doctor"}).out, {"seccomp is not available"}));
}

TEST(Shortfall, WhatTheKernelHasStillApplies) {
  const TargetFolder folder;
  write_attempts(folder,
                 {{"read", R"(return open(ROOT "target.json", O_RDONLY) >= 0;)"},
                  {"socket", "return socket(AF_UNIX, SOCK_STREAM, 0) >= 0;"}},
                 "");
  const Verdicts filtered = verdicts_of(folder.sils_without_landlock({"run", "--json"}));
  EXPECT_TRUE(passed(filtered.at("read")));
  EXPECT_TRUE(was_refused(filtered.at("socket")));
  const Verdicts locked = verdicts_of(folder.sils_without("seccomp", {"run", "--json"}));
  EXPECT_TRUE(was_refused(locked.at("read")));
  EXPECT_TRUE(passed(locked.at("socket")));
}

TEST(FileRules, CutAHiddenProjectOutOfAnAllowedTree) {
  const TargetFolder tree;
  const Strings files = {"libx.so", "vendor/liby.so", "vendor/project/.sils/ecu.so",
                         "vendor/project/tests/a.json"};
  for (const std::string& file : files) tree.write(file, "\n");
  std::filesystem::create_directory_symlink("vendor/project", tree.path() / "link");
  os::FileRules rules({tree.path() / "link"}, false);
  rules.allow_reading(tree.path());
  rules.allow_reading(tree.path() / files[2]);
  std::vector<bool> readable;
  std::thread([&] {
    ASSERT_TRUE(os::obey_file_rules(rules.descriptor()));
    for (const std::string& file : files)
      readable.push_back(os::Descriptor(::open((tree.path() / file).c_str(), O_RDONLY)).is_open());
  }).join();
  EXPECT_THAT(readable, testing::ElementsAre(true, true, true, false));
}

}  // namespace
}  // namespace sils::test
