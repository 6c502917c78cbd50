#pragma once

#include "vecu/tests/firmware/firmware.hpp"

namespace sils::test {

/// The code notes its steps in a text, and `finish` shows the text as a warning.
inline constexpr const char* kOsekSteps = R"(#include <sils/firmware.h>
#include <stdio.h>
#include <string.h>
#include "Os.h"
static char steps[500];
static inline void step(const char* text) { strcat(strcat(steps, " "), text); }
static inline void number(unsigned value) { char text[12]; sprintf(text, "%u", value); step(text); }
static inline void finish(void) { char text[520]; sprintf(text, "steps:%s.", steps); sils_warn(text, 0); out = 1; }
#define EXPECT(status, call) do { if ((call) != (status)) step("wrong:" #call); } while (0)
)";

inline EcuTarget osek_firmware(const TargetFolder& folder, const std::string& objects,
                               const std::string& source, const std::string& keys = R"("platform": ["osek"])",
                               const std::string& tasks = "") {
  folder.write("app.oil", "CPU ecu {\n" + objects + "\n};\n");
  folder.write("steps.h", kOsekSteps);
  return firmware("#include \"steps.h\"\n" + source, R"("oil": "app.oil", )" + keys, tasks);
}

/// Runs with In at `scenario` from power-up on, and expects Out to become 1. Returns the whole result.
inline std::string run_scenario(const TargetFolder& folder, int scenario = 0, double seconds = 0.05) {
  const Verdict verdict = folder.run({{set("In", scenario), wait_time(seconds)}, {eq("Out", 1)}});
  EXPECT_TRUE(passed(verdict));
  return verdict.json_text;
}

inline testing::AssertionResult has_steps(const std::string& result, const std::string& steps) {
  return mentions(result, {"steps: " + steps + "."});
}

}  // namespace sils::test
