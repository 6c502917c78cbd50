#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include <sys/types.h>

#include "bus/os/descriptor.hpp"

namespace sils::os {

struct Command {
  /// The program, which is looked up on PATH, and its arguments.
  std::vector<std::string> arguments;
  std::filesystem::path folder;
  /// "NAME=value". Only PATH, HOME, TMPDIR and LD_LIBRARY_PATH are inherited, unless given, so that neither
  /// secrets nor stray settings reach compilers and ECU code.
  std::vector<std::string> environment;
  /// Without address randomisation, so that code which depends on addresses still repeats.
  bool fixed_addresses = false;
  /// Runs in the child, where it must not allocate. If it returns false, the program does not start.
  std::function<bool()> confine;
};

/// A child process in a process group of its own. The whole group ends with this object.
class Process {
 public:
  /// `descriptors[n]` becomes the child's descriptor n, and -1 stands for /dev/null.
  Process(const Command& command, const std::vector<int>& descriptors);
  Process(const Process&) = delete;
  Process(Process&&) = delete;
  Process& operator=(const Process&) = delete;
  Process& operator=(Process&&) = delete;
  ~Process();

  [[nodiscard]] pid_t id() const { return id_; }
  void signal_group(int signal) const;
  /// Waits for the process to end, ends the rest of its group, and returns its wait status.
  int wait();
  int kill();
  /// Gives the process a while to end by itself.
  void wait_until_ended(std::chrono::duration<double> limit) const;

 private:
  pid_t id_ = 0;
  std::optional<int> status_;
};

struct Pipe {
  Descriptor read_end;
  Descriptor write_end;
};
Pipe make_pipe();

struct CommandResult {
  bool succeeded = false;
  /// Standard output and standard error together.
  std::string output;
};
CommandResult run_command(const Command& command);

std::optional<std::filesystem::path> find_program(const std::string& name);
std::filesystem::path own_program();
/// Where one of the programs that belong to `sils` should be.
std::filesystem::path helper_program(std::string_view name);
std::optional<std::string> environment_variable(const char* name);

/// The cores that this process may use.
unsigned available_cores();

/// How many files this process may have open.
std::size_t descriptor_limit();

/// Runs `work` on that many threads, the calling one among them, and rethrows the first exception.
void run_in_parallel(std::size_t threads, const std::function<void()>& work);

/// For `main`: on Ctrl-C or a request to terminate, end every `Process` and its descendants first, and
/// remove every `ScratchFolder`.
void end_children_on_termination();

/// "SIGSEGV (Segmentation fault)"
std::string describe_signal(int signal);

}  // namespace sils::os
