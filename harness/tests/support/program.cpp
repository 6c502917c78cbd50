#include "harness/tests/support/program.hpp"

#include <array>
#include <fstream>
#include <map>
#include <system_error>
#include <thread>

#include <fcntl.h>
#include <nlohmann/json.hpp>
#include <pty.h>
#include <sys/wait.h>

namespace sils::test {
namespace {

namespace fs = std::filesystem;

os::Descriptor create(const fs::path& file) {
  return os::Descriptor(::open(file.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR));
}

int shell_status(int wait_status) {
  return WIFSIGNALED(wait_status) ? 128 + WTERMSIG(wait_status) : WEXITSTATUS(wait_status);
}

}  // namespace

nlohmann::json Output::json() const {
  if (!nlohmann::json::accept(out)) throw std::runtime_error("stdout is not JSON:\n" + out + err);
  return nlohmann::json::parse(out);
}

Program::Program(const os::Command& command)
    : process_(command, {-1, create(streams_.path() / "out").get(), create(streams_.path() / "err").get()}) {}

Output Program::wait() {
  const int status = shell_status(process_.wait());
  return {status, os::read_file(streams_.path() / "out"), os::read_file(streams_.path() / "err")};
}

Output run_on_terminal(const os::Command& command) {
  int outer = -1;
  int inner = -1;
  if (::openpty(&outer, &inner, nullptr, nullptr, nullptr) != 0)
    throw std::system_error(errno, std::generic_category(), "cannot open a pseudo-terminal");
  const os::Descriptor screen(outer);
  os::Process process(command, {-1, inner, os::Descriptor(inner).get()});
  Output output;
  std::array<char, 4096> chunk{};
  for (ssize_t got = 0; (got = ::read(screen.get(), chunk.data(), chunk.size())) > 0;)
    output.out.append(chunk.data(), static_cast<std::size_t>(got));
  output.status = shell_status(process.wait());
  return output;
}

std::string sils_program() { return os::own_program().parent_path() / "sils"; }

std::vector<pid_t> descendants_of(pid_t ancestor) {
  std::map<std::string, std::vector<pid_t>> children;
  for (const fs::directory_entry& entry : fs::directory_iterator("/proc")) {
    const std::string name = entry.path().filename();
    if (name.find_first_not_of("0123456789") != std::string::npos) continue;
    children[process_status(std::stoi(name), "PPid")].push_back(std::stoi(name));
  }
  std::vector<pid_t> found = children[std::to_string(ancestor)];
  for (std::size_t index = 0; index < found.size(); ++index) {
    const std::vector<pid_t>& next = children[std::to_string(found[index])];
    found.insert(found.end(), next.begin(), next.end());
  }
  return found;
}

std::string process_status(pid_t id, const std::string& field) {
  std::ifstream status("/proc/" + std::to_string(id) + "/status");
  for (std::string line; std::getline(status, line);) {
    if (line.starts_with(field + ":")) return line.substr(line.find_first_not_of(" \t", field.size() + 1));
  }
  return {};
}

bool eventually(const std::function<bool()>& condition) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(4);
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  return true;
}

}  // namespace sils::test
