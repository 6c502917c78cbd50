#pragma once

#include "harness/tests/support/target_folder.hpp"

/// What the tests of the ECU's further keys share.
namespace sils::test {

struct Platform {
  const char* name;
  const char* c;
  const char* cxx;
  bool is_ilp32;
};

inline std::ostream& operator<<(std::ostream& stream, const Platform& platform) {
  return stream << platform.name;
}

inline constexpr Platform kGcc{"gcc", "gcc", "g++", false};
inline constexpr Platform kClang{"clang", "clang-19", "clang++-19", false};
inline constexpr Platform kGcc32{"gcc_ilp32", "gcc", "g++", true};

/// Declarations of signals that have one type.
inline std::string signals(const std::string& type, const Strings& names) {
  std::string text;
  for (const std::string& name : names)
    text += fmt::format(R"({}"{}": {{"type": "{}"}})", text.empty() ? "" : ", ", name, type);
  return text;
}

inline std::string every_tick(const std::string& call, const std::string& more = "") {
  return fmt::format(R"({{"call": "{}", "period": 0.001{}}})", call, after_comma(more));
}

/// A run of any case ends without a pass, and says these things.
inline testing::AssertionResult is_refused(const TargetFolder& folder, const Strings& phrases) {
  folder.write_case("case", {{wait_time(0.001)}, {eq("Out", 0)}});
  const Output output = folder.sils({"run"});
  if (output.status == 2 || (output.status == 1 && mentions(output.out, {"ENV_ERROR"})))
    return mentions(output.out + output.err, phrases);
  return testing::AssertionFailure() << "status " << output.status << "\n" << output.out << output.err;
}

class OnPlatform : public testing::TestWithParam<Platform> {
 protected:
  OnPlatform() {
    folder.set_environment({fmt::format("CC={}", GetParam().c), fmt::format("CXX={}", GetParam().cxx)});
  }

  /// To follow other keys of a component.
  [[nodiscard]] static std::string data_model() {
    return fmt::format(R"("data_model": "{}")", GetParam().is_ilp32 ? "ilp32" : "lp64");
  }

  void write_target(EcuTarget target) const {
    target.ecu_keys = data_model() + after_comma(target.ecu_keys);
    folder.write_target(target);
  }

  /// A prebuilt library needs GCC's record of prototypes, whatever builds the rest.
  void build_library(const std::string& source) const {
    folder.write("vendor.c", source);
    const Output built = folder.shell(
        fmt::format("gcc {} -g -O1 -shared -fPIC vendor.c -o vendor.so", GetParam().is_ilp32 ? "-m32" : ""));
    ASSERT_EQ(built.status, 0) << built.err;
  }

  TargetFolder folder;
};

}  // namespace sils::test
