#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "vecu/build/ecu_builder.hpp"

namespace sils::build {

/// What a pack makes from the target's keys and files.
struct GeneratedCode {
  struct File {
    /// The path is relative to the pack's folder, and says how the file is used.
    std::string path;
    std::string text;
  };

  std::vector<File> files;
  std::vector<std::string> task_names;
  std::vector<NamedHandler> handlers;
  /// These are shown as warnings of the component.
  std::vector<std::string> notes;
  std::vector<std::filesystem::path> files_read;
};

/// A support pack is C code that comes with `sils`, and stands in for a part of the chip or for its operating
/// system. The place of a file in the pack's folder says how it is used:
///
/// | include/  | The firmware finds these headers after its own |
/// | override/ | The firmware finds these headers before its own |
/// | driver/   | These sources are built as the firmware's own are, but without debug info |
/// | ports/    | These sources have debug info, so that a target can name their variables |
///
/// Any other source is plain C without hooks and without debug info.
struct SupportPack {
  std::string_view name;
  /// This is a folder of `vecu/platform`.
  std::string_view folder;
  /// Code without hooks may write to this memory only at power-up, or to a register that is being accessed.
  std::vector<runtime::ChipMemory> chip_memory;
  /// These come before the firmware's own flags.
  std::vector<std::string> flags;
  /// These flags are left out if one of the firmware's own flags contains `macro_prefix`.
  std::vector<std::string> macros;
  std::string_view macro_prefix;
  /// This other pack is added if the target does not list it.
  std::string_view needs;
  bool needs_32_bits = false;
  /// The start-up is not over before the pack's scheduler runs tasks.
  bool has_scheduler = false;
  /// A function that nobody defines, and whose name starts so, does nothing and is listed as not modelled.
  std::string_view unmodelled_prefix;
  /// Returns true for a source of the firmware that the pack stands in for. The function may be null.
  bool (*replaces)(const std::filesystem::path& source) = nullptr;
  /// Throws `InputError`. The function may be null.
  GeneratedCode (*generate)(const BuildRecipe& recipe) = nullptr;
  /// These sources run in each tick, and carry no data of the firmware, so `sils why` does not observe them.
  /// The text has a space before and after each name.
  std::string_view unobserved;
};

std::span<const SupportPack> support_packs();
std::vector<const SupportPack*> packs_of(const BuildRecipe& recipe);
bool has_scheduler(const BuildRecipe& recipe);
/// Returns null if no pack of the recipe stands in for this source.
const SupportPack* pack_that_replaces(const std::filesystem::path& source, const BuildRecipe& recipe);

inline constexpr std::string_view kCortexM = "cortex-m";
inline constexpr std::string_view kFreeRtos = "freertos";
inline constexpr std::string_view kOsek = "osek";
inline constexpr std::string_view kStm32Hal = "stm32-hal";

/// The pack stm32-hal sends its frames through this stub. A frame that goes to no bus gives the warning.
inline constexpr std::string_view kCanTransmit = "sils_can_transmit";
inline constexpr std::string_view kCanWithoutBus =
    R"(frames are dropped, because their CAN peripheral is not under "can")";

}  // namespace sils::build
