#pragma once

#include <map>

#include "vecu/bind/c_path.hpp"
#include "vecu/debug/source_map.hpp"
#include "vecu/debug/variable_map.hpp"

namespace sils::bind {

/// A line of the ECU's sources. The function and the statement still name it when lines move.
struct CodeLine {
  std::string function;
  /// This is the line's text, with single spaces, and without comments and outer braces.
  std::string statement;
  std::string file;
  int line = 0;

  auto operator<=>(const CodeLine&) const = default;
};

struct DataName {
  /// This is a C path or the address of a register. It is empty for the stack and the heap.
  std::string path;
  /// This is the whole variable that the path starts with.
  std::string variable;
  bool is_aggregate = false;
};

/// Translates between the addresses of one build of an ECU and names that all its builds have. Addresses of
/// data are as in `runtime::Preemption`. Only one thread may use this object.
class CodePlaces {
 public:
  CodePlaces(const std::filesystem::path& library, const build::BuildRecipe& recipe);

  /// Returns null for code that is not the ECU's own: that of a pack, and the kernel that a pack runs.
  const CodeLine* line_at(std::uint64_t offset);
  [[nodiscard]] DataName name_of(const runtime::RegisterRange& data) const;

  [[nodiscard]] bool has_function(const std::string& name) const;
  /// Returns the code of the function's lines that contain the statement.
  std::vector<runtime::RegisterRange> code_of(const std::string& function, const std::string& statement);
  /// Returns a range for each variable that the path can mean, because static variables can share a name.
  [[nodiscard]] std::vector<runtime::RegisterRange> data_of(const std::string& path) const;

 private:
  const std::string& statement_at(const std::string& file, int line);

  CScope scope_;
  debug::SourceMap source_map_;
  debug::VariableMap variables_;
  std::filesystem::path mirror_;
  bool has_freertos_;
  std::map<std::uint64_t, std::optional<CodeLine>> lines_;
  std::map<std::string, std::vector<std::string>> statements_;
};

}  // namespace sils::bind
