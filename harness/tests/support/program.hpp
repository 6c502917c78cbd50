#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include <nlohmann/json_fwd.hpp>

#include "bus/os/files.hpp"
#include "bus/os/process.hpp"

namespace sils::test {

using Strings = std::vector<std::string>;

/// How a program ended, and what it printed.
struct Output {
  /// As a shell gives it: 128 + n after signal n.
  int status = 0;
  std::string out;
  std::string err;

  /// Throws unless the whole of `out` is one JSON value.
  [[nodiscard]] nlohmann::json json() const;
};

/// A program that runs beside the test, and ends with this object at the latest.
class Program {
 public:
  explicit Program(const os::Command& command);

  [[nodiscard]] pid_t id() const { return process_.id(); }
  Output wait();

 private:
  os::TemporaryFolder streams_;
  os::Process process_;
};

/// Both streams go to one pseudo-terminal, and come back in `out`.
Output run_on_terminal(const os::Command& command);

/// The `sils` that was built with the tests.
std::string sils_program();

/// Children, their children, and so on.
std::vector<pid_t> descendants_of(pid_t ancestor);
/// A field of /proc/ID/status, such as "State". Empty once the process is gone.
std::string process_status(pid_t id, const std::string& field);

/// Polls until it holds. The limit is minutes, so that only a fault reaches it and never load.
bool eventually(const std::function<bool()>& condition);

}  // namespace sils::test
