#pragma once

#include <string>
#include <vector>

#include <sys/stat.h>

#include "harness/tests/support/target_folder.hpp"

namespace sils::test {

struct ZipEntry {
  std::string name;
  std::string bytes;
  mode_t mode = S_IFREG | 0644;
};

void write_zip(const std::filesystem::path& file, const std::vector<ZipEntry>& entries);

/// A small FMU of our own: der(body.x[1]) = gain * u, and echo = u. See test_fmu.cpp for its other variables.
struct TestFmu {
  int version = 3;
  /// Attributes of its CoSimulation element.
  std::string capabilities = R"(canHandleVariableCommunicationStepSize="true")";
  std::string compiler_flags = "-g";
  /// The folder of its binary, if not the one for 64-bit Linux.
  std::string platform;

  [[nodiscard]] std::string description() const;
  /// Compiles it in `folder`. The description comes first, then the binary, then a resource that holds 42.
  [[nodiscard]] std::vector<ZipEntry> entries(const TargetFolder& folder) const;
};

}  // namespace sils::test
