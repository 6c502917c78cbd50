#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace sils::rewrite {

/// Says where each line of a preprocessor's output comes from.
class LineMarkers {
 public:
  struct Place {
    /// The name is as the compiler saw it. It is empty for a marker's own line.
    std::string_view file;
    std::size_t line = 0;
  };

  explicit LineMarkers(std::string_view preprocessed);

  /// Lines count from 1.
  [[nodiscard]] Place place_of(std::size_t line) const;

 private:
  struct Marker {
    std::size_t own_line = 0;
    std::size_t next_line = 0;
    std::string file;
  };

  std::vector<Marker> markers_;
};

/// Returns the text between the quotes of a C string literal.
std::string unquote(std::string_view literal);

}  // namespace sils::rewrite
