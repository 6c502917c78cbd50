// `sils why` follows a value across ticks, handlers and ECUs, and says what it cannot follow.
#include "tools/tests/why_fixture.hpp"

namespace sils::test {
namespace {

using nlohmann::json;

TEST_F(Why, FollowsAValueFromAHandlerToMainAndThroughStubs) {
  write_target(
      {.source = R"(int read_adc(void);
void write_pwm(int duty), idle(void);
static volatile int sample, ticks, is_new;
void timer_isr(void) {
  ticks++; // no
  sample = read_adc() * 2; // yes
  is_new = 1; // yes
}
int main(void) {
  for (;;) {
    idle();
    if (is_new) { // yes
      is_new = 0;
      write_pwm(sample + 1); // yes
    }
  }
}
)",
       .inputs = "",
       .outputs = "",
       .tasks = R"({"call": "timer_isr", "period": 0.004})",
       .ecu_keys =
           R"("main": "main", "stubs": {"read_adc": {"returns": "In"}, "write_pwm": {"arguments": ["Out"]}, "idle": {"sleeps": true}})"});
  write_failing_case();
  const json found = why();
  expect_marked_lines(found);
  EXPECT_EQ(entry(found.at("writes"), "sample").at("time"), 0.008);
  EXPECT_TRUE(mentions(summaries(found.at("sources")), {"In = 3, set by the case"}));
}

TEST_F(Why, NamesTheConditionBeforeAStubAndAFunctionThatNeverRan) {
  write_target({.source = R"(void write_lamp(int on);
int in, out;
void on_button(void) { out = 1; } // yes
void Step(void) {
  if (in > 5) // yes
    write_lamp(1); // yes
  out = out * 2;
}
int main(void) { Step(); }
)",
                .signals = R"("In": {"type": "i32"}, "Out": {"type": "i32"}, "Lamp": {"type": "i32"})",
                .ecu_keys = R"("stubs": {"write_lamp": {"arguments": ["Lamp"]}},
                    "events": [{"call": "on_button", "when": {"op": "eq", "signal": "In", "expected": 9}}])"});
  write_failing_case();
  EXPECT_EQ(summaries(why().at("skipped")),
            "did not run, so it did not change out: on_button() was never called\n");
  const json lamp = why({"--signal", "Lamp", "--at", "0.007"}).at("skipped").at(0);
  EXPECT_EQ(lamp.at("line"), 6);
  EXPECT_EQ(lamp.at("condition").at("summary"), "decided with in = 3");
  EXPECT_EQ(lamp.at("time"), 0.007);
}

TEST_F(Why, StartsWithTheLastWriteAlsoIfAConditionReadLaterOnes) {
  write_target(
      {.source = "int in, out, count;\nvoid Step(void) {\n  ++count;\n  if (count == 7) out = in * 2;\n}\n"});
  write_failing_case();
  const json found = why();
  EXPECT_EQ(found.at("writes").at(0).at("variable"), "out");
  EXPECT_EQ(found.at("writes").at(0).at("time"), 0.006);
  EXPECT_EQ(found.at("skipped").at(0).at("condition").at("summary"), "decided with count = 11");
  EXPECT_EQ(found.at("first").at(0), found.at("writes").at(0).at("id"));
}

TEST_F(Why, FollowsOneSignalOfAFrameIntoTheEcuThatSentIt) {
  write("bus.dbc", R"(BU_: A B
BO_ 256 DATA: 2 A
 SG_ Level : 0|8@1+ (1,0) [0|255] "" B
 SG_ Count : 8|8@1+ (1,0) [0|255] "" B
)");
  write("sender.c", R"(void send(unsigned id, const unsigned char* data, unsigned char length);
int in;
static unsigned char count;
void Step(void) {
  unsigned char data[2];
  data[0] = (unsigned char)(in * 5); // yes
  data[1] = count++; // no
  send(256, data, 2); // yes
}
)");
  write("ecu.c", R"(int out, other;
void Receive(unsigned id, const unsigned char* data, unsigned char length) {
  other = data[1]; // no
  if (id == 256 && length == 2) out = data[0] + 1; // yes
}
)");
  write("signals.c", "int level, shown;\nvoid Step(void) { shown = level; } // yes\n");
  write("target.json", R"json({"format": 2, "name": "two", "step": 0.001, "wall_limit": 120, "cases": "tests",
    "signals": {"In": {"type": "i32"}, "Out": {"type": "i32"}, "Shown": {"type": "i32"}},
    "buses": [{"name": "can", "dbc": "bus.dbc"}],
    "components": [
      {"name": "sender", "kind": "vecu", "sources": ["sender.c"], "inputs": {"In": "in"}, "tasks": [{"call": "Step", "period": 0.002}],
       "can": {"bus": "can", "node": "A", "transmit": {"function": "send", "arguments": ["id", "data", "length"]}}},
      {"name": "ecu", "kind": "vecu", "sources": ["ecu.c"], "outputs": {"Out": "out"},
       "can": {"bus": "can", "receive": "Receive(id, data, length)"}},
      {"name": "display", "kind": "vecu", "sources": ["signals.c"], "tasks": [{"call": "Step", "period": 0.001}],
       "inputs": {"can.DATA.Level": "level"}, "outputs": {"Shown": "shown"}}]})json");
  write_failing_case();
  const json found = why();
  expect_marked_lines(found);
  expect_marked_lines(found, "sender.c");
  EXPECT_EQ(entry(found.at("writes"), "data[0]").at("component"), "sender");
  EXPECT_EQ(entry(found.at("writes"), "data[0]").at("time"), 0.008);
  EXPECT_TRUE(mentions(summaries(found.at("sources")), {"can.DATA.Level = 15, sent by sender", "In = 3"}));
  const json shown = why({"--signal", "Shown"});
  expect_marked_lines(shown, "signals.c");
  expect_marked_lines(shown, "sender.c");
  write_case("case", {{wait_time(0.003), R"({"type": "DROP", "message": "can.DATA"})", set("In", 3),
                       wait_time(0.005)},
                      {eq("Out", 16)}});
  EXPECT_TRUE(
      mentions(summaries(why().at("sources")), {"the case injected a fault into this message at 0.003 s"}));
}

TEST_F(Why, EndsAtParametersWritesOfTheCaseForcesAndPowerUps) {
  write_target(
      {.source = R"(int in, out, gain = 1, offset, sum;
void Step(void) {
  if (in == 1) sum += 100; // no
  out = sum + in * gain + offset;
}
)",
       .signals =
           R"("In": {"type": "i32"}, "Out": {"type": "i32"}, "Power": {"type": "bool", "initial": true})",
       .ecu_keys = R"("power": "Power")"});
  write_case("case", {{set("In", 1), wait_time(0.002), set("Power", 0), set("In", 2), wait_time(0.002),
                       set("Power", 1), wait_time(0.002), set("ecu.offset", 7), wait_time(0.002),
                       force("Out", 5), wait_time(0.002)},
                      {eq("Out", 15, R"("at": 0.007)")},
                      R"("parameters": {"ecu.gain": 4})"});
  const auto sources = [&](const char* name, const char* time) {
    return why({"--signal", name, "--at", time}).at("sources");
  };
  const json found = why({"--signal", "out", "--at", "0.007"});
  EXPECT_TRUE(entry(found.at("writes"), "sum").is_null());
  EXPECT_EQ(entry(found.at("sources"), "gain").at("kind"), "parameter");
  EXPECT_EQ(entry(found.at("sources"), "offset").at("time"), 0.006);
  EXPECT_TRUE(mentions(summaries(sources("Out", "0.003")), {"ecu lost its power"}));
  EXPECT_EQ(summaries(sources("Out", "0.009")), "Out = 5, forced by the case\n");
}

TEST_F(Why, ExplainsTheOperandOfACrash) {
  for (const std::string crash : {"out = 10 / divisor;", "*place = out;", "out = *place;"}) {
    write_target({.source = fmt::format(R"(int in, out, cell, divisor, *place;
void Step(void) {{
  divisor = in - 3; // {}
  place = in == 3 ? 0 : &cell; // {}
  {} // yes
}}
)",
                                        crash.ends_with("divisor;") ? "yes" : "no",
                                        crash.ends_with("divisor;") ? "no" : "yes", crash)});
    write_failing_case();
    const json found = why();
    EXPECT_EQ(found.at("outcome"), "EXCEPTION");
    EXPECT_EQ(found.at("time"), 0.005);
    expect_marked_lines(found);
    EXPECT_EQ(entry(found.at("sources"), "In").at("value"), 3);
  }
}

TEST_F(Why, ExplainsAnOutputThatDoesNotFitItsSignal) {
  write_target({.source = "int in, out;\nvoid Step(void) { out = in * 50; } // yes\n",
                .signals = R"("In": {"type": "i32"}, "Out": {"type": "i8"})"});
  write_failing_case();
  const json found = why();
  EXPECT_EQ(found.at("outcome"), "COMPONENT_ERROR");
  EXPECT_EQ(found.at("writes").at(0).at("value"), 150);
}

TEST_F(Why, SaysWhenTheObservedRunHasAnotherTrace) {
  write_target(
      {.source =
           "int in, out;\nvoid Step(void) { int seven = 7; out = in * __builtin_constant_p(seven); }\n"});
  write_failing_case();
  EXPECT_EQ(why().at("same_trace"), false);
  EXPECT_TRUE(exits(sils({"why", "case"}), 0,
                    {"does not give the trace of the plain run", "Out differs at 0.005 s"}));
}

TEST_F(Why, FollowsAComparisonOfBlocksAndThePlantBehindASignal) {
  write("plant.c", "int drive, level;\nvoid Step(void) { level += drive; }\n");
  write_target({.source = R"(#include <string.h>
int in, drive, noise;
static const unsigned char key[2] = {7, 4}; // yes
void Step(void) {
  unsigned char seen[2];
  noise = in; // no
  seen[0] = 7;
  seen[1] = (unsigned char)in; // yes
  drive = memcmp(seen, key, 2) == 0; // yes
}
)",
                .signals = R"("In": {"type": "i32"}, "Drive": {"type": "i32"}, "Out": {"type": "i32"})",
                .outputs = R"("Drive": "drive")",
                .components =
                    R"({"name": "tank", "kind": "model", "sources": ["plant.c"], "inputs": {"Drive": "drive"},
                    "outputs": {"Out": "level"}, "tasks": [{"call": "Step", "period": 0.001}]})"});
  write_failing_case();
  const json found = why();
  expect_marked_lines(found);
  EXPECT_EQ(found.at("writes").at(0).at("time"), 0.009);
  EXPECT_TRUE(mentions(summaries(found.at("sources")), {"Out = 0, from the plant tank"}));
}

TEST_F(Why, SaysWhereTheLogOfALongRunBegins) {
  write_target({.source = R"(int in, out, first;
void Step(void) {
  if (first == 0) first = 4;
  for (volatile int lap = 0; lap < 300000; lap++) {}
  out = first;
}
)"});
  write_failing_case();
  const json found = why();
  EXPECT_TRUE(mentions(found.at("warnings").dump(), {"The log has nothing before 0.00"}));
  EXPECT_TRUE(mentions(summaries(found.at("sources")), {"first = 4, it had this value when the log began"}));
}

TEST_F(Why, RefusesQuestionsWithoutAnAnswer) {
  write_target();
  write_case("case", {{set("In", 3), wait_time(0.005)}, {eq("Out", 3)}});
  EXPECT_TRUE(exits(sils({"why", "case"}), 2, {"case has no failing check", "PASS"}));
  EXPECT_TRUE(exits(sils({"why", "case", "--signal", "Outt"}), 2, {"Outt", "Out"}));
  EXPECT_TRUE(exits(sils({"why", "case", "--signal", "Out", "--at", "1"}), 2, {"the run ends at 0.005 s"}));
  EXPECT_TRUE(exits(sils({"why", "case", "--signal", "Out", "--at", "0.0015"}), 2, {"0.0015"}));
  EXPECT_TRUE(exits(sils({"why", "missing"}), 2, {"missing"}));
}

TEST_F(Why, AnswersInTheConsoleWithTheWritesOfTheSession) {
  write_target();
  write("commands", "why Out\nrun 0.003\nset In 8\nrun 0.002\nwhy Out\nwhy\nprint Out\n");
  const Output output = shell(fmt::format("'{}' step < commands", sils_program()));
  EXPECT_TRUE(exits(
      output, 0, {"there is no sample yet", "Out = 8 at 0.004 s", "ecu.c:2", "In = 8", "this needs a case"}));
}

TEST_F(Why, ShowsABugOfTheCruiseControlOnAShortFirstScreen) {
  copy_shipped_target("cruise");
  replace("ecu/state_machine.c", "speed <= cruise_cal.max_target", "speed > cruise_cal.max_target");
  const Output first = sils({"why", "IT-001"});
  EXPECT_TRUE(
      exits(first, 0, {"ecu/cruise.c:", "ecu/state_machine.c:17", "speed > cruise_cal.max_target", "--all"}));
  EXPECT_LE(std::ranges::count(first.out, '\n'), 24) << first.out;
  EXPECT_TRUE(exits(sils({"why", "IT-001", "--all"}), 0,
                    {"ac_on_sw = 1, set by the case", "cruise_cal.max_target = 14000"}));
}

TEST_F(Why, PutsTheSuspectFirstThatAlsoSuitsTheOtherCases) {
  const std::string source = R"(int in, out;
void Step(void) {
  int is_high = in > 3;
  out = 0;
  if (is_high)
    out = 1;
}
)";
  write_target({.source = source});
  write_case("case", {{set("In", 3), wait_time(0.005)}, {eq("Out", 1)}});
  write_case("high", {{set("In", 9), wait_time(0.005)}, {eq("Out", 1)}});
  write_case("low", {{set("In", 2), wait_time(0.005)}, {eq("Out", 0)}});
  const json suspects = sils({"why", "case", "--json"}).json().at("suspects");
  ASSERT_GE(suspects.size(), 2U);
  EXPECT_EQ(suspects.at(0).at("line"), 3);
  EXPECT_TRUE(mentions(suspects.at(0).at("summary"), {"with `in >= 3` for `in > 3`"}));
  EXPECT_EQ(read("ecu.c"), source);
  EXPECT_TRUE(why().at("suspects").empty());
}

TEST_F(Why, FollowsAMissingUdsResponseAndAWrongByte) {
  copy_shipped_target("wiper");
  replace("ecu/isotp.c", "length == 0 || length >= frame->length", "length <= 2 || length >= frame->length");
  write_case("case",
             {{wait_time(0.02), R"({"type": "UDS", "data": "3E 00", "timeout": 0.05, "label": "present"})"},
              {R"({"op": "answer", "to": "present", "expected": "7E 00"})"},
              R"("req_id": "WIP-015")"});
  const json found = why();
  EXPECT_TRUE(mentions(found.at("skipped").dump(), {"body 0x7E8"}));
  EXPECT_TRUE(mentions(found.dump(), {"length <= 2", "sent or changed by the case"}));
  write_case("case", {{wait_time(0.02), R"({"type": "UDS", "data": "22 F1 90", "label": "vin"})"},
                      {R"({"op": "answer", "to": "vin", "expected": "62 F1 90 ?? ?? ?? ?? ?? 7F ..."})"},
                      R"("req_id": "WIP-015")"});
  const std::string writes = summaries(why().at("writes"));
  EXPECT_TRUE(mentions(writes, {"outgoing.message.data[8] ="}));
  EXPECT_FALSE(mentions(writes, {"outgoing.message.data[9] ="}));
}

TEST_F(Why, FollowsTheWiperThroughItsKernelAndItsRegisters) {
  copy_shipped_target("wiper");
  write_case("case",
             {{set("WiperSwitch", 5), wait_time(0.06)}, {eq("MotorDrive", 0)}, R"("req_id": "WIP-001")"});
  const json found = why();
  EXPECT_EQ(found.at("same_trace"), true);
  EXPECT_EQ(found.at("writes").at(0).at("file"), "ecu/port.c");
  EXPECT_EQ(entry(found.at("writes"), "posted.continuous").at("text"), "DRIVE_HIGH (2)");
  EXPECT_EQ(entry(found.at("writes"), "lever_contacts.confirmed").at("time"), 0.021);
  EXPECT_EQ(entry(found.at("sources"), "WiperSwitch").at("value"), 5);
  EXPECT_FALSE(mentions(found.dump(), {"Port_SetPump"}));
  const json frame = why({"--signal", "body.WIPER_STATUS"});
  EXPECT_TRUE(mentions(frame.at("writes").dump(), {"CAN->command = CAN_TRANSMIT"}));
}

}  // namespace
}  // namespace sils::test
