// Cases are isolated and repeatable, and a run leaves no process behind and keeps its memory flat.
#include <algorithm>
#include <csignal>
#include <numeric>

#include "harness/tests/support/target_folder.hpp"

namespace sils::test {
namespace {

TEST(Isolation, ABadCaseNeverDisturbsTheNext) {
  const TargetFolder folder;
  folder.write_target({.source = R"(#include <stdio.h>
      #include <stdlib.h>
      #include <unistd.h>
      int in, out;
      void Step(void) {
        ++out;
        switch (in) {
          case 1: abort();
          case 2: for (;;) {}
          case 3: exit(0);
          case 4: out = 1000; printf("unfinished line"); break;
          case 5: if (fork() == 0) for (;;) puts("orphan"); break;
          case 6: for (int descriptor = 0; descriptor < 64; ++descriptor) close(descriptor); exit(1);
        }
      })"});
  const Strings outcomes = {"EXCEPTION", "TIMEOUT", "INCOMPLETE", "FAIL", "PASS", "INCOMPLETE"};
  const Case good{{wait_time(0.01)}, {eq("Out", 11)}};
  const Verdict alone = folder.run(good);
  for (std::size_t index = 0; index < outcomes.size(); ++index) {
    folder.write_case(fmt::format("{}-bad", index),
                      {{wait_time(0.008), set("In", static_cast<double>(index + 1))},
                       {eq("Out", 11)},
                       outcomes[index] == "TIMEOUT" ? R"("wall_limit": 0.3)" : ""});
    folder.write_case(fmt::format("{}-good", index), good);
  }
  const auto run_where_forks_succeed = [&](const char* jobs) {
    return verdicts_of(folder.sils_without("seccomp", {"run", "--json", "--jobs", jobs, "--trace", "all"}));
  };
  for (const auto& [jobs, is_confined] : {std::pair("1", true), {"3", true}, {"1", false}, {"3", false}}) {
    const Verdicts verdicts =
        is_confined ? folder.run_all({"--jobs", jobs, "--trace", "all"}) : run_where_forks_succeed(jobs);
    for (std::size_t index = 0; index < outcomes.size(); ++index) {
      EXPECT_TRUE(ended_as(verdicts.at(fmt::format("{}-bad", index)), outcomes[index]));
      EXPECT_TRUE(passed(verdicts.at(fmt::format("{}-good", index))));
      EXPECT_EQ(verdicts.at(fmt::format("{}-good", index)).digest, alone.digest);
      EXPECT_FALSE(folder.has(fmt::format("all/{}-good.log", index)));
    }
  }
}

std::map<std::string, std::string> digests_of(const Verdicts& verdicts) {
  std::map<std::string, std::string> digests;
  for (const auto& [id, verdict] : verdicts) {
    EXPECT_TRUE(verdict.digest.has_value()) << id;
    digests[id] = verdict.digest.value_or("");
  }
  return digests;
}

TEST(Digests, AgreeAcrossRepeatsJobCountsAndKeptTraces) {
  const TargetFolder folder;
  folder.copy_shipped_target("cruise");
  const auto first = digests_of(folder.run_all({"--jobs", "1"}));
  ASSERT_GT(first.size(), 30U);
  EXPECT_EQ(digests_of(folder.run_all({"--jobs", "1"})), first);
  EXPECT_EQ(digests_of(folder.run_all({"--jobs", "7"})), first);
  EXPECT_EQ(digests_of(folder.run_all({"--jobs", "2", "--trace", "traces"})), first);
}

TEST(Digests, DifferWhenOneSampleDoes) {
  const TargetFolder folder;
  folder.write_target();
  const auto pulse = [&](int height) {
    return folder.run(
        {{wait_time(30), set("In", height), wait_time(0.001), set("In", 0), wait_time(30)}, {eq("Out", 0)}});
  };
  EXPECT_NE(pulse(1).digest, pulse(2).digest);
}

TEST(Traces, AFailingRunLongerThanTheBufferKeepsEverySample) {
  const TargetFolder folder;
  folder.write_target({.source = "int in, out = -1; void Step(void) { ++out; }"});
  // Two signals of eight bytes make 9.6 MB.
  folder.write_case("long", {{wait_time(600)}, {eq("Out", 0)}});
  ASSERT_TRUE(ended_as(folder.run_all().at("long"), "FAIL"));
  std::vector<double> expected(600'001);
  std::iota(expected.begin(), expected.end(), 0);
  EXPECT_TRUE(folder.samples("Out", ".sils/traces/long.trace") == expected);
}

TEST(Traces, OfAFailureAreKeptUntilTheCasePasses) {
  const TargetFolder folder;
  folder.write_target();
  folder.write_case("a", {{set("In", 1)}, {eq("Out", 2)}});
  ASSERT_TRUE(ended_as(folder.run_all().at("a"), "FAIL"));
  EXPECT_TRUE(folder.has(".sils/traces/a.trace"));
  folder.write_case("a", {{set("In", 2)}, {eq("Out", 2)}});
  ASSERT_TRUE(passed(folder.run_all().at("a")));
  EXPECT_FALSE(folder.has(".sils/traces/a.trace"));
}

std::vector<pid_t> stopped_among(std::vector<pid_t> processes) {
  std::erase_if(processes, [](pid_t id) { return !process_status(id, "State").starts_with('T'); });
  return processes;
}

class Termination : public testing::TestWithParam<std::tuple<int, bool>> {};

INSTANTIATE_TEST_SUITE_P(Signals, Termination,
                         testing::Combine(testing::Values(SIGINT, SIGTERM), testing::Bool()));

TEST_P(Termination, LeavesNoProcessBehindAndReportsNoResult) {
  const auto [signal, can_fork] = GetParam();
  TargetFolder folder;
  os::make_folders(folder.path() / "tmp");
  folder.set_environment({"TMPDIR=" + (folder.path() / "tmp").string()});
  folder.write_target({.source = R"(#include <signal.h>
      #include <sys/stat.h>
      #include <unistd.h>
      int in, out;
      void Step(void) {
        signal(SIGINT, SIG_IGN); signal(SIGTERM, SIG_IGN); signal(SIGHUP, SIG_IGN);
        if (mkdir("left", 0700) == 0 && fork() <= 0) raise(SIGSTOP);
        for (;;) pause();
      })"});
  for (const char* id : {"a", "b", "c"}) folder.write_case(id, {{wait_time(1)}, {eq("Out", 0)}});
  const Strings arguments = {"run", "--jobs", "2"};
  Program sils(can_fork ? folder.sils_command_without("seccomp", arguments) : folder.sils_command(arguments));
  // Each running case shows that it is under way by a child that has stopped, or else by stopping itself.
  ASSERT_TRUE(eventually([&] { return stopped_among(descendants_of(sils.id())).size() == 2; }));
  const std::vector<pid_t> processes = descendants_of(sils.id());
  ASSERT_EQ(::kill(sils.id(), signal), 0);
  const Output output = sils.wait();
  EXPECT_EQ(output.status, 128 + signal);
  EXPECT_EQ(output.out, "");
  for (const pid_t id : processes) EXPECT_EQ(process_status(id, "State"), "") << id;
  EXPECT_TRUE(std::filesystem::is_empty(folder.path() / "tmp"));
}

class PeakMemory : public testing::TestWithParam<int> {};

INSTANTIATE_TEST_SUITE_P(Ticks, PeakMemory, testing::Values(1'000'000, 100'000'000));

TEST_P(PeakMemory, OfAllProcessesTogetherIsUnder64Megabytes) {
  const TargetFolder folder;
  // The ECU stops in its last tick, so that every process is still there to be measured.
  folder.write_target({.source = fmt::format(R"(#include <signal.h>
      int in, out = -1;
      void Step(void) {{ if (++out == {}) raise(SIGSTOP); }})",
                                             GetParam())});
  folder.write_case("long", {{wait_time(GetParam() / 1000.0)},
                             {always(compare("ge", "Out", 0)), eq("Out", GetParam())},
                             R"("wall_limit": 280)"});
  Program sils(folder.sils_command({"run", "--json"}));
  ASSERT_TRUE(eventually([&] { return !stopped_among(descendants_of(sils.id())).empty(); }));
  std::vector<pid_t> processes = descendants_of(sils.id());
  processes.push_back(sils.id());
  long peak_kibibytes = 0;
  for (const pid_t id : processes) peak_kibibytes += std::stol(process_status(id, "VmHWM"));
  for (const pid_t id : stopped_among(processes)) ::kill(id, SIGCONT);
  EXPECT_TRUE(passed(verdicts_of(sils.wait()).at("long")));
  EXPECT_LT(peak_kibibytes * 1024, 64'000'000);
}

}  // namespace
}  // namespace sils::test
