#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace sils::console {

/// Reads lines from a terminal, with history and completion. There can be only one at a time.
class LineEditor {
 public:
  /// Given the line up to the cursor, it says what the last word could become.
  using Completer = std::function<std::vector<std::string>(const std::string& line)>;

  LineEditor(std::filesystem::path history, Completer completer);
  LineEditor(const LineEditor&) = delete;
  LineEditor(LineEditor&&) = delete;
  LineEditor& operator=(const LineEditor&) = delete;
  LineEditor& operator=(LineEditor&&) = delete;
  ~LineEditor();

  /// Nothing at the end of the input.
  [[nodiscard]] std::optional<std::string> read(const std::string& prompt) const;
  /// Whether Ctrl-C was pressed since the last line was read.
  static bool was_interrupted();

 private:
  std::filesystem::path history_;
};

}  // namespace sils::console
