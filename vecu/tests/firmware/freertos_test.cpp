// The pack "freertos", under the small scheduler in the folder scheduler/.
#include "vecu/tests/firmware/firmware.hpp"

namespace sils::test {
namespace {

using testing::ElementsAre;

class FreeRtos : public OnPlatform {
 protected:
  /// The kernel comes with a port for the chip, which the pack must leave out.
  void write_firmware(const std::string& source, const std::string& tasks = "", const std::string& keys = "",
                      const std::string& packs = R"("freertos")") const {
    if (!folder.has("tasks.c")) folder.copy_from_repository("vecu/tests/firmware/scheduler");
    folder.write("portable/GCC/port.c", "#error This is the port for the chip.\n");
    folder.write("portable/GCC/portmacro.h", "#error This is the port for the chip.\n");
    write_target(firmware(
        "#include \"FreeRTOS.h\"\n#include \"task.h\"\n" + source,
        fmt::format(R"("platform": [{}], "include": [".", "portable/GCC"]{})", packs, after_comma(keys)),
        tasks));
    folder.replace("target.json", R"("ecu.c")", R"("ecu.c", "tasks.c", "portable/GCC/*.c")");
  }

  [[nodiscard]] Verdict run_for(double seconds, const Strings& evals) const {
    return folder.run({{wait_time(seconds)}, evals});
  }
};

std::string is(const std::string& variable, const std::string& value, double at) {
  return fmt::format(R"({{"op": "eq", "signal": "ecu.os.{}", "expected": "{}", "at": {}}})", variable, value,
                     at);
}

constexpr const char* kBothPacks = R"("cortex-m", "freertos")";

TEST_P(FreeRtos, PreemptsBusyTasksThatShareTheTimeAndShowsAllOfThem) {
  for (const char* packs : {R"("freertos")", kBothPacks}) {
    write_firmware(R"(void busy(void* digit) { for (;;) more = (int)(long)digit; }
        void cyclic(void* unused) { for (;;) { vTaskDelay(3); ++out; } }
        int main(void) {
          xTaskCreate(busy, "one", (void*)1, 1); xTaskCreate(busy, "two", (void*)2, 1);
          xTaskCreate(cyclic, "a long name", 0, 2); vTaskStartScheduler(); for (;;); })",
                   "", "", packs);
    EXPECT_TRUE(passed(run_for(
        0.008,
        {is("task.a_long_name.state", "WAITING", 0.002), is("task.a_long_name.state", "RUNNING", 0.003),
         is("task.IDLE.state", "READY", 0.004), is("running", "one", 0.002), is("running", "two", 0.001),
         is("task.one.state", "READY", 0.001), eq("ecu.os.task.a_long_name.runs", 3)})));
    EXPECT_THAT(first_of(folder.samples("Out"), 8), ElementsAre(0, 0, 0, 1, 1, 1, 2, 2));
    EXPECT_THAT(first_of(folder.samples("More"), 3), ElementsAre(1, 2, 1));
  }
}

TEST_P(FreeRtos, SwitchesAfterTheHandlerAndNotInsideACriticalSection) {
  write_firmware(R"(TaskHandle_t urgent;
      void note(int digit) { out = 10 * out + digit; }
      void Isr(void) { if (out < 10) { portYIELD_FROM_ISR(xTaskResumeFromISR(urgent)); note(2); } }
      void woken(void* unused) { for (;;) { vTaskSuspendSelf(); note(3); } }
      void slow(void* unused) {
        portENTER_CRITICAL(); portENTER_CRITICAL(); portEXIT_CRITICAL();
        while (!in); note(1); portEXIT_CRITICAL(); note(4); for (;;) vTaskDelay(100); }
      int main(void) { urgent = xTaskCreate(woken, "woken", 0, 2); xTaskCreate(slow, "slow", 0, 1); vTaskStartScheduler(); })",
                 every_tick("Isr"), "", kBothPacks);
  EXPECT_THAT(first_samples(folder, 5, 3), ElementsAre(0, 0, 0, 1234, 1234));
}

TEST_P(FreeRtos, ReusesTheThreadsOfDeletedTasksAndStartsAnewAfterAPowerCycle) {
  write_firmware(R"(void child(void* unused) { ++out; vTaskSuspendSelf(); }
      void parent(void* unused) {
        for (int round = 0; round < 300; ++round) vTaskDelete(xTaskCreate(child, "child", 0, 2));
        more = xPortGetFreeHeapSize() > 3000 && !pvPortMalloc(4000);
        for (;;) vTaskDelay(1); }
      int main(void) { xTaskCreate(parent, "parent", 0, 1); vTaskStartScheduler(); })",
                 "", R"("power": "In")");
  EXPECT_TRUE(passed(folder.run(
      {{set("In", 1), wait_time(0.02), set("In", 0), wait_time(0.002), set("In", 1), wait_time(0.02)},
       {eq("Out", 300), eq("More", 1), eq("ecu.os.task.child.runs", 300),
        is("task.child.state", "ABSENT", 0.04)}})));
}

INSTANTIATE_TEST_SUITE_P(Hosted, FreeRtos, testing::Values(kGcc32, kClang));

class FreeRtosFaults : public FreeRtos {};

TEST_P(FreeRtosFaults, RunsTheIdleHookAndATickOfAnotherRate) {
  write_firmware(R"(void vApplicationIdleHook(void) { more = out; }
      void cyclic(void* unused) { for (;;) { vTaskDelay(1); ++out; } }
      int main(void) { xTaskCreate(cyclic, "cyclic", 0, 1); vTaskStartScheduler(); })",
                 "", R"("flags": ["-DconfigUSE_IDLE_HOOK=1", "-DconfigTICK_RATE_HZ=250"])");
  EXPECT_TRUE(passed(run_for(0.01, {is("running", "IDLE", 0.003), is("running", "cyclic", 0.004)})));
  EXPECT_THAT(first_of(folder.samples("More"), 9), ElementsAre(0, 0, 0, 0, 1, 1, 1, 1, 2));
  folder.replace("target.json", "=250", "=2000");
  EXPECT_TRUE(mentions(run_for(0.01, {eq("Out", 9)}).json_text, {"is longer than the tick of FreeRTOS"}));
}

TEST_P(FreeRtosFaults, ASchedulerThatCannotStartProvesNothing) {
  write_firmware(R"(void task(void* unused) { for (;;) out = 1; }
      int main(void) { while (xTaskCreate(task, "task", 0, 1)); vTaskStartScheduler(); for (;;) ++more; })");
  EXPECT_TRUE(ended_as(run_for(0.01, {always(eq("Out", 0))}), "INCOMPLETE", {"never got past its start-up"}));
}

TEST_P(FreeRtosFaults, SaysWhereEachTaskWaitsAndWarnsOfAFailedAssertion) {
  write_firmware(R"(void patient(void* unused) { for (;;) vTaskDelay(1000); }
      void checker(void* unused) { for (;;) { vTaskDelay(1); if (in) { portDISABLE_INTERRUPTS(); for (;;); } } }
      int main(void) { xTaskCreate(patient, "patient", 0, 1); xTaskCreate(checker, "checker", 0, 2); vTaskStartScheduler(); })",
                 "", "", kBothPacks);
  const Verdict failed = run_for(0.01, {eq("Out", 1)});
  EXPECT_TRUE(
      ended_as(failed, "FAIL",
               {"the task IDLE was waiting for an interrupt",
                "the task patient was waiting, and last ran at 0 s, in patient (ecu.c:4) > vTaskDelay"}));
  EXPECT_FALSE(mentions(run_for(0.01, {eq("Out", 0)}).json_text, {"hang"}));
  const Verdict hung = folder.run({{wait_time(0.008), set("In", 1), wait_time(0.002)}, {eq("Out", 0)}});
  EXPECT_TRUE(mentions(hung.json_text, {"seems to hang", "the task checker", "ecu.c:5"}));
}

TEST_P(FreeRtosFaults, WarnsOfFirmwareThatIsDeadWhileItsOutputsHold) {
  write_firmware(R"(void low(void* unused) { for (;;) vTaskDelay(1); }
      void high(void* unused) { for (;;) {
        vTaskDelay(1);
        if (in == 1) portENTER_CRITICAL();
        while (in == 2);
        if (in == 3) *(volatile unsigned*)0xE000E010 = 0;
        if (in == 4) *(volatile unsigned*)0xE000ED0C = 0x05FA0004; } }
      int main(void) { xTaskCreate(low, "low", 0, 1); xTaskCreate(high, "high", 0, 2); vTaskStartScheduler(); })",
                 "", R"("power": "More")", kBothPacks);
  folder.replace("target.json", R"(, "More": "more")", "");
  const auto printed = [&](int fault, int power_at_end = 1) {
    const Verdict verdict = folder.run({{set("More", 1), wait_time(0.01), set("In", fault), wait_time(0.2),
                                         set("More", power_at_end), wait_time(0.002)},
                                        {eq("Out", 0, R"("at": 0.2)")}});
    EXPECT_TRUE(passed(verdict));
    return verdict.json_text;
  };
  EXPECT_FALSE(mentions(printed(0), {"ecu: "}));
  EXPECT_TRUE(mentions(printed(1), {"seems to hang", "held an interrupt back"}));
  EXPECT_TRUE(mentions(printed(1, 0), {"seemed to hang before the power went off"}));
  EXPECT_TRUE(mentions(printed(2), {"seems to hang", "the task low was ready"}));
  EXPECT_TRUE(mentions(printed(3), {"the tick count of FreeRTOS has stood still"}));
  EXPECT_TRUE(mentions(printed(4), {"reset more than twice"}));
}

TEST_P(FreeRtos, RunsConstructorsAtEachPowerUpSoThatTheyCanCreateTasks) {
  write_firmware("int main(void) { vTaskStartScheduler(); }", "",
                 R"("power": "In", "parameters": {"worker.step": 5})");
  folder.write("worker.cpp", R"(extern "C" {
      #include "FreeRTOS.h"
      #include "task.h"
      extern int out; }
      static void run(void* step) { for (;;) { out += *(int*)step; vTaskDelay(1000); } }
      struct Worker { int step; Worker() : step(1) { xTaskCreate(run, "worker", &step, 1); } ~Worker() { __builtin_trap(); } } worker;)");
  folder.replace("target.json", R"("tasks.c")", R"("tasks.c", "worker.cpp")");
  const Strings cycle = {set("In", 1),     wait_time(0.003), set("In", 0),
                         wait_time(0.003), set("In", 1),     wait_time(0.003)};
  EXPECT_TRUE(passed(folder.run({cycle, {eq("Out", 5, R"("at": 0.002)"), eq("Out", 5)}})));
}

TEST_P(FreeRtosFaults, EndsTheRunOnWhatWouldBreakTheChip) {
  write_firmware(R"(enum { UART_IRQn = 5 }; TaskHandle_t handle;
      void UART_IRQHandler(void) { xTaskResumeFromISR(handle); }
      void task(void* unused) { while (in != 1) { vTaskDelay(1); if (in == 2) *(volatile unsigned*)0xE000E200 = 32; } }
      int main(void) { *(volatile unsigned*)0xE000E100 = 32; handle = xTaskCreate(task, "task", 0, 1); vTaskStartScheduler(); })",
                 "", "", kBothPacks);
  EXPECT_TRUE(ended_as(folder.run({{set("In", 1), wait_time(0.005)}, {eq("Out", 0)}}), "COMPONENT_ERROR",
                       {R"(the function of the task "task" has returned)"}));
  EXPECT_TRUE(ended_as(folder.run({{set("In", 2), wait_time(0.005)}, {eq("Out", 0)}}), "COMPONENT_ERROR",
                       {"above configMAX_SYSCALL_INTERRUPT_PRIORITY"}));
}

TEST_P(FreeRtosFaults, RefusesKeysThatDoNotFit) {
  write_firmware("", "", R"("oil": "app.oil")");
  EXPECT_TRUE(is_refused(folder, {"oil", R"(needs "platform": ["osek"])"}));
  write_firmware("", "", "", R"("freertos", "osek")");
  EXPECT_TRUE(is_refused(folder, {"only one operating system"}));
}

INSTANTIATE_TEST_SUITE_P(Hosted, FreeRtosFaults, testing::Values(kGcc));

TEST(OwnScheduler, PassesTimeWhileThreadsRestartEachOtherWithoutALoop) {
  const TargetFolder folder;
  folder.write_target(firmware(R"(#include <sils/firmware.h>
      int ping;
      void run(void* unused) { out = in; sils_end_start_up(); sils_thread_restart(ping); sils_thread_switch(ping); }
      int main(void) { sils_thread_switch(ping = sils_thread_create("ping", run, 0)); for (;;); })",
                               R"("task_names": ["ping"])"));
  EXPECT_TRUE(passed(folder.run(
      {{wait_time(0.002), set("In", 7), wait_time(0.002)}, {eq("Out", 7), is("running", "ping", 0.003)}})));
  EXPECT_TRUE(ended_as(folder.run({{set("ecu.os.task.ping.runs", 0), wait_time(0.002)}, {eq("Out", 0)}}),
                       "ENV_ERROR", {"it only shows the state of the tasks"}));
}

}  // namespace
}  // namespace sils::test
