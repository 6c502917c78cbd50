#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace sils::project {

struct DraftOptions {
  /// Each entry is a file, or a folder to search.
  std::vector<std::string> sources;
  /// This is the target file to write, or its folder.
  std::filesystem::path target = ".";
  std::vector<std::string> include;
  std::vector<std::string> flags;
  /// This period is used for tasks whose period the code does not show.
  std::optional<double> period_seconds;
  bool overwrite = false;
  /// If the sources need an encoding and this is empty, the draft declares the likely one.
  std::string encoding;
};

struct Draft {
  std::string target_file;
  /// The name is empty if no output was found to check.
  std::string case_file;
  std::size_t input_count = 0;
  std::size_t output_count = 0;
  std::size_t stub_count = 0;
  std::vector<std::string> init;
  std::vector<std::string> tasks;
  std::vector<std::string> notes;
  std::vector<std::string> open_questions;
  /// A draft is ready if it has a task and a case, and builds and binds without changes.
  bool is_ready = false;
};

/// Writes a target and a smoke case for the sources. If the sources do not compile or a file already exists,
/// it writes neither and throws `InputError`.
Draft draft_target(const DraftOptions& options);

}  // namespace sils::project
