#include "vecu/build/compiler_messages.hpp"

#include <fmt/format.h>

#include "bus/base/text.hpp"

namespace sils::build {

std::string shorten(const std::string& messages) {
  constexpr std::size_t kLongest = 6000;
  // An error can come after any number of warnings.
  std::size_t error = messages.size() > kLongest ? messages.find("error: ") : std::string::npos;
  // The linker's own messages do not have that word, and only the driver's last line does.
  if (error != std::string::npos && (messages.substr(error).starts_with("error: ld returned") ||
                                     messages.substr(error).starts_with("error: linker command")))
    error = std::string::npos;
  const std::size_t start = error == std::string::npos ? 0 : messages.rfind('\n', error) + 1;
  return printable(trim(messages.substr(start, kLongest))) +
         (messages.size() > start + kLongest ? "\n..." : "");
}

std::string advice_for(const std::string& errors, const BuildProfile& profile) {
  const auto mentions = [&](const char* text) { return errors.find(text) != std::string::npos; };
  const bool has_foreign_assembly = mentions("no such instruction") ||
                                    mentions("invalid instruction mnemonic") ||
                                    mentions("unknown register name") || mentions("constraint in");
  if (has_foreign_assembly && !profile.is_firmware) {
    return "\nThis is assembly for another processor. Give the function that contains it a stub with "
           R"("replace": true. For a Cortex-M, give the component "platform": ["cortex-m"].)";
  }
  if (profile.data_model == DataModel::kIlp32) {
    const bool lacks_multilib = mentions("bits/libc-header-start.h") || mentions("gnu/stubs-32.h") ||
                                mentions("crti.o") || mentions("skipping incompatible");
    return lacks_multilib ? fmt::format("\n{}", kInstallMultilib) : "";
  }
  return mentions("#error") && (mentions("long") || mentions("LONG"))
             ? "\nIf the code expects a 32-bit long, give the component \"data_model\": \"ilp32\"."
             : "";
}

}  // namespace sils::build
