#pragma once

#include <filesystem>
#include <initializer_list>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "bus/base/input_error.hpp"
#include "bus/base/number.hpp"

namespace sils::inline base {

/// A JSON value that knows its position, so that every error has a file, a line and a path. Accessors throw
/// `InputError` if the value is of another kind.
class JsonNode {
 public:
  enum class Kind : std::uint8_t { kNull, kBoolean, kNumber, kString, kArray, kObject };

  [[nodiscard]] bool is(Kind kind) const { return kind_ == kind; }
  /// Returns the key of this value in its parent object.
  [[nodiscard]] const std::string& key() const { return key_; }
  [[nodiscard]] std::size_t line() const { return line_; }

  [[nodiscard]] bool boolean() const;
  [[nodiscard]] Number number() const;
  [[nodiscard]] double real() const { return static_cast<double>(number()); }
  [[nodiscard]] std::int64_t integer(std::int64_t lowest, std::int64_t highest) const;
  [[nodiscard]] const std::string& string() const;
  [[nodiscard]] const std::string& nonempty_string() const;
  /// Returns the index of the string in `names`. The error message calls the string `what`.
  [[nodiscard]] std::size_t choice(std::span<const std::string_view> names, std::string_view what) const;
  [[nodiscard]] std::span<const JsonNode> items() const;
  /// Returns the items of an array. Any other value is treated as a list of one item.
  [[nodiscard]] std::span<const JsonNode> one_or_many() const;
  [[nodiscard]] std::span<const JsonNode> members() const;

  [[nodiscard]] const JsonNode* find(std::string_view key) const;
  [[nodiscard]] const JsonNode& at(std::string_view key) const;
  /// These treat a missing key as empty or false.
  [[nodiscard]] std::span<const JsonNode> items_at(std::string_view key) const;
  [[nodiscard]] std::span<const JsonNode> members_at(std::string_view key) const;
  [[nodiscard]] std::string string_at(std::string_view key) const;
  [[nodiscard]] bool flag_at(std::string_view key) const;

  /// Rejects any key that is in neither list.
  void allow_keys(std::initializer_list<std::string_view> keys,
                  std::initializer_list<std::string_view> more_keys = {}) const;

  [[nodiscard]] Origin origin() const;
  [[noreturn]] void fail(std::string_view cause) const { origin().fail(cause); }
  /// Fails with "expected `what`, found ...".
  [[noreturn]] void fail_expected(std::string_view what) const;

 private:
  friend class JsonBuilder;
  friend class JsonCopy;

  Kind kind_ = Kind::kNull;
  std::size_t line_ = 0;
  Number number_ = 0;
  std::string text_;
  /// The root has no key, and keeps the file's name here.
  std::string key_;
  std::vector<JsonNode> children_;
  const JsonNode* parent_ = nullptr;
};

/// Nodes point to their parents, so a document must not move in memory.
using JsonDocument = std::shared_ptr<const JsonNode>;

/// Rejects invalid JSON, duplicate keys, more than 64 levels of nesting and more than two million values.
JsonDocument parse_json(std::string_view text, const std::string& shown_name);

}  // namespace sils::inline base
