#include "vecu/build/probing_step.hpp"

#include <fmt/format.h>

#include "bus/os/files.hpp"
#include "vecu/observe/probes.hpp"

namespace sils::build {

void add_probing(BuildStep& step, std::uint32_t unit, const Compiler& compiler, const BuildRecipe& recipe) {
  const std::filesystem::path assembly = with_suffix(step.output, ".s");
  const std::filesystem::path probed = with_suffix(step.output, ".probed.s");
  const bool is_32_bit = recipe.profile.data_model == DataModel::kIlp32;
  const auto add_probes = [=]() -> std::string {
    const std::optional<std::string> text = observe::add_probes(os::read_file(assembly), unit, is_32_bit);
    if (!text) return assembly.string() + ":1: error: the code is too large to be observed\n";
    os::write_file(probed, *text);
    return {};
  };
  os::Command assemble{compiler.command, step.command.folder};
  assemble.arguments.insert(assemble.arguments.end(),
                            {is_32_bit ? "-m32" : "-m64", "-c", "-o", step.output, probed});
  // Each value then stays in memory between two statements, and each branch has its target in the code.
  std::vector<std::string> flags = {"-w",
                                    "-O0",
                                    "-fno-omit-frame-pointer",
                                    "-fno-jump-tables",
                                    "-fno-stack-protector",
                                    "-fno-lto",
                                    "-mno-red-zone",
                                    "-masm=att"};
  step.probing = {std::move(flags), assembly, add_probes, std::move(assemble)};
  step.tool_identity += fmt::format(" {} observes unit {}", SILS_VERSION, unit);
}

}  // namespace sils::build
