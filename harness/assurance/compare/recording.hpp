#pragma once

#include <filesystem>
#include <functional>
#include <memory>

#include "bus/signal/time.hpp"
#include "harness/project/series/series_file.hpp"

namespace sils::assurance {

/// Says when a signal was sampled. Samples with the same time count as one.
struct Sampling {
  std::int64_t count = 0;
  std::int64_t first_ns = 0;
  std::int64_t last_ns = 0;
  std::int64_t shortest_gap_ns = kNever;
  std::int64_t longest_gap_ns = 0;
  /// All values are whole numbers.
  bool is_whole = true;

  void add(std::int64_t time_ns);
  [[nodiscard]] std::int64_t mean_gap_ns() const {
    return count < 2 ? kNever : (last_ns - first_ns) / (count - 1);
  }
  /// Is true for the samples of a logger or a cyclic task, and false for a list of changes.
  [[nodiscard]] bool is_cyclic() const;
};

/// A trace, a table or an MDF file. Errors throw `InputError`.
class Recording {
 public:
  enum class Format : std::uint8_t { kTrace, kMdf, kWorkbook, kText };

  struct Choice {
    /// The position in `signals()`.
    std::size_t signal = 0;
    /// Texts in the file stand for these values.
    std::vector<EnumEntry> names;
  };
  struct Timing {
    /// The order is that of the choices.
    std::vector<Sampling> samplings;
    std::int64_t end_ns = 0;
  };
  using Take = std::function<void(std::size_t choice, Point)>;
  /// Passes on some more points. Returns the time up to which no point is left, or `kNever` at the end.
  using Feed = std::function<std::int64_t(const Take&)>;

  Recording() = default;
  Recording(const Recording&) = delete;
  Recording(Recording&&) = delete;
  Recording& operator=(const Recording&) = delete;
  Recording& operator=(Recording&&) = delete;
  virtual ~Recording() = default;

  [[nodiscard]] virtual std::string shown_name() const = 0;
  /// No two signals have the same name.
  [[nodiscard]] virtual const std::vector<Signal>& signals() const = 0;
  /// Returns the name in `signals()` for another name that the format allows, or else the same name.
  [[nodiscard]] virtual std::string full_name(const std::string& name) const { return name; }
  [[nodiscard]] virtual std::vector<EnumEntry> texts(std::size_t signal) const {
    return signals()[signal].enumeration;
  }
  /// Is true for an MDF channel without a valid sample.
  [[nodiscard]] virtual bool is_empty(std::size_t /*signal*/) const { return false; }

  /// Reads the whole file, so that damage anywhere is found. Later readings have the same choices.
  virtual Timing read_timing(std::vector<Choice> choices) = 0;
  /// A sample that repeats a value may be left out, except where `needs_each_sample` is set for the choice.
  [[nodiscard]] virtual Feed read(std::vector<bool> needs_each_sample) const = 0;
};

Recording::Format format_of_recording(const std::filesystem::path& file);
std::unique_ptr<Recording> open_recording(const std::filesystem::path& file, project::SeriesOptions options);

}  // namespace sils::assurance
