#include "bus/os/files.hpp"

#include <gtest/gtest.h>

namespace sils::test {
namespace {

TEST(Files, OnlyTheDistributionsFoldersHoldSystemFiles) {
  for (const char* file : {"/usr/include/stdio.h", "/usr/lib/x86_64-linux-gnu/libm.so.6", "/lib64/ld.so",
                           "/usr/lib/gcc/x86_64-linux-gnu/12/../../../../include/math.h"})
    EXPECT_TRUE(os::is_system_file(file)) << file;
  for (const char* file : {"/libs/plant.so", "/library/gain.h", "/usr/library/gain.h",
                           "/usr/local/lib/plant.so", "/usr/lib/../../work/gain.h"})
    EXPECT_FALSE(os::is_system_file(file)) << file;
}

}  // namespace
}  // namespace sils::test
