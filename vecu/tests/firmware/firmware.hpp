#pragma once

#include "vecu/tests/hosting.hpp"

namespace sils::test {

/// The firmware has the variables `in`, `out` and `more`, which are the signals In, Out and More.
inline EcuTarget firmware(const std::string& source, const std::string& keys = "",
                          const std::string& tasks = "") {
  return {.source = "int in, out, more;\n" + source,
          .signals = signals("i32", {"In", "Out", "More"}),
          .outputs = R"("Out": "out", "More": "more")",
          .tasks = tasks,
          .ecu_keys = R"("main": "main")" + after_comma(keys)};
}

inline constexpr const char* kMapped = R"("memory": [{"address": "0x40000000", "size": 4096}])";
inline constexpr const char* kSleepStub = R"("stubs": {"delay_ms": {"arguments": [{"sleeps": "ms"}]}})";

inline std::vector<double> first_of(std::vector<double> samples, std::size_t count) {
  samples.resize(count);
  return samples;
}

/// Returns the first samples of Out. Before that, In becomes 1 at tick `input_tick`, unless that is negative.
inline std::vector<double> first_samples(const TargetFolder& folder, std::size_t count, int input_tick = -1) {
  Strings steps;
  if (input_tick >= 0) steps = {wait_time(input_tick / 1000.0), set("In", 1)};
  steps.push_back(wait_time(static_cast<double>(count) / 1000));
  EXPECT_TRUE(passed(folder.run({steps, {compare("ne", "Out", -12345)}})));
  return first_of(folder.samples("Out"), count);
}

}  // namespace sils::test
