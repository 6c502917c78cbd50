#pragma once

#include "vecu/build/support_packs.hpp"

namespace sils::build {

struct SupportSource {
  /// `SupportPack` describes these.
  enum class Kind : std::uint8_t { kPlain, kDriver, kPorts };

  std::filesystem::path file;
  Kind kind = Kind::kPlain;
  /// An observed build logs its work. The hooks are not logged.
  bool is_observed = false;
};

/// The C files that every firmware needs, and those of its packs.
struct SupportFiles {
  std::vector<SupportSource> sources;
  /// Any compiler that reads the firmware needs these flags. The first go before its own include folders.
  std::vector<std::string> first_flags;
  std::vector<std::string> include_flags;
  std::vector<std::string> flags;
  /// The text changes with the content of the files.
  std::string identity;
  /// This has no files.
  GeneratedCode generated;
};

void write_if_changed(const std::filesystem::path& file, std::string_view text);

/// Returns the linker script for code that can be tuned, and is no firmware.
std::filesystem::path write_tunable_script(const std::filesystem::path& folder);

/// Returns the source of the hook that an observed build calls.
std::filesystem::path write_observer(const std::filesystem::path& folder);

/// Writes the files below `folder`, as far as they are not there. Throws `InputError`.
SupportFiles write_support_files(const BuildRecipe& recipe, const std::filesystem::path& folder);

/// Writes the source of the variable `os`, in which the worker shows these tasks.
SupportSource write_task_view(const std::vector<std::string>& task_names,
                              const std::filesystem::path& folder);

}  // namespace sils::build
