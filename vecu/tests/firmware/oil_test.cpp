// Reading OIL files. No compiler runs here.
#include <fmt/format.h>

#include "harness/tests/support/target_folder.hpp"
#include "vecu/oil/configuration.hpp"

namespace sils::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Oil : public testing::Test {
 protected:
  [[nodiscard]] oil::Configuration read(const std::string& text) const {
    folder.write("app.oil", text);
    return oil::read_configuration(folder.path() / "app.oil", options, counters);
  }

  [[nodiscard]] std::string error_of(const std::string& text) const {
    try {
      static_cast<void>(read(text));
    } catch (const InputError& error) {
      return error.what();
    }
    return "no error";
  }

  TargetFolder folder;
  oil::ReadOptions options;
  std::vector<oil::DrivenCounter> counters;
};

TEST_F(Oil, JoinsPartsAndTakesDefaultsFromTheImplementation) {
  folder.write("kernel/implementation.oil", R"(IMPLEMENTATION vendor {
    TASK { UINT32 [1..0x10] PRIORITY = 3 : "low"; UINT32 [1, 2] ACTIVATION = NO_DEFAULT; UINT32 WITH_AUTO STACK = 64;
           ENUM [NON, FULL] SCHEDULE = NON; EVENT_TYPE EVENT[]; FLOAT [-1.5 .. 2.0e+3] LOAD; };
    ALARM { BOOLEAN [TRUE { UINT32 ALARMTIME; UINT32 CYCLETIME = 8; } : "on", FALSE] AUTOSTART = FALSE; };
  } : "the kernel";)");
  options.include_folders = {folder.path() / "kernel"};
  const oil::Configuration os = read(R"(OIL_VERSION = "2.5" : "text";
    #include <implementation.oil>
    #include <absent.oil>
    CPU ecu {
      OS one { STATUS = EXTENDED; BUILD = TRUE { PATH = "C:\dir\"; FLAGS = "-DX=\"a\""; }; };
      OS other { ERRORHOOK = TRUE; };
      APPMODE Normal {}; APPMODE Test {};
      TASK T { AUTOSTART = TRUE { APPMODE = Test; }; EVENT = Fixed; STACKSIZE = 512; } : "a task";
      TASK U { PRIORITY = 0x10; SCHEDULE = FULL; };
      TASK T { AUTOSTART = TRUE { APPMODE = Normal; }; EVENT = Free; };
      EVENT Free { MASK = AUTO; }; EVENT Fixed { MASK = 0x3; };
      ALARM A { COUNTER = SystemCounter; ACTION = ACTIVATETASK { TASK = U; }; AUTOSTART = TRUE { ALARMTIME = 1; }; };
    };)");
  EXPECT_TRUE(os.has_extended_status);
  EXPECT_THAT(names_of(os.hooks), ElementsAre("ErrorHook"));
  ASSERT_THAT(names_of(os.tasks), ElementsAre("T", "U"));
  EXPECT_EQ(os.tasks[0].priority, 3);
  EXPECT_EQ(os.tasks[0].autostart, 3);
  EXPECT_FALSE(os.tasks[0].is_preemptive);
  EXPECT_EQ(os.tasks[1].priority, 16);
  EXPECT_EQ(os.events.at(0).mask, 4);
  EXPECT_EQ(os.alarms.at(0).cycle, 8);
  EXPECT_EQ(os.files.size(), 2);
  EXPECT_THAT(os.notes,
              ElementsAre(testing::EndsWith("passed over: BUILD, STACKSIZE"), HasSubstr("<absent.oil>")));
}

TEST_F(Oil, ReadsFilesAsEditorsAndOtherKernelsWriteThem) {
  // In Shift-JIS, this character ends in the byte of a backslash.
  const std::string hard = "\x95\x5C";
  for (const std::string& text :
       Strings{"\xEF\xBB\xBF// \xE8\xA1\xA8\r\nCPU c {\r\n TASK T { PRIORITY = 7; };\r\n};\r\n\x1A",
               fmt::format("CPU c {{ // {0}\n TASK T {{ PRIORITY = 7 : \"{0}\"; }}; /* {0}*/ }};", hard),
               "OSEK OSEK { TASK T { PRIORITY = 7; TYPE = BASIC; } RESOURCE R; }",
               "#define BASE 7\n#define LEVEL \\\n BASE // why\nTASK T {\n#if !defined(BASE)\n don't \"\n#if "
               "1\n#else\n#endif\n"
               "#elif VARIANT == 2\n PRIORITY = LEVEL;\n#else\n#error no\n#endif\n};"}) {
    options.macros = {{"VARIANT", "2"}};
    EXPECT_EQ(read(text).tasks.at(0).priority, 7) << text;
  }
}

TEST_F(Oil, NotesWhatWouldSilentlyHaveNoEffect) {
  const std::string text = R"(TASK T { PRIORITY = 1; TIMING_PROTECTION = TRUE { EXECUTIONBUDGET = 3; }; };
    COUNTER Crank {}; ALARM A { COUNTER = Crank; ACTION = ACTIVATETASK { TASK = T; }; };)";
  EXPECT_THAT(read(text).notes, ElementsAre(HasSubstr("app.oil:2: time does not drive the counter Crank"),
                                            HasSubstr("never run: TIMING_PROTECTION")));
  counters = {{{"Crank"}, 5}};
  EXPECT_EQ(read(text).notes.size(), 1);
  counters = {{{"Crankk", {"target.json", 4}}, 5}};
  EXPECT_TRUE(mentions(error_of(text), {"target.json:4", R"(did you mean "Crank")"}));
}

TEST_F(Oil, RefusesMistakesWithTheirLineAndCause) {
  const std::string alarm = "ALARM A { COUNTER = SystemCounter; ";
  const std::string table = "SCHEDULETABLE S { COUNTER = SystemCounter; LENGTH = 4; ";
  for (const auto& [line, cause] : std::vector<std::pair<std::string, std::string>>{
           {"TASK U { PRIORITY = 1 };", R"(expected ";" after "1")"},
           {"TASK U {", R"(this "{" has no "}")"},
           {"/* open", "this comment has no end"},
           {"TASK U {};", "TASK U needs the attribute PRIORITY"},
           {"TASK T { PRIORITY = 2; };", "PRIORITY is 2 here, but 1 at"},
           {"TASK U { PRIORITY = -1; };", "PRIORITY must be a whole number"},
           {"TASK U { PRIORITY = 010; };", "without a leading zero"},
           {"TASK T { SCHEDULE = full; };", "must be FULL or NON"},
           {"TASK T { EVENT = Wakee; }; EVENT Wake;", R"(did you mean "Wake")"},
           {"TASK T { EVENT = E; ACTIVATION = 2; }; EVENT E;", "1 for a task that has an EVENT"},
           {"TASK T { EVENT = E; EVENT = F; }; EVENT E; EVENT F { MASK = 0xFFFFFFFF; };",
            "no bit is left for E"},
           {"EVENT T;", "T is also the name of the TASK"},
           {"RESOURCE R { RESOURCEPROPERTY = LINKED { LINKEDRESOURCE = R; }; };",
            "must lead to a STANDARD resource"},
           {"ISR I { CATEGORY = 2; RESOURCE = RES_SCHEDULER; };", "cannot have the resource"},
           {alarm + "ACTION = SETEVENT { TASK = T; EVENT = E; }; }; EVENT E;", "does not have the EVENT E"},
           {alarm + R"(ACTION = ALARMCALLBACK { ALARMCALLBACKNAME = "a b"; }; };)",
            "the name of a C function"},
           {"COUNTER C; ALARM A { COUNTER = C; ACTION = INCREMENTCOUNTER { COUNTER = C; }; };",
            "increments itself"},
           {table + "};", "needs an EXPIRY_POINT"},
           {table + "EXPIRY_POINT p { OFFSET = 5; }; };", "from 0 to 4"},
           {"MESSAGE M {};", "no communication services"},
           {"OS os { NUMBER_OF_CORES = 2; };", "runs one core"},
           {"#include \"absent.oil\"", R"(no file "absent.oil")"},
           {"#include \"app.oil\"", "includes itself"},
           {"#if A && B", "a condition must be"},
           {"#ifdef A", "has no #endif"},
           {"TASK \xE8\xA1\xA8 {};", "only ASCII"},
           {"OS o {" + fmt::format("{}", fmt::join(Strings(40, "A = B {"), "")), "at most 32 levels"}}) {
    EXPECT_TRUE(mentions(error_of("TASK T { PRIORITY = 1; };\n" + line), {"app.oil:2: ", cause})) << line;
  }
  EXPECT_THAT(error_of(""), HasSubstr("has no TASK"));
  EXPECT_THAT(error_of("#define A A A\nA"), HasSubstr("app.oil:2: the macro A uses itself"));
  EXPECT_THAT(error_of(std::string(std::size_t{5} << 20U, ' ')), HasSubstr("at most 4 MiB"));
}

}  // namespace
}  // namespace sils::test
