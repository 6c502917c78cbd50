#include "vecu/build/toolchain.hpp"

#include <gtest/gtest.h>

namespace sils::test {
namespace {

TEST(Toolchain, SuppliesOnlyTheFilesInItsOwnFolders) {
  const build::Compiler compiler{.prefixes = {"/opt/gcc"}};
  for (const char* file :
       {"/usr/include/stdio.h", "/opt/gcc/include/c++/vector", "/opt/gcc/lib/",
        "/opt/gcc/bin/../lib64/libgcc_s.so", "/opt/gcc/x86_64-linux/sysroot/usr/include/math.h"})
    EXPECT_TRUE(compiler.supplies(file)) << file;
  for (const char* file :
       {"/opt/gcc/libplant/gain.h", "/opt/gcc-plants/sysroot/gain.h", "/opt/gcc/lib/../gain.h"})
    EXPECT_FALSE(compiler.supplies(file)) << file;
}

}  // namespace
}  // namespace sils::test
