// The pack "osek": counters, alarms and schedule tables.
#include "vecu/tests/firmware/osek_firmware.hpp"

namespace sils::test {
namespace {

using testing::HasSubstr;
using testing::Not;

TEST(OsekClock, CountsMillisecondsAtEveryStep) {
  const TargetFolder folder;
  EcuTarget target = osek_firmware(
      folder, R"(TASK Tens { PRIORITY = 1; }; TASK Fours { PRIORITY = 2; };
      COUNTER Slow { MAXALLOWEDVALUE = 2; };
      ALARM A { COUNTER = SystemCounter; ACTION = ACTIVATETASK { TASK = Tens; }; AUTOSTART = TRUE { ALARMTIME = 10; CYCLETIME = 10; }; };
      ALARM B { COUNTER = Slow; ACTION = ACTIVATETASK { TASK = Fours; }; AUTOSTART = TRUE { ALARMTIME = 0; CYCLETIME = 2; }; };)",
      R"(_Static_assert(OSTICKDURATION == 1000000 && OSMAXALLOWEDVALUE_Slow == 2 && OS_TICKS2MS_Slow(3) == 6, "");
      int main(void) { StartOS(OSDEFAULTAPPMODE); }
      static TickType now(void) { TickType ticks; GetCounterValue(SystemCounter, &ticks); return ticks; }
      TASK(Fours) { number(now()); TerminateTask(); }
      TASK(Tens) { step("ten"); if (++more == 2) finish(); TerminateTask(); })",
      R"("platform": ["osek"], "counters": {"Slow": 0.002})");
  for (const std::size_t ticks_in_period : {100U, 10U, 1U}) {
    target.target_keys =
        fmt::format(R"("wall_limit": 120, "step": {})", 0.01 / static_cast<double>(ticks_in_period));
    folder.write_target(target);
    const std::string result = run_scenario(folder, 0, 0.04);
    EXPECT_TRUE(has_steps(result, "0 4 8 ten 12 16 20 ten"));
    EXPECT_THAT(result, Not(HasSubstr("OS error")));
    const std::vector<double> runs = folder.samples("More");
    for (std::size_t tick = 0; tick < 4 * ticks_in_period; ++tick)
      ASSERT_EQ(runs.at(tick), tick / ticks_in_period) << tick << " of " << ticks_in_period;
  }
}

TEST(OsekClock, ShowsAnIsrTheCounterOfItsTickAndTakesAnIncrementOfZeroInPlainOsek) {
  const TargetFolder folder;
  folder.write_target(osek_firmware(folder, R"(ISR Sample { CATEGORY = 2; PRIORITY = 9; };
      ALARM A { COUNTER = SystemCounter; ACTION = ALARMCALLBACK { ALARMCALLBACKNAME = "back"; }; };)",
                                    R"(int main(void) { StartOS(OSDEFAULTAPPMODE); }
      void back(void) { step("back"); }
      ISR(Sample) {
        TickType ticks; GetCounterValue(SystemCounter, &ticks); number(ticks);
        if (ticks == 0) SetRelAlarm(A, 0, 2);
        if (ticks == 3) finish();
      })",
                                    R"("platform": ["osek"])", every_tick("Sample")));
  folder.replace("app.oil", "CPU", R"(OIL_VERSION = "2.5"; CPU)");
  const std::string result = run_scenario(folder, 0, 0.005);
  EXPECT_TRUE(has_steps(result, "0 back 1 2 back 3"));
  EXPECT_TRUE(mentions(result, {"takes the increment 0 as 1", "ecu.c:7"}));
}

constexpr const char* kTimingObjects = R"(OS os { STATUS = EXTENDED; };
TASK First { PRIORITY = 1; AUTOSTART = TRUE; }; TASK A { PRIORITY = 2; }; TASK W { PRIORITY = 3; EVENT = E; }; EVENT E;
COUNTER Soft { MAXALLOWEDVALUE = 9; MINCYCLE = 2; TYPE = SOFTWARE; }; COUNTER Chained { MAXALLOWEDVALUE = 5; };
ALARM Activates { COUNTER = Soft; ACTION = ACTIVATETASK { TASK = A; }; };
ALARM Sets { COUNTER = Soft; ACTION = SETEVENT { TASK = W; EVENT = E; }; };
ALARM Counts { COUNTER = Soft; ACTION = INCREMENTCOUNTER { COUNTER = Chained; }; };
ALARM Calls { COUNTER = Chained; ACTION = ALARMCALLBACK { ALARMCALLBACKNAME = "Back"; }; };
ALARM Timed { COUNTER = SystemCounter; ACTION = ACTIVATETASK { TASK = A; }; };
SCHEDULETABLE Round { COUNTER = Soft; PERIODIC = TRUE; LENGTH = 4;
  EXPIRY_POINT late { OFFSET = 3; ACTION = SETEVENT { TASK = W; EVENT = E; }; ACTION = ACTIVATETASK { TASK = W; }; };
  EXPIRY_POINT early { OFFSET = 1; ACTION = ACTIVATETASK { TASK = A; }; }; };
SCHEDULETABLE Once { COUNTER = Soft; DURATION = 2; EXPIRE_POINT = ACTION { EXPIRE_VALUE = 0; ACTION = ACTIVATETASK { TASK = A; }; }; };
SCHEDULETABLE Global { COUNTER = Soft; PERIODIC = TRUE; LENGTH = 8;
  LOCAL_TO_GLOBAL_TIME_SYNCHRONIZATION = TRUE { SYNC_STRATEGY = EXPLICIT; PRECISION = 0; };
  EXPIRY_POINT only { OFFSET = 1; ACTION = ACTIVATETASK { TASK = A; }; ADJUSTABLE = TRUE { MAX_RETARD = 1; MAX_ADVANCE = 1; }; }; };
APPMODE Plain { DEFAULT = TRUE; }; APPMODE Tabled;
SCHEDULETABLE Started { COUNTER = SystemCounter; LENGTH = 9; AUTOSTART = RELATIVE { OFFSET = 2; APPMODE = Tabled; };
  EXPIRY_POINT only { OFFSET = 3; ACTION = ACTIVATETASK { TASK = A; }; }; };)";

constexpr const char* kTimingSource = R"(static unsigned count;
int main(void) { StartOS(in == 3 ? Tabled : OSDEFAULTAPPMODE); }
static void tick(int ticks) { while (ticks-- > 0) { ++count; IncrementCounter(Soft); } }
static unsigned status(ScheduleTableType table) { ScheduleTableStatusType value; GetScheduleTableStatus(table, &value); return value; }
TASK(A) { step("A"); if (in == 3) GetCounterValue(SystemCounter, &count); number(count); TerminateTask(); }
TASK(W) { WaitEvent(E); step("W"); number(count); TerminateTask(); }
ALARMCALLBACK(Back) { step("back"); number(count); }
static void alarms(void) {
  TickType ticks = 8, elapsed; AlarmBaseType base;
  SetRelAlarm(Activates, 2, 5); ActivateTask(W); SetAbsAlarm(Sets, 0, 0); SetRelAlarm(Counts, 3, 3); SetRelAlarm(Calls, 2, 0);
  tick(11); GetElapsedValue(Soft, &ticks, &elapsed); EXPECT(1, ticks); EXPECT(3, elapsed);
  GetAlarm(Activates, &ticks); EXPECT(1, ticks); GetAlarmBase(Activates, &base); EXPECT(2, base.mincycle);
  EXPECT(E_OS_STATE, SetRelAlarm(Activates, 1, 0)); CancelAlarm(Activates); EXPECT(E_OS_NOFUNC, CancelAlarm(Activates));
  EXPECT(E_OS_VALUE, SetRelAlarm(Sets, 0, 0)); EXPECT(E_OS_VALUE, SetAbsAlarm(Sets, 10, 0)); EXPECT(E_OS_VALUE, SetRelAlarm(Sets, 1, 1));
  EXPECT(E_OS_ID, IncrementCounter(SystemCounter)); SetRelAlarm(Sets, 1, 0); tick(2);
}
static void tables(void) {
  StartScheduleTableRel(Round, 2); tick(7); NextScheduleTable(Round, Once); EXPECT(SCHEDULETABLE_NEXT, status(Once));
  tick(4); EXPECT(SCHEDULETABLE_STOPPED, status(Round)); EXPECT(SCHEDULETABLE_RUNNING, status(Once));
  tick(1); EXPECT(E_OS_NOFUNC, StopScheduleTable(Once)); EXPECT(E_OS_VALUE, StartScheduleTableRel(Round, 9));
  StartScheduleTableAbs(Round, 1); NextScheduleTable(Round, Once); tick(10); StopScheduleTable(Round);
  EXPECT(SCHEDULETABLE_STOPPED, status(Once)); tick(10);
}
static void synchronisation(void) {
  StartScheduleTableSynchron(Global); tick(3); EXPECT(SCHEDULETABLE_WAITING, status(Global));
  SyncScheduleTable(Global, 6); EXPECT(SCHEDULETABLE_RUNNING_AND_SYNCHRONOUS, status(Global));
  tick(4); SyncScheduleTable(Global, 4); EXPECT(SCHEDULETABLE_RUNNING, status(Global));
  tick(30); EXPECT(SCHEDULETABLE_RUNNING_AND_SYNCHRONOUS, status(Global));
  SetScheduleTableAsync(Global); EXPECT(SCHEDULETABLE_RUNNING, status(Global));
}
static void busy(void) {
  while (count == 0) {}
  SetRelAlarm(Timed, 1, 1); GetResource(RES_SCHEDULER); sils_sleep_ns(2000000); CancelAlarm(Timed); ReleaseResource(RES_SCHEDULER);
}
TASK(First) {
  static void (*const scenarios[])(void) = {alarms, tables, synchronisation, busy};
  scenarios[in](); finish(); TerminateTask();
})";

TEST(OsekCounters, DriveAlarmsAndScheduleTables) {
  const TargetFolder folder;
  folder.write_target(
      osek_firmware(folder, kTimingObjects, kTimingSource, R"("platform": ["osek"], "data_model": "ilp32")"));
  const std::string alarms = run_scenario(folder, 0);
  EXPECT_TRUE(has_steps(alarms, "A 2 back 6 A 7 W 10"));
  EXPECT_TRUE(
      mentions(alarms, {"E_OS_STATE in the alarm Sets of app.oil:6, at SetEvent(W): the task is suspended"}));
  EXPECT_TRUE(has_steps(run_scenario(folder, 1), "A 3 W 5 A 7 W 9 A 10 A 22"));
  EXPECT_TRUE(has_steps(run_scenario(folder, 2), "A 6 A 14 A 21 A 28 A 36"));
  const std::string busy = run_scenario(folder, 3);
  EXPECT_TRUE(has_steps(busy, "A 5 A 7"));
  EXPECT_TRUE(mentions(busy, {"E_OS_LIMIT in the alarm Timed of app.oil:9, at ActivateTask(A)"}));
}

}  // namespace
}  // namespace sils::test
