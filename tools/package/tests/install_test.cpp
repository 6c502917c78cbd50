#include <unistd.h>

#include "bus/tests/support/folders.hpp"
#include "harness/tests/support/target_folder.hpp"

namespace sils::test {
namespace {

/// Root would not notice a file that only root can read.
std::string as_plain_user(const std::string& script) {
  if (::geteuid() != 0) return "sh -ec '" + script + "'";
  return "chmod a+rx .. && chown -R 65534 . && HOME=$PWD setpriv --reuid=65534 --regid=65534 --clear-groups "
         "sh -ec '" +
         script + "'";
}

TEST(Package, RunsATargetAnywhereForAUserWhoIsNotRoot) {
  const TargetFolder folder("私の フォルダ");
  ASSERT_TRUE(exits(folder.shell("cpack --config '" + build_folder() +
                                 "/CPackConfig.cmake' -B ../made && dpkg-deb -x ../made/*.deb root"),
                    0));
  EXPECT_TRUE(exits(folder.shell("dpkg-deb -f ../made/*.deb Depends"), 0,
                    {"gcc", "libcurl4", "libdw1", "libseccomp2", "libclang1-19"}));
  EXPECT_TRUE(exits(folder.shell("grep -rlF '" + build_folder() + "/bin' root"), 1));
  EXPECT_TRUE(exits(folder.shell(as_plain_user(R"(export PATH="$PWD/root/usr/bin:$PATH"
      cp -r root/usr/share/sils/cases/window "窓 1"; cd "窓 1"
      sils koans --only whole-nothing; sils doctor; sils verify; sils coverage; sils mutate --source body/window_request.c
      sils fmu door -o door.fmu)")),
                    0, {"1 passed, 0 failed", "verified: 65 cases", "MC/DC", "killed", "Wrote door.fmu"}));
  folder.write("use.py", R"(import can, sils
with can.Bus(interface="sils", channel="窓 1") as bus:
    print(sils.find_program(), bus.recv(1).channel))");
  EXPECT_TRUE(exits(folder.shell(as_plain_user(R"(export PYTHONPATH="$PWD/root/usr/lib/python3/dist-packages"
      /usr/bin/python3 use.py; /usr/bin/python3 -m pytest "窓 1" -k WT-001)")),
                    0, {"/root/usr/bin/sils body", "1 passed"}));
}

TEST(ReadOnlyTarget, IsBuiltInTheUsersCacheOrInAChosenFolder) {
  const TargetFolder folder;
  ASSERT_TRUE(
      exits(folder.shell("cp -r '" + source_folder() + "/cases/window' . && rm -rf window/.sils"), 0));
  const auto as_user = [&](const std::string& script) {
    return folder.shell(as_plain_user("unset XDG_CACHE_HOME; export HOME=$PWD; " + script));
  };
  ASSERT_TRUE(exits(folder.shell("mkdir bin && cp '" + sils_program() + "' '" + sils_program() +
                                 "-worker' bin && chmod -R a-w window"),
                    0));
  EXPECT_TRUE(exits(as_user("bin/sils verify --target window"), 0, {"verified: 65 cases"}));
  EXPECT_TRUE(exits(folder.shell("ls .cache/sils/window-*/.sils/target.outcomes"), 0));
  EXPECT_TRUE(exits(as_user("SILS_PRODUCTS_DIR=chosen bin/sils run --target window"), 0, {"47"}));
  EXPECT_TRUE(exits(folder.shell("ls -d chosen/window-*/.sils/build"), 0));
  EXPECT_FALSE(folder.has("window/.sils"));
  EXPECT_TRUE(exits(folder.shell("chmod -R u+w window"), 0));
}

TEST(SteppingLibrary, NeedsNeitherTheRequirementImportersNorTheLedger) {
  const Output listing = TargetFolder().shell("cd '" + build_folder() +
                                              "/harness/api' && readelf -d libsils.so && nm -C libsils.so");
  ASSERT_TRUE(exits(listing, 0, {"libdw.so", "sils::project::read_target_without_requirements"}));
  for (const char* name : {"libcmark", "libutf8proc", "import_reqif", "read_xlsx", "sils::assurance"})
    EXPECT_EQ(listing.out.find(name), std::string::npos) << name;
}

TEST(Installation, LetsAGoogleTestStepAnEcu) {
  const TargetFolder folder("私の フォルダ");
  folder.write_target();
  folder.write("user/CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.20)
      project(mine CXX)
      find_package(sils 0.1 REQUIRED)
      find_package(GTest REQUIRED)
      add_executable(mine mine.cpp)
      target_link_libraries(mine PRIVATE sils::sils GTest::gtest_main))");
  folder.write("user/mine.cpp", R"(#include <gtest/gtest.h>
      #include <sils/simulation.hpp>
      TEST(Ecu, Follows) {
        sils::Simulation ecu(".");
        ecu.set("In", 7);
        ecu.step();
        EXPECT_EQ(ecu.get("Out"), 7);
        EXPECT_THROW(ecu.get("Missing"), std::runtime_error);
      })");
  EXPECT_TRUE(exits(
      folder.shell("set -e; cmake --install '" + build_folder() + R"(' --prefix ../first; mv ../first moved
      cmake -G Ninja -S user -B user/build -D CMAKE_PREFIX_PATH="$PWD/moved"; cmake --build user/build; user/build/mine)"),
      0, {"[  PASSED  ] 1 test"}));
  EXPECT_THAT(os::glob_files(folder.path(), "moved/include/**/*"),
              testing::ElementsAre(folder.path() / "moved/include/sils/firmware.h",
                                   folder.path() / "moved/include/sils/simulation.hpp",
                                   folder.path() / "moved/include/sils/stm32.h"));
}

}  // namespace
}  // namespace sils::test
