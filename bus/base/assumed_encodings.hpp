#pragma once

#include <map>
#include <mutex>

#include "bus/base/encoding.hpp"

namespace sils::inline base {

/// Format 1 declares no encoding. This class reads its files as sils 0.1.0 did, so that stored approvals stay
/// valid, and remembers what it assumed. It is thread-safe.
class AssumedEncodings {
 public:
  struct Assumption {
    std::string encoding;
    TextKind kind = TextKind::kDocument;
    /// The bytes are valid both as Shift-JIS and as Windows-1252.
    bool is_ambiguous = false;
    /// The file was read as Shift-JIS, although its text does not look Japanese.
    bool is_doubtful = false;
  };

  /// `bytes` must not be UTF-8. Throws `InputError`, which ends with `advice`.
  DecodedText decode(const std::string& bytes, const std::string& shown_name, TextKind kind,
                     std::string_view advice);
  /// Records an assumption, and warns of it.
  void add(const std::string& shown_name, const Assumption& assumption, std::string_view advice);
  /// The key is the file's shown name.
  [[nodiscard]] std::map<std::string, Assumption> all() const;
  [[nodiscard]] std::optional<Assumption> find(const std::string& shown_name) const;

 private:
  mutable std::mutex mutex_;
  std::map<std::string, Assumption> files_;
};

}  // namespace sils::inline base
