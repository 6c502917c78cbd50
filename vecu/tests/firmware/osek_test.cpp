// The pack "osek": tasks, resources, events, interrupts, hooks and errors.
#include "vecu/tests/firmware/osek_firmware.hpp"

namespace sils::test {
namespace {

using testing::HasSubstr;
using testing::Not;

constexpr const char* kSchedulingObjects = R"(OS os { STATUS = EXTENDED; };
APPMODE Order {}; APPMODE Ceilings {}; APPMODE Events {}; APPMODE Interrupts {}; APPMODE Mistakes {};
RESOURCE Shared { RESOURCEPROPERTY = STANDARD; };
RESOURCE Alias { RESOURCEPROPERTY = LINKED { LINKEDRESOURCE = Shared; }; };
RESOURCE Group { RESOURCEPROPERTY = INTERNAL; };
RESOURCE Device { RESOURCEPROPERTY = STANDARD; };
EVENT Go { MASK = AUTO; }; EVENT Other { MASK = 1; };
TASK First { PRIORITY = 1; AUTOSTART = TRUE; RESOURCE = Shared; RESOURCE = Device; };
TASK A { PRIORITY = 2; ACTIVATION = 2; };
TASK B { PRIORITY = 2; RESOURCE = Alias; };
TASK Non { PRIORITY = 2; SCHEDULE = NON; };
TASK Grouped { PRIORITY = 2; RESOURCE = Group; };
TASK Waiter { PRIORITY = 3; EVENT = Go; EVENT = Other; RESOURCE = Group; AUTOSTART = TRUE { APPMODE = Events; }; };
TASK Top { PRIORITY = 40; };
TASK Careless { PRIORITY = 5; RESOURCE = Device; };
ISR Low { CATEGORY = 2; PRIORITY = 1; RESOURCE = Device; };
ISR High { CATEGORY = 2; PRIORITY = 7; };
ISR Fast { CATEGORY = 1; PRIORITY = 1; };)";

constexpr const char* kSchedulingSource = R"(
#define RAISE(isr) sils_irq_set(SILS_OSEK_IRQ(isr), SILS_IRQ_PENDING, 1)
DeclareTask(A); DeclareEvent(Go); DeclareResource(Shared);
static int chains;
int main(void) { StartOS((AppModeType)in); return 0; }
TASK(A) { step("A"); if (chains-- > 0) ChainTask(A); TerminateTask(); }
TASK(B) { step("B"); ActivateTask(Top); step("b"); TerminateTask(); }
TASK(Top) { step("Top"); TerminateTask(); }
TASK(Non) { ActivateTask(A); ActivateTask(Top); step("Non"); Schedule(); ActivateTask(Top); step("non"); ChainTask(B); }
TASK(Grouped) { ActivateTask(Waiter); ActivateTask(Top); step("Grouped"); Schedule(); step("grouped"); TerminateTask(); }
TASK(Waiter) {
  EventMaskType events;
  step("Waiter"); WaitEvent(Go); GetEvent(Waiter, &events); number(events);
  WaitEvent(Go); ClearEvent(Go); GetEvent(Waiter, &events); number(events); TerminateTask();
}
TASK(Careless) { GetResource(Device); SuspendAllInterrupts(); }
ISR(Low) { step("Low"); RAISE(High); EXPECT(Low, GetISRID()); step("low"); }
ISR(High) { step("High"); EXPECT(High, GetISRID()); ActivateTask(Top); }
ISR(Fast) { step("Fast"); if (in == Mistakes) EXPECT(E_OS_CALLEVEL, ActivateTask(A)); }
static void order(void) {
  GetResource(RES_SCHEDULER); ActivateTask(A); ActivateTask(B); ActivateTask(A); step("held"); ReleaseResource(RES_SCHEDULER);
  step("|"); ActivateTask(Non); step("|"); chains = 1; ActivateTask(A);
}
static void ceilings(void) {
  GetResource(Shared); ActivateTask(A); ActivateTask(Top); GetResource(Alias); ReleaseResource(Alias); step("held");
  ReleaseResource(Shared); step("|"); ActivateTask(Grouped);
}
static void events(void) {
  TaskStateType state;
  SetEvent(Waiter, Other); GetTaskState(Waiter, &state); EXPECT(WAITING, state); step("set"); SetEvent(Waiter, Go);
  ActivateTask(Waiter); SetEvent(Waiter, Go);
}
static void interrupts(void) {
  RAISE(Low); step("|");
  GetResource(Device); RAISE(Low); RAISE(Fast); step("held"); ReleaseResource(Device); step("|");
  SuspendOSInterrupts(); SuspendOSInterrupts(); RAISE(High); RAISE(Fast); ResumeOSInterrupts(); step("os"); ResumeOSInterrupts();
  step("|"); SuspendAllInterrupts(); DisableAllInterrupts(); RAISE(High); RAISE(Fast); EnableAllInterrupts(); step("all");
  ResumeAllInterrupts(); EXPECT(INVALID_ISR, GetISRID());
}
static void mistakes(void) {
#line 100
  EXPECT(E_OS_ID, ActivateTask(99));
  GetResource(RES_SCHEDULER); ActivateTask(B); EXPECT(E_OS_LIMIT, ActivateTask(B));
  EXPECT(E_OS_RESOURCE, TerminateTask()); EXPECT(E_OS_ACCESS, GetResource(RES_SCHEDULER));
  EXPECT(E_OS_NOFUNC, ReleaseResource(Shared)); EXPECT(E_OS_ID, GetResource(Group)); ReleaseResource(RES_SCHEDULER);
  EXPECT(E_OS_ACCESS, WaitEvent(Go)); EXPECT(E_OS_ACCESS, SetEvent(A, Go)); EXPECT(E_OS_STATE, SetEvent(Waiter, Go));
  EXPECT(E_OS_PARAM_POINTER, GetTaskID(0));
  SuspendOSInterrupts(); EXPECT(E_OS_DISABLEDINT, ActivateTask(A)); ResumeOSInterrupts();
  ActivateTask(Careless); RAISE(Fast); EXPECT(E_OK, GetResource(Device));
  finish(); ShutdownOS(E_OS_STATE);
}
TASK(First) {
  static void (*const scenarios[])(void) = {order, ceilings, events, interrupts, mistakes};
  scenarios[GetActiveApplicationMode()](); finish(); TerminateTask();
})";

class Osek : public OnPlatform {};

TEST_P(Osek, SchedulesAsTheSpecificationSays) {
  write_target(osek_firmware(folder, kSchedulingObjects, kSchedulingSource));
  const std::string order = run_scenario(folder, 0);
  EXPECT_TRUE(has_steps(order, "held A B Top b A | Non Top non Top A B Top b | A A"));
  EXPECT_THAT(order, Not(HasSubstr("OS error")));
  EXPECT_TRUE(has_steps(run_scenario(folder, 1), "Top held A | Top Grouped Waiter grouped"));
  EXPECT_TRUE(has_steps(run_scenario(folder, 2), "Waiter set 3 1 Waiter 2 0"));
  EXPECT_TRUE(
      has_steps(run_scenario(folder, 3),
                "Low High low Top | Fast held Low High low Top | Fast os High Top | all Fast High Top"));
  const std::string mistakes = run_scenario(folder, 4);
  EXPECT_TRUE(has_steps(mistakes, "B Top b Fast"));
  EXPECT_TRUE(mentions(
      mistakes, {"E_OS_ID in ActivateTask(99)", "ecu.c:100", "E_OS_LIMIT in ActivateTask(B)", "ecu.c:101",
                 "E_OS_MISSINGEND in Careless", "ShutdownOS(E_OS_STATE) stopped the OS", "ecu.c:108"}));
}

INSTANTIATE_TEST_SUITE_P(All, Osek, testing::Values(kGcc, kClang, kGcc32));

TEST(OsekHooks, RunAroundEachTaskAndTakeTheErrorsOfAnApplicationInCpp) {
  const TargetFolder folder;
  EcuTarget target =
      osek_firmware(folder, R"(OS os { STATUS = STANDARD; STARTUPHOOK = TRUE; SHUTDOWNHOOK = TRUE;
      PRETASKHOOK = TRUE; POSTTASKHOOK = TRUE; ERRORHOOK = TRUE; };
      APPMODE std {};
      TASK First { PRIORITY = 1; AUTOSTART = TRUE; }; TASK Second { PRIORITY = 2; };
      ISR Leaky { CATEGORY = 2; RESOURCE = Device; }; RESOURCE Device;)",
                    R"(#include <array>
      static void show(const char* hook) { TaskType task; GetTaskID(&task); step(hook); number(task); }
      int main() { StartOS(OSDEFAULTAPPMODE); }
      void StartupHook() { step("up"); }
      void ShutdownHook(StatusType status) { step("down"); number(status); finish(); }
      void PreTaskHook() { show("pre"); }
      void PostTaskHook() { show("post"); }
      void ErrorHook(StatusType status) {
        step("error"); number(status);
        if (status != E_OS_LIMIT) return;
        EXPECT(E_OS_CALLEVEL, Schedule());
        EXPECT(OSServiceId_ActivateTask, OSErrorGetServiceId()); EXPECT(Second, OSError_ActivateTask_TaskID());
      }
      ISR(Leaky) { GetResource(Device); ActivateTask(Second); step("isr"); }
      TASK(Second) { ActivateTask(Second); TerminateTask(); }
      TASK(First) { sils_irq_set(SILS_OSEK_IRQ(Leaky), SILS_IRQ_PENDING, 1); ShutdownOS(42); step("alive"); })");
  target.file = "ecu.cpp";
  folder.write_target(target);
  const std::string result = run_scenario(folder);
  EXPECT_TRUE(has_steps(result, "up pre 0 isr error 6 post 0 pre 1 error 4 post 1 pre 0 down 42"));
  EXPECT_TRUE(
      mentions(result, {"E_OS_CALLEVEL in Schedule()", "E_OS_RESOURCE in Leaky", "STATUS = STANDARD"}));
  EXPECT_THAT(result, Not(HasSubstr("E_OS_LIMIT")));
}

TEST(OsekHandlers, ComeFromTheTargetAndKeepTheirPrioritiesUnderAnNvic) {
  const TargetFolder folder;
  folder.write_target(osek_firmware(
      folder,
      R"(TASK First { PRIORITY = 1; AUTOSTART = TRUE; }; TASK Second { PRIORITY = 2; ACTIVATION = 3; };
      ISR Low { CATEGORY = 2; PRIORITY = 1; }; ISR High { CATEGORY = 2; PRIORITY = 2; }; ISR plain { CATEGORY = 1; };)",
      R"(int main(void) { StartOS(OSDEFAULTAPPMODE); }
      void plain(void) { step("plain"); }
      void Other(void) { step("other"); ActivateTask(Second); }
      ISR(Low) { step("low"); ActivateTask(Second); }
      ISR(High) { step("high"); }
      TASK(Second) { step("task"); if (++more == 4) finish(); TerminateTask(); }
      TASK(First) { *(volatile uint32_t*)0xE000ED0C = 0x05FA0300; TerminateTask(); })",
      R"("platform": ["cortex-m", "osek"])",
      fmt::format("{}, {}, {}, {}", every_tick("Other"), every_tick("Low"), every_tick("High"),
                  every_tick("plain"))));
  EXPECT_TRUE(has_steps(run_scenario(folder, 0, 0.003),
                        "plain high low other task task plain high low other task task"));
}

TEST(OsekApplication, MustDefineTheTasksOfItsOilFileAndNoOthers) {
  const TargetFolder folder;
  const std::string source = "int main(void) { StartOS(0); }\nTASK(Known) { TerminateTask(); }\n";
  const std::string objects = "TASK Known { PRIORITY = 1; };\nTASK Absent { PRIORITY = 1; };";
  folder.write_target(osek_firmware(folder, objects, source + "TASK(Stray) {}"));
  EXPECT_TRUE(is_refused(folder, {"TASK(Stray) is not in the OIL file", "ecu.c:5"}));
  folder.write_target(osek_firmware(folder, objects, source));
  EXPECT_TRUE(ended_as(folder.run({{wait_time(0.002)}, {eq("Out", 0)}}), "COMPONENT_ERROR",
                       {"does not define the TASK(Absent) of app.oil:3"}));
  folder.write("app.oil", "#include \"tests/case.json\"");
  EXPECT_TRUE(is_refused(folder, {"app.oil:1", "cannot include cases"}));
}

}  // namespace
}  // namespace sils::test
