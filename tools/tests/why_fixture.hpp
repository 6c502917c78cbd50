#pragma once

#include <set>
#include <sstream>

#include <nlohmann/json.hpp>

#include "harness/tests/support/target_folder.hpp"

namespace sils::test {

class Why : public testing::Test, public TargetFolder {
 protected:
  /// Runs `sils why case --json --quick` with further arguments.
  [[nodiscard]] nlohmann::json why(Strings arguments = {}) const {
    arguments.insert(arguments.begin(), {"why", "case", "--json", "--quick"});
    const Output output = sils(arguments);
    EXPECT_TRUE(exits(output, 0));
    return output.json();
  }

  /// The case sets In to 3 at 5 ms, and expects an Out that no test program gives at 10 ms.
  void write_failing_case() const {
    write_case("case", {{wait_time(0.005), set("In", 3), wait_time(0.005)}, {eq("Out", -99)}});
  }

  /// Each line of the file that ends in "// yes" must be a cause, and none that ends in "// no".
  void expect_marked_lines(const nlohmann::json& found, const std::string& file = "ecu.c") const {
    EXPECT_EQ(found.at("same_trace"), true);
    std::set<int> causes;
    for (const char* list : {"writes", "decisions", "skipped", "sources", "others"}) {
      for (const nlohmann::json& cause : found.at(list)) {
        if (cause.at("file") == file) causes.insert(cause.at("line").get<int>());
      }
    }
    std::istringstream lines(read(file));
    int number = 1;
    for (std::string line; std::getline(lines, line); ++number) {
      if (!line.ends_with("// yes") && !line.ends_with("// no")) continue;
      EXPECT_EQ(causes.contains(number), line.ends_with("yes")) << file << ":" << number << ": " << line;
    }
  }

  /// Returns the latest entry of a list that is about that variable, or null.
  static nlohmann::json entry(const nlohmann::json& list, const std::string& variable) {
    const auto found = std::ranges::find(list, variable, [](const nlohmann::json& one) {
      return one.at("variable").is_string() ? one.at("variable").get<std::string>() : "";
    });
    return found != list.end() ? *found : nlohmann::json();
  }

  static std::string summaries(const nlohmann::json& list) {
    std::string text;
    for (const nlohmann::json& cause : list) text += cause.at("summary").get<std::string>() + "\n";
    return text;
  }
};

}  // namespace sils::test
