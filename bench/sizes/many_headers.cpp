#include "bench/sizes/many_headers.hpp"

#include <fmt/format.h>

#include "bench/workloads.hpp"

namespace sils::bench {
namespace {

constexpr int kFiles = 1000;

/// Writes the project, and builds it with `sils` and with ninja.
class ManyHeaders {
 public:
  ManyHeaders() {
    const std::filesystem::path& folder = folder_.path();
    for (int index = 0; index < kFiles; ++index) {
      os::write_file(
          folder / fmt::format("include/Rte_{}.h", index),
          fmt::format(
              "#ifndef RTE_{0}_H\n#define RTE_{0}_H\nextern int port_{0};\nvoid run_{0}(void);\n#endif\n",
              index));
      os::write_file(
          folder / fmt::format("source/swc_{}.c", index),
          fmt::format(
              "#include \"Rte.h\"\nint port_{0};\nvoid run_{0}(void) {{ port_{0} = port_{1} + 1; }}\n", index,
              (index + 1) % kFiles));
    }
    os::write_file(folder / "include/Rte.h", repeated(kFiles, "#include \"Rte_{0}.h\"\n"));
    os::write_file(folder / "target.json", R"({"name": "headers", "signals": {"Out": {"type": "i32"}},
 "components": [{"name": "ecu", "kind": "vecu", "sources": ["source/*.c"], "include": ["include"],
                 "tasks": [{"call": "run_0", "period": 0.01}], "outputs": {"Out": "port_0"}}]})");
    os::write_file(
        folder / "ninja/build.ninja",
        fmt::format("rule cc\n  command = cc -g -O2 -fPIC -I../include -MD -MF $out.d -c $in -o $out\n"
                    "  depfile = $out.d\n  deps = gcc\nrule link\n  command = cc -shared $in -o $out\n"
                    "{}build ecu.so: link{}\n",
                    repeated(kFiles, "build {0}.o: cc ../source/swc_{0}.c\n"), repeated(kFiles, " {0}.o")));
    for (const CommandLine& command : {sils(), ninja()}) measure(command, {.one_core = false});
  }

  [[nodiscard]] CommandLine sils() const { return sils_command(folder_.path(), {"build"}); }
  [[nodiscard]] CommandLine ninja() const { return {"ninja", "-C", folder_.path() / "ninja"}; }

 private:
  os::TemporaryFolder folder_;
};

}  // namespace

void register_header_benchmarks(Scoreboard& scoreboard) {
  // The project is built when it is first needed, because a filter may skip its benchmarks.
  const auto project = [held = std::make_shared<std::optional<ManyHeaders>>()]() -> const ManyHeaders& {
    return *held ? **held : held->emplace();
  };
  add_benchmark("headers/ninja", scoreboard, [=] { return measure(project().ninja(), {}); });
  add_benchmark("headers/sils", scoreboard, [=] { return measure(project().sils(), {}); });
}

bool report_headers(const Scoreboard& scoreboard) {
  return scoreboard.report_ratio("time: build with nothing to do / ninja", "headers/sils", "headers/ninja", 0,
                                 10);
}

}  // namespace sils::bench
