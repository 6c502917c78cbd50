// The kernel inside one process: `Simulation`, and ticks that allocate nothing.
#include "sils/simulation.hpp"

#include "harness/engine/kernel/case_player.hpp"
#include "harness/project/cases/test_case.hpp"
#include "harness/tests/fmu/test_fmu.hpp"
#include "harness/tests/support/target_folder.hpp"

namespace {
thread_local std::size_t allocation_count = 0;  // NOLINT(*-non-const-global-variables)
}

#ifdef __clang__
#if __has_feature(address_sanitizer)
#define SILS_SANITIZED
#endif
#endif

#ifdef SILS_SANITIZED
// NOLINTNEXTLINE(*-reserved-identifier, readability-identifier-naming): the sanitizer's name for it
extern "C" [[gnu::visibility("default")]] void __sanitizer_malloc_hook(const volatile void* /*memory*/,
                                                                       std::size_t /*size*/) {
  ++allocation_count;
}
#else
// Every way to allocate, operator new and Eigen among them, ends in one of these.
// NOLINTBEGIN(*-reserved-identifier, cert-dcl*, readability-inconsistent-declaration-parameter-name)
#pragma GCC visibility push(default)
extern "C" {
void* __libc_malloc(std::size_t size);
void* __libc_calloc(std::size_t count, std::size_t size);
void* __libc_realloc(void* old, std::size_t size);
void* __libc_memalign(std::size_t alignment, std::size_t size);

void* malloc(std::size_t size) noexcept {
  ++allocation_count;
  return __libc_malloc(size);
}
void* calloc(std::size_t count, std::size_t size) noexcept {
  ++allocation_count;
  return __libc_calloc(count, size);
}
void* realloc(void* old, std::size_t size) noexcept {
  ++allocation_count;
  return __libc_realloc(old, size);
}
void* aligned_alloc(std::size_t alignment, std::size_t size) noexcept {
  ++allocation_count;
  return __libc_memalign(alignment, size);
}
}
#pragma GCC visibility pop
// NOLINTEND(*-reserved-identifier, cert-dcl*, readability-inconsistent-declaration-parameter-name)
#endif

namespace sils::test {
namespace {

std::size_t allocations_in(const auto& work) {
  const std::size_t before = allocation_count;
  work();
  return allocation_count - before;
}

auto throws_mentioning(const std::string& phrase) {
  return testing::ThrowsMessage<std::runtime_error>(testing::HasSubstr(phrase));
}

/// dx/dt = u, with u from the ECU.
EcuTarget integrator_target() {
  return {.source = "double in, out, gain = 1; void Step(void) { out = gain * in; }",
          .signals = R"("In": {"type": "f64", "max": 10}, "Out": {"type": "f64"}, "Sum": {"type": "f64"})",
          .components =
              R"({"name": "plant", "kind": "state_space", "inputs": {"Out": "u0"}, "outputs": {"Sum": "y0"},
                            "parameters": {"A": [[0]], "B": [[1]], "C": [[1]], "D": [[0]]}})"};
}

TEST(Simulation, SetsStepsAndGets) {
  const TargetFolder folder;
  folder.write_target(integrator_target());
  Simulation simulation(folder.path(), "", R"({"ecu.gain": 2})");
  simulation.set("In", 3);
  simulation.step(500);
  EXPECT_EQ(simulation.tick(), 500);
  EXPECT_EQ(simulation.time(), 0.5);
  EXPECT_EQ(simulation.get("Out"), 6);
  EXPECT_NEAR(simulation.get("Sum"), 3, 1e-9);

  simulation.force("Out", -6);
  simulation.step(500);
  EXPECT_NEAR(simulation.get("Sum"), 0, 1e-9);
  EXPECT_EQ(simulation.get("ecu.out"), 6);
  simulation.release("Out");
  EXPECT_EQ(simulation.get("Out"), 6);
}

TEST(Simulation, StepsAnFmuWithoutAllocating) {
  const TargetFolder folder;
  write_zip(folder.path() / "model.fmu", TestFmu{}.entries(folder));
  folder.write_target(
      {.components = R"({"name": "m", "kind": "fmu", "file": "model.fmu", "inputs": {"Out": "u"}})"});
  Simulation simulation(folder.path());
  simulation.set("In", 500);
  simulation.set("m.gain", 2);
  const Simulation::Id state = simulation.find("m.body.x[1]");
  EXPECT_EQ(allocations_in([&] { simulation.step(10); }), 0U);
  EXPECT_EQ(simulation.get(state), 10);
}

TEST(Simulation, RefusesWhatACaseWould) {
  const TargetFolder folder;
  folder.write_target(integrator_target());
  Simulation simulation(folder.path());
  EXPECT_THAT([&] { simulation.set("Out", 1); }, throws_mentioning("Out"));
  EXPECT_THAT([&] { simulation.set("In", 11); }, throws_mentioning("10"));
  EXPECT_THAT([&] { simulation.force("ecu.gain", 1); }, throws_mentioning("gain"));
  EXPECT_THAT([&] { simulation.find("Summ"); }, throws_mentioning(R"(did you mean "Sum")"));
}

TEST(Simulation, InstancesShareNothing) {
  const TargetFolder folder;
  // A static in an inline function is the kind that the loader likes to share.
  folder.write_target({.source = R"(inline int& Total() { static int total; return total; }
                                    int in, out; void Step() { out = Total() += in; })",
                       .file = "ecu.cpp"});
  Simulation first(folder.path());
  first.set("In", 1);
  first.step(5);
  for (int round = 0; round < 2; ++round) {
    Simulation second(folder.path());
    EXPECT_EQ(second.get("Out"), 0);
    second.set("In", 100);
    second.step(2);
    EXPECT_EQ(second.get("Out"), 200);
  }
  first.step();
  EXPECT_EQ(first.get("Out"), 6);
}

TEST(Simulation, ANewInstanceRunsEditedCodeWhileAnOldOneLives) {
  const TargetFolder folder;
  folder.write_target({.source = "int in, out; void Step(void) { out = 1; }"});
  Simulation old_code(folder.path());
  folder.replace("ecu.c", "out = 1", "out = 2");
  Simulation new_code(folder.path());
  old_code.step();
  new_code.step();
  EXPECT_EQ(old_code.get("Out"), 1);
  EXPECT_EQ(new_code.get("Out"), 2);
}

struct LastRowRecorder {
  Value* next_row() { return row.data(); }
  void add_row(std::uint64_t /*checksum*/) { ++count; }
  void add_changes(std::span<const SignalId> /*changed*/, const Value* /*sample*/) { ++count; }
  void hold(Tick ticks) { count += ticks; }
  static void add_status(std::uint32_t /*column*/, Value /*value*/) {}
  static void add_frame(const can::CanFrame& /*frame*/) {}

  std::vector<Value> row;
  Tick count = 0;
};

void expect_cases_to_play_without_allocating(const TargetFolder& folder) {
  project::Workspace workspace(folder.path());
  const std::vector<project::CaseFile> cases = project::select_cases(workspace.target(), {});
  ASSERT_FALSE(cases.empty());
  for (const project::CaseFile& found : cases) {
    const project::TestCase test = project::prepare_case(found, workspace);
    engine::Kernel kernel(test.plan->plan);
    kernel.set_up(test.request.setup);
    kernel.start();
    engine::CasePlayer player(kernel, test.request.stimulus, test.plan->plan.time);
    LastRowRecorder recorder{std::vector<Value>(kernel.width())};
    EXPECT_EQ(allocations_in([&] { player.play(recorder); }), 0U) << found.id;
    EXPECT_GT(recorder.count, 1) << found.id;
  }
}

std::size_t allocations_in_stepping(Simulation simulation, const std::string& input,
                                    const std::string& output) {
  const Simulation::Id in = simulation.find(input);
  const Simulation::Id out = simulation.find(output);
  const std::size_t count = allocations_in([&] {
    simulation.set(in, 0.5);
    simulation.step(20'000);
  });
  EXPECT_GT(simulation.get(out), 1);
  return count;
}

TEST(Allocation, IsSeenByTheCounter) {
  const TargetFolder folder;
  folder.write_target(
      {.source = "int in, out; int* volatile kept; void Step() { kept = new int; delete kept; }",
       .file = "ecu.cpp"});
  Simulation simulation(folder.path());
  EXPECT_EQ(allocations_in([&] { simulation.step(3); }), 3U);
}

TEST(Allocation, NoneInTheTicksOfEitherCruiseRig) {
  const TargetFolder folder;
  folder.copy_shipped_target("cruise");
  expect_cases_to_play_without_allocating(folder);
  for (const char* rig : {"dyno", "road"}) {
    EXPECT_EQ(allocations_in_stepping(Simulation(folder.path(), rig), "AccelPedal", "VehicleSpeed"), 0U)
        << rig;
  }
}

TEST(Allocation, NoneInTheTicksOfACanBusUnderEveryFault) {
  const TargetFolder folder;
  folder.copy_shipped_target("window");
  expect_cases_to_play_without_allocating(folder);
}

TEST(Allocation, NoneInTheTicksOfAStateSpaceUnderEveryStep) {
  const TargetFolder folder;
  folder.write_target(integrator_target());
  const std::string round =
      play("In", R"("points": [[0, 0], [0.1, 5]])") + "," + wait_time(0.05, R"("label": "a")");
  folder.write_case("all", {{R"({"type": "REPEAT", "count": 50, "steps": [)" + round + "]}", force("Out", 1),
                             wait_time(0.1), release("Out"), set("ecu.gain", 2, R"("label": "b")"),
                             wait_until(compare("gt", "Sum", 20), 10)},
                            {compare("gt", "Sum", 20)}});
  expect_cases_to_play_without_allocating(folder);
  EXPECT_EQ(allocations_in_stepping(Simulation(folder.path()), "In", "Sum"), 0U);
}

TEST(Allocation, NoneInTicksWithStubsEventsRegistersAndPowerCycles) {
  const TargetFolder folder;
  const auto keys = [](const char* output) {
    return fmt::format(R"j("power": "Ignition", "nvm": ["edges"], "instances": {{"sum": "double"}},
        "memory": [{{"address": "0x40000000", "size": 64}}],
        "events": [{{"call": "OnEdge(2)", "when": {}}}],
        "stubs": {{"get": [{{"arguments": [0], "returns": {{"time": "ms"}}}}, {{"returns": "In"}}],
                  "put": {{"arguments": ["{}"]}}}})j",
                       compare("gt", "In", 0), output);
  };
  const std::string task = R"j({"call": "Step(&sum)", "period": 0.001})j";
  folder.write_target(
      {.source = R"(double get(int); void put(double); int edges;
      void OnEdge(int by) { edges += by; }
      void Step(double* sum) { *(volatile int*)0x40000000 = get(0); put(*sum += get(1)); })",
       .signals = R"("In": {"type": "f64"}, "Out": {"type": "f64"}, "PlantOut": {"type": "f64"},
      "Now": {"type": "i32"}, "Ignition": {"type": "bool", "initial": true})",
       .inputs = "",
       .outputs = R"("Now": {"address": "0x40000000", "type": "i32"})",
       .tasks = task,
       .ecu_keys = keys("Out"),
       .components =
           fmt::format(R"({{"name": "plant", "kind": "model", "sources": ["ecu.c"], "tasks": [{}], {}}})",
                       task, keys("PlantOut"))});
  folder.write_case("cycle",
                    {{set("In", 1), wait_time(0.01), set("Ignition", 0), wait_time(0.01), set("Ignition", 1)},
                     {eq("ecu.edges", 2)}});
  expect_cases_to_play_without_allocating(folder);
  EXPECT_EQ(allocations_in_stepping(Simulation(folder.path()), "In", "Out"), 0U);
}

}  // namespace
}  // namespace sils::test
