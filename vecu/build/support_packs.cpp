#include "vecu/build/support_packs.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "vecu/build/osek_pack.hpp"
#include "vecu/build/stm32_hal_pack.hpp"

namespace sils::build {
namespace {

SupportPack cortex_m_pack() {
  return {.name = kCortexM,
          .folder = "cortex_m",
          .chip_memory = {{{0xE000'0000, 0x2000}}, {{0xE000'E000, 0x1000}}},
          // The compilers for ARM have these two as their default.
          .flags = {"-fshort-enums", "-funsigned-char"},
          .macros = {"-D__ARM_ACLE=200", "-D__ARM_FEATURE_LDREX=7", "-D__ARM_ARCH=7", "-D__ARM_ARCH_7EM__=1",
                     "-D__ARM_ARCH_ISA_THUMB=2", "-D__ARM_ARCH_PROFILE=77"},
          .macro_prefix = "__ARM_ARCH"};
}

/// The heaps in MemMang are plain C, so they stay.
bool is_freertos_port(const std::filesystem::path& source) {
  const std::filesystem::path file = source.lexically_normal();
  const auto portable = std::ranges::find(file, "portable");
  if (portable == file.end() || file.parent_path().filename() == "MemMang") return false;
  std::filesystem::path kernel;
  std::for_each(file.begin(), portable, [&](const std::filesystem::path& part) { kernel /= part; });
  // Other libraries have a folder of that name too.
  return std::filesystem::exists(kernel / "tasks.c");
}

GeneratedCode configure_freertos(const BuildRecipe& recipe) {
  const bool has_heap = std::ranges::any_of(find_sources(recipe), [](const std::filesystem::path& file) {
    return file.stem().native().starts_with("heap_");
  });
  // Version 11 builds the idle task's name letter by letter, so the build does not find it.
  return {.files = {{"include/sils_freertos_heap.h",
                     fmt::format("#define SILS_FIRMWARE_HAS_HEAP {:d}\n", has_heap)}},
          .task_names = {"IDLE"}};
}

SupportPack freertos_pack() {
  return {.name = kFreeRtos,
          .folder = "freertos",
          .has_scheduler = true,
          .replaces = is_freertos_port,
          .generate = configure_freertos};
}

}  // namespace

std::span<const SupportPack> support_packs() {
  static const std::array packs = {cortex_m_pack(), freertos_pack(), osek_pack(), stm32_hal_pack()};
  return packs;
}

std::vector<const SupportPack*> packs_of(const BuildRecipe& recipe) {
  std::vector<const SupportPack*> packs;
  for (const SupportPack& pack : support_packs()) {
    if (recipe.has_pack(pack.name)) packs.push_back(&pack);
  }
  return packs;
}

bool has_scheduler(const BuildRecipe& recipe) {
  return std::ranges::any_of(packs_of(recipe), &SupportPack::has_scheduler);
}

const SupportPack* pack_that_replaces(const std::filesystem::path& source, const BuildRecipe& recipe) {
  for (const SupportPack* pack : packs_of(recipe)) {
    if (pack->replaces != nullptr && pack->replaces(source)) return pack;
  }
  return nullptr;
}

}  // namespace sils::build
