#include "harness/adequacy/tests/planted_races.hpp"

namespace sils::test {
namespace {

using nlohmann::json;

/// The case runs for 40 ms, and expects that `bad` stays 0.
struct SmallFirmware {
  std::string name;
  std::string source;
  /// The counterexample names this as the variable of its first access.
  std::string variable;
  std::string keys;
  std::string tasks = R"({"call": "Isr", "period": 0.001})";
};

std::ostream& operator<<(std::ostream& stream, const SmallFirmware& firmware) {
  return stream << firmware.name;
}

constexpr const char* kLostUpdate = R"(volatile int count;
int by_isr, by_main;
void Isr(void) { ++count; ++by_isr; }
void Add(void) {
  @off();@
  count += 1; /* both sides count */
  @on();@
}
int main(void) {
  for (;;) {
    delay(1);
    Add();
    off(); bad = count != ++by_main + by_isr; on();
  }
}
)";

class Races : public testing::Test {
 protected:
  void write(const SmallFirmware& firmware, bool is_guarded = false) const {
    const std::string stubs =
        R"("stubs": {"delay": {"arguments": [{"sleeps": "ms"}]}, "wfi": {"sleeps": true}, "off": {"interrupts": false}, "on": {"interrupts": true}})";
    folder.write_target({.source = "void delay(int), wfi(void), off(void), on(void); int in, bad; "
                                   "void UseEachStub(void) { delay(0); wfi(); off(); on(); }\n" +
                                   planted(firmware.source, is_guarded),
                         .outputs = R"("Out": "bad")",
                         .tasks = firmware.tasks,
                         .ecu_keys = R"("main": "main", )" + stubs + after_comma(firmware.keys)});
    if (!folder.has("tests/A.json")) write_case({always(eq("Out", 0))});
  }
  void write_case(const Strings& evals) const {
    folder.write_case("A", {{wait_time(0.02), set("In", 1), wait_time(0.02)}, evals});
  }
  [[nodiscard]] Output races(Strings arguments = {}) const {
    arguments.insert(arguments.begin(), {"races", "--json", "--budget", "300", "-o", "draft.json"});
    return folder.sils(arguments);
  }
  [[nodiscard]] Verdict replay() const { return folder.run_all({"draft.json"}).at("A-race1"); }
  void find_lost_update() const {
    write({.source = kLostUpdate});
    ASSERT_TRUE(exits(races(), 1));
  }

  TargetFolder folder;
};

class PlantedRace : public Races, public testing::WithParamInterface<SmallFirmware> {};

TEST_P(PlantedRace, IsFoundAndReplaysAndItsTwinIsNotReported) {
  if (GetParam().keys.find("freertos") != std::string::npos)
    folder.copy_from_repository("vecu/tests/firmware/scheduler");
  const auto write_firmware = [&](bool is_guarded) {
    write(GetParam(), is_guarded);
    if (folder.has("tasks.c")) folder.replace("target.json", R"("ecu.c")", R"("ecu.c", "tasks.c")");
  };
  write_firmware(false);
  const Output output = races();
  ASSERT_TRUE(exits(output, 1));
  const json found = output.json()["counterexamples"].at(0);
  ASSERT_EQ(found["preemptions"].size(), 1) << output.out;
  EXPECT_THAT(found["preemptions"][0]["variable"].get<std::string>(),
              testing::StartsWith(GetParam().variable))
      << output.out;
  const Verdict replayed = replay();
  EXPECT_THAT(replayed.outcome, testing::AnyOf("FAIL", "EXCEPTION")) << replayed.reason;
  EXPECT_EQ(replayed.digest, found["verdict"]["trace_digest"].get<std::string>());
  // This is the build of --gdb.
  folder.replace("target.json", R"("main": "main")", R"("main": "main", "flags": ["-O0"])");
  EXPECT_EQ(replay().digest, replayed.digest);

  write_firmware(true);
  EXPECT_TRUE(passed(replay()));
  // The read that ends a polling loop is unprotected in the twin too.
  const Output twin = races();
  EXPECT_TRUE(GetParam().name == "PollingLoop" ? exits(twin, 0) : reports_nothing(twin));
}

INSTANTIATE_TEST_SUITE_P(
    All, PlantedRace,
    testing::Values(
        SmallFirmware{"LostUpdate", kLostUpdate, "count"},
        SmallFirmware{"PollingLoop", R"(int pending, taken, given;
          void Isr(void) { ++pending; ++given; }
          int main(void) { for (;;) {
            while (!pending) {}
            @off();@ taken += pending;
            pending = 0; @on();@
            off(); bad = taken + pending != given; on(); } })",
                      "pending"},
        SmallFirmware{
            "BusyLoopAndEvent", R"(volatile int low, high; unsigned laps;
          void Edge(void) { low = 7; high = 7; }
          int main(void) { for (;; ++laps) {
            @off();@ int first = low;
            if (first != high) bad = 1; @on();@ } })",
            "low",
            R"("clock": 100000, "events": [{"call": "Edge", "when": {"op": "eq", "signal": "In", "expected": 1}}])",
            ""},
        SmallFirmware{"CarryOf64Bits", R"(volatile unsigned long long time = 0xFFFFFFFFULL - 25;
          void Isr(void) { ++time; }
          int main(void) { for (;;) { wfi();
            @off();@ unsigned long long now = time; @on();@
            if (now > 0x100001000ULL) bad = 1; } })",
                      "time", R"("data_model": "ilp32")"},
        SmallFirmware{"StructIsRead", R"(struct Pair { int a, b, c; } shared, copy;
          void Isr(void) { shared.c = ++shared.a; }
          int main(void) { for (;;) { delay(2);
            @off();@ copy = shared; @on();@
            delay(1); if (copy.a != copy.c) bad = 1; } })",
                      "shared"},
        SmallFirmware{"StructIsWritten", R"(struct Pair { int a, b; } shared, next;
          void Isr(void) { if (shared.a != shared.b) bad = 1; }
          int main(void) { for (;;) { next.b = ++next.a; delay(2);
            @off();@ shared = next; @on();@ } })",
                      "shared.a"},
        SmallFirmware{"Memcpy", R"(#include <string.h>
          char text[16], next[16];
          void Isr(void) { if (text[0] != text[15]) bad = 1; }
          int main(void) { for (;;) { memset(next, next[0] + 1, 16); delay(2);
            @off();@ memcpy(text, next, 16); @on();@ } })",
                      "text"},
        SmallFirmware{"Register", R"(#define PORT (*(volatile unsigned*)0x40000000)
          unsigned level;
          void Isr(void) { if ((PORT & 1) != level) bad = 1; level ^= 1; PORT ^= 1; }
          int main(void) { for (;;) { delay(3);
            @off();@ PORT ^= 2; @on();@ } })",
                      "0x40000000", R"("memory": [{"address": "0x40000000", "size": 4096}])"},
        SmallFirmware{"CheckThenCrash", R"(volatile int divisor = 1; int quotient;
          void Isr(void) { divisor = !divisor; }
          int main(void) { for (;;) { delay(1);
            @off();@ if (divisor != 0)
              quotient = 100 / divisor; @on();@ } })",
                      "divisor"},
        SmallFirmware{
            "NestedHandlers", R"(#include <sils/firmware.h>
          volatile int count; int by_low, by_high;
          void High(void) { ++count; ++by_high; }
          void Low(void) {
            @sils_set_priority_limit(1);@
            ++count;
            sils_set_priority_limit(1); bad = count != ++by_low + by_high; sils_set_priority_limit(256); }
          int main(void) { sils_irq_set(3, SILS_IRQ_PRIORITY, 1); for (;;) wfi(); })",
            "count", "",
            R"({"call": "Low", "period": 0.004, "irq": 2}, {"call": "High", "period": 0.004, "offset": 0.001, "irq": 3})"},
        SmallFirmware{"FreeRtosTasks", R"(#include "FreeRTOS.h"
          #include "task.h"
          volatile int count; int by_low, by_high;
          void High(void* unused) { for (;;) { vTaskDelay(5); ++count; ++by_high; } }
          void Low(void* unused) { for (;;) { vTaskDelay(5);
            @portENTER_CRITICAL();@ ++count; @portEXIT_CRITICAL();@
            portENTER_CRITICAL(); bad = count != ++by_low + by_high; portEXIT_CRITICAL(); } }
          int main(void) { xTaskCreate(Low, "low", 0, 1); xTaskCreate(High, "high", 0, 2); vTaskStartScheduler(); })",
                      "count", R"("platform": ["cortex-m", "freertos"], "include": ["."])", ""}),
    testing::PrintToStringParamName());

class SafeCode : public Races, public testing::WithParamInterface<SmallFirmware> {};

TEST_P(SafeCode, GivesNoCounterexample) {
  write(GetParam());
  const Output output = races();
  EXPECT_TRUE(exits(output, 0));
  EXPECT_EQ(output.json()["unprotected"].empty(), GetParam().variable.empty()) << output.out;
  EXPECT_FALSE(folder.has("draft.json"));
}

INSTANTIATE_TEST_SUITE_P(
    All, SafeCode,
    testing::Values(SmallFirmware{"RetryLoop", R"(volatile int high, low;
          void Isr(void) { low = ++high; }
          int main(void) { for (;;) { wfi(); int first, second;
            do { first = high; second = low; } while (first != high);
            if (first != second) bad = 1; } })",
                                  "high"},
                    // Any shift of the handler makes this case fail, wherever the handler arrives.
                    SmallFirmware{"RetryLoopWithExactTime", R"(volatile int high, low; int laps;
          void Isr(void) { low = ++high; }
          int main(void) { for (laps = 2;; ++laps) { delay(1); int first, second;
            do { first = high; second = low; } while (first != high);
            if (second != laps) bad = 1; } })",
                                  "high"},
                    SmallFirmware{"DoubleBuffer", R"(volatile int buffers[2][2], front; int value;
          void Isr(void) { if (buffers[front][0] != buffers[front][1]) bad = 1; }
          int main(void) { for (;;) { delay(1); const int back = !front;
            buffers[back][0] = ++value; buffers[back][1] = value; front = back; } })"},
                    SmallFirmware{"Atomics", R"(unsigned long long count; int by_isr, by_main;
          void Isr(void) { ++count; ++by_isr; }
          int main(void) { for (;;) { delay(1); __atomic_fetch_add(&count, 1, __ATOMIC_SEQ_CST); delay(1);
            off(); bad = count != ++by_main + by_isr; on(); } })",
                                  "", R"("data_model": "ilp32")"},
                    SmallFirmware{"HandlersOfOnePriority", R"(volatile int count; int runs;
          void One(void) { ++count; bad = count != ++runs; }
          void Two(void) { ++count; ++runs; }
          int main(void) { for (;;) wfi(); })",
                                  "", "",
                                  R"({"call": "One", "period": 0.001}, {"call": "Two", "period": 0.002})"}),
    testing::PrintToStringParamName());

TEST_F(Races, SaysWhichHandlerCameBetweenWhichLinesAndThatNothingIsProved) {
  write({.source = kLostUpdate});
  EXPECT_TRUE(exits(folder.sils({"races"}), 1,
                    {"ecu: Isr interrupts main between ecu.c:7 and ecu.c:7, on count",
                     "Isr writes count at ecu.c:4", "run .sils/found/A-race1.json", "This is not a proof"}));
  write_case({compare("ge", "Out", 0)});
  EXPECT_TRUE(exits(folder.sils({"races"}), 0,
                    {"unprotected ecu: Isr interrupts main between ecu.c:7 and ecu.c:7, on count",
                     "no counterexample found", "This is not a proof"}));
}

TEST_F(Races, FindsARaceUnderExactCountsAlsoIfOnlyTheHandlerWakesMain) {
  write({.source = R"(volatile int due;
    void Isr(void) { ++bad; due = 1; }
    int main(void) { for (;;) { wfi(); if (due) { due = 0; delay(0); ++bad; } } })"});
  write_case({eq("Out", 82)});
  const Output output = races();
  ASSERT_TRUE(exits(output, 1));
  EXPECT_EQ(output.json()["counterexamples"].at(0)["preemptions"][0]["timing"], "early");
  EXPECT_TRUE(ended_as(replay(), "FAIL", {"Out = 81"}));
}

TEST_F(Races, FindsAnUpdateThatIsSplitOverTwoCriticalSections) {
  write({.source = kLostUpdate});
  folder.replace("ecu.c", "count += 1;",
                 "off(); const int old = count; on();\n off(); count = old + 1; on();");
  EXPECT_TRUE(exits(races(), 1));
  EXPECT_TRUE(ended_as(replay(), "FAIL"));
}

TEST_F(Races, TriesTheMomentBeforeALimitEarly) {
  write({.source = R"(volatile int level;
    void Isr(void) { if (level > 601) bad = 1; if (level < 601) ++level; }
    int main(void) { for (;;) { delay(1);
      if (level < 601)
        ++level; } })"});
  folder.write_case("A", {{wait_time(1)}, {always(eq("Out", 0))}});
  EXPECT_TRUE(exits(folder.sils({"races", "--budget", "64"}), 1, {"FAIL A-race1"}));
}

TEST_F(Races, FindsARaceOnAPathThatOnlyAnotherPreemptionOpens) {
  write({.source = R"(volatile int count;
    void Isr(void) { ++count; }
    int main(void) { for (;;) { delay(1);
      const int first = count;
      const int second = count;
      if (first != second && second != count) bad = 1; } })"});
  const Output output = races();
  ASSERT_TRUE(exits(output, 1));
  EXPECT_EQ(output.json()["counterexamples"].at(0)["preemptions"].size(), 2);
  EXPECT_TRUE(ended_as(replay(), "FAIL"));
}

TEST_F(Races, ShrinksToThePreemptionsThatAreNeeded) {
  write({.source = kLostUpdate});
  folder.replace("ecu.c", "count != ++by_main + by_isr", "count + 2 < ++by_main + by_isr");
  const Output output = races();
  ASSERT_TRUE(exits(output, 1));
  EXPECT_EQ(output.json()["counterexamples"].at(0)["preemptions"].size(), 3);
  EXPECT_TRUE(ended_as(replay(), "FAIL"));
}

TEST_F(Races, GivesOneResultAtAnyJobCountAndKeepsToItsBudget) {
  write({.source = kLostUpdate});
  const auto result_of = [&](const Strings& arguments) {
    json report = races(arguments).json();
    report.erase("timing");
    for (json& found : report["counterexamples"]) found["verdict"].erase("timing");
    return report.dump() + folder.read("draft.json");
  };
  const std::string alone = result_of({"--seed", "7", "--jobs", "1"});
  EXPECT_EQ(result_of({"--seed", "7", "--jobs", "5"}), alone);
  EXPECT_NE(result_of({"--seed", "8"}), alone);
  const json report = folder.sils({"races", "--json", "--budget", "1"}).json();
  EXPECT_EQ(report["runs"], 1);
  EXPECT_GT(report["untried_places"], 0);
}

TEST_F(Races, ReplaysWhenLinesMoveAndNeverPassesWithoutItsPlace) {
  find_lost_update();
  const std::string source = folder.read("ecu.c");
  const auto replay_after = [&](const std::string& old_text, const std::string& new_text) {
    folder.write("ecu.c", source);
    folder.replace("ecu.c", old_text, new_text);
    return replay();
  };
  EXPECT_TRUE(ended_as(replay_after("  count += 1; /* both sides count */", "\n\n++in;\ncount+=1;"), "FAIL"));
  EXPECT_TRUE(
      ended_as(replay_after("count += 1;", "count += 2 - 1;"), "ENV_ERROR",
               {"draft.json:", "preemptions[0].statement", "is gone", "count += 1;", "function Add"}));
  EXPECT_TRUE(
      ended_as(replay_after("volatile", "#define Add Plus\nvolatile"), "ENV_ERROR", {"no such function"}));
  EXPECT_TRUE(
      ended_as(replay_after("volatile", "#define count total\nvolatile"), "ENV_ERROR", {"no such variable"}));
  EXPECT_TRUE(ended_as(replay_after("    Add();", "    off(); ++count; on();"), "ENV_ERROR",
                       {"did not reach that place", "count += 1;"}));
  folder.write("ecu.c", source);
  folder.replace("draft.json", R"("by": "Isr")", R"("by": "Other")");
  EXPECT_TRUE(ended_as(replay(), "ENV_ERROR", {"Other"}));
}

TEST_F(Races, ReplaysInTheConsoleInItsDraftsAndUnderTheDebugger) {
  find_lost_update();
  folder.write("commands", "run 0.04\nprint Out\nsave saved.json\n");
  EXPECT_TRUE(mentions(folder.shell("'" + sils_program() + "' step draft.json < commands").out, {"Out = 1"}));
  EXPECT_EQ(json::parse(folder.read("saved.json"))["preemptions"],
            json::parse(folder.read("draft.json"))["preemptions"]);
  folder.write("commands", "print bad\ncontinue\n");
  EXPECT_TRUE(
      mentions(folder.shell("'" + sils_program() + "' run draft.json --gdb --at 0.04 < commands 2>&1").out,
               {"$1 = 1", "exited normally"}));
}

TEST_F(Races, ReplaysInTheObservedBuildOfWhy) {
  find_lost_update();
  const json found = folder.sils({"why", "draft.json", "--json", "--quick"}).json();
  EXPECT_EQ(found.at("same_trace"), true);
  EXPECT_TRUE(mentions(found.at("writes").dump(), {"count += 1", "++by_isr"}));
}

TEST_F(Races, ShowsTheReviewerNoCodeAndCountsInTheApproval) {
  find_lost_update();
  folder.write("tests/draft.json", folder.read("draft.json"));
  const Output before = folder.sils({"review", "A-race1", "--json"});
  EXPECT_TRUE(mentions(before.out, {"pre-empts the code of ecu"}));
  EXPECT_THAT(before.out,
              testing::Not(testing::AnyOf(testing::HasSubstr("count += 1"), testing::HasSubstr("Isr"))));
  folder.replace("tests/draft.json", R"("occurrence": 1)", R"("occurrence": 2)");
  EXPECT_NE(folder.sils({"review", "A-race1", "--json"}).out, before.out);
}

TEST_F(Races, RefusesBadPreemptionsWithTheirPlace) {
  find_lost_update();
  const json draft = json::parse(folder.read("draft.json"));
  for (const auto& [change, cause] : std::map<std::string, std::string>{
           {R"({"component": "car"})", R"(preemptions[0].component: no component "car")"},
           {R"({"timing": "soon"})", "preemptions[0].timing"},
           {R"({"timing": "slow", "shift": 0})", "at least one step"},
           {R"({"timing": "early", "shift": null, "by": "Add"})", R"(and "Add" is none)"},
           {R"({"bytes_done": 4})", R"(this needs "position": "within")"},
           {R"({"in": "Isr"})", "cannot interrupt itself"},
           {R"({"occurrence": 0})", "preemptions[0].occurrence"},
           {R"({"line": 7})", R"(unknown key "line")"}}) {
    json changed = draft;
    changed["preemptions"][0].merge_patch(json::parse(change));
    folder.write("draft.json", changed.dump());
    EXPECT_TRUE(ended_as(replay(), "ENV_ERROR", {cause}));
  }
}

TEST_F(Races, SaysWhatItCouldNotAnalyse) {
  write({.source = kLostUpdate}, true);
  folder.write_case("B", {{wait_time(0.01)}, {eq("Out", 5)}});
  EXPECT_TRUE(exits(folder.sils({"races"}), 1, {"left out B does not pass even without a pre-emption"}));
  EXPECT_TRUE(exits(folder.sils({"races", "A", "-o", "tests/B.json"}), 2, {"use --force"}));
  folder.write_target();
  EXPECT_TRUE(exits(folder.sils({"races"}), 2, {"could not analyse"}));
}

}  // namespace
}  // namespace sils::test
