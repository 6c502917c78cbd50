#include "vecu/build/support_packs.hpp"

#include "bus/base/hasher.hpp"
#include "bus/base/text.hpp"
#include "bus/os/files.hpp"
#include "vecu/build/platform_files.hpp"

namespace sils::build {

std::span<const SupportPack> support_packs() {
  static const std::array packs = {SupportPack{
      kCortexM,
      {"include/arm_acle.h", "cortex_m.h", "cortex_m_instructions.c", "cortex_m_nvic.c", "cortex_m_timers.c"},
      {{0xE000'0000, 0x2000}, {0xE000'E000, 0x1000}},
      // The compilers for ARM have these two as their default.
      {"-fshort-enums", "-funsigned-char"},
      {"-D__ARM_ACLE=200", "-D__ARM_FEATURE_LDREX=7", "-D__ARM_ARCH=7", "-D__ARM_ARCH_7EM__=1",
       "-D__ARM_ARCH_ISA_THUMB=2", "-D__ARM_ARCH_PROFILE=77"},
      "__ARM_ARCH"}};
  return packs;
}

SupportFiles write_support_files(const std::vector<std::string>& packs,
                                 const std::vector<std::string>& own_flags,
                                 const std::filesystem::path& folder) {
  SupportFiles support{.flags = {"-isystem", folder / "include"}};
  std::vector<std::string_view> files = {"include/sils/firmware.h", "link.h", "access_hooks.c", "hooks.c",
                                         "requests.c"};
  for (const SupportPack& pack : support_packs()) {
    if (std::ranges::count(packs, pack.name) == 0) continue;
    files.insert(files.end(), pack.files.begin(), pack.files.end());
    if (std::ranges::none_of(own_flags,
                             [&](const std::string& flag) { return contains(flag, pack.macro_prefix); }))
      support.flags.insert(support.flags.end(), pack.macros.begin(), pack.macros.end());
    support.flags.insert(support.flags.end(), pack.flags.begin(), pack.flags.end());
  }
  Hasher hasher;
  for (const std::string_view name : files) {
    const std::filesystem::path file = folder / name;
    const std::string_view text = platform_files(file.filename().native()).value_or("");
    hasher.add_text(text);
    if (!std::filesystem::exists(file) || os::read_file(file) != text) os::write_file(file, text);
    if (name.ends_with(".c")) support.sources.push_back(file);
  }
  support.identity = hasher.hex();
  return support;
}

}  // namespace sils::build
