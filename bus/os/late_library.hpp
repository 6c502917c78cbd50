#pragma once

#include <functional>
#include <optional>
#include <string>

/// These functions serve libraries that only some commands need.
namespace sils::os {

/// Loads the library if it is not loaded yet. `job` ends the message of the `InputError`, as in "reads zip
/// archives".
void* find_in_library(const char* library, const char* function, const char* job);

/// Runs `work` in a fork, for a library that a damaged file can crash. Returns nothing if `work` crashes,
/// throws, or takes longer than `most_seconds`.
std::optional<std::string> run_in_fork(const std::function<std::string()>& work, unsigned most_seconds);

}  // namespace sils::os
