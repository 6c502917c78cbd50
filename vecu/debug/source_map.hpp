#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

struct Dwfl;
struct Dwfl_Module;

namespace sils::debug {

struct SourceFrame {
  std::string function;
  std::string file;
  int line = 0;

  bool operator==(const SourceFrame&) const = default;
};

/// The code from `start` up to `end` belongs to one line.
struct LineCode {
  std::string file;
  int line = 0;
  std::uint64_t start = 0;
  std::uint64_t end = 0;
};

/// Maps addresses in a library's code to source lines.
class SourceMap {
 public:
  explicit SourceMap(const std::filesystem::path& library);

  /// Returns the innermost frame first. Inlined functions give several frames; code without debug info gives
  /// none.
  [[nodiscard]] std::vector<SourceFrame> frames_at(std::uint64_t offset) const;
  [[nodiscard]] std::vector<LineCode> lines() const;

 private:
  struct EndSession {
    void operator()(Dwfl* session) const;
  };

  std::unique_ptr<Dwfl, EndSession> session_;
  Dwfl_Module* module_ = nullptr;
};

}  // namespace sils::debug
