#pragma once

#include <functional>
#include <string>
#include <unordered_map>
#include <vector>

#include "bus/base/json_document.hpp"
#include "bus/base/json_output.hpp"
#include "bus/signal/conversion.hpp"
#include "bus/signal/signal.hpp"
#include "bus/signal/time.hpp"

namespace sils::inline signal {

/// The signals that a target declares, in the order of their ids.
class SignalCatalog {
 public:
  SignalCatalog() = default;
  /// Reads an object that maps names to declarations. Errors say that the signals belong to `owner`.
  SignalCatalog(std::span<const JsonNode> declarations, std::string owner);

  /// Adds a signal that the target does not declare itself.
  void add(Signal signal);
  /// Returns the reason why no signal has this name, if the reason is known.
  using Explainer = std::function<std::optional<std::string>(const std::string& name)>;
  void set_explainer(Explainer explainer) { explainer_ = std::move(explainer); }
  [[nodiscard]] bool can_explain(const std::string& name) const { return explainer_ && explainer_(name); }

  [[nodiscard]] const std::vector<Signal>& all() const { return signals_; }
  [[nodiscard]] SignalId size() const { return static_cast<SignalId>(signals_.size()); }
  [[nodiscard]] const Signal& operator[](SignalId id) const { return signals_[id]; }
  [[nodiscard]] std::optional<SignalId> find(const std::string& name) const;
  /// Returns the error message for an unknown signal, with the nearest name.
  [[nodiscard]] std::string describe_missing(const std::string& name) const;
  [[nodiscard]] SignalId require(const std::string& name, const JsonNode& where) const;

 private:
  std::string owner_;
  std::vector<Signal> signals_;
  std::unordered_map<std::string, SignalId> ids_;
  Explainer explainer_;
};

Signal read_signal(const JsonNode& declaration, std::string name);

/// Rejects a name that a target must not declare.
void check_declared_name(const std::string& name, const JsonNode& where);

/// Reads a number, a boolean, or one of the signal's enum names.
Number read_literal(const JsonNode& node, const Signal& signal);

/// Returns why the signal cannot be set to this number, or nothing if it can.
std::optional<std::string> refuse_value(Number number, const Signal& signal);

/// Reads a literal within the signal's type and range.
Value read_value(const JsonNode& node, const Signal& signal);

/// Reads a value of the signal's type, without checking its range. A float may also be "NaN", "inf" or
/// "-inf".
Value read_unbounded_value(const JsonNode& node, const Signal& signal);

double read_nonnegative(const JsonNode& node);

/// Reads a whole number, or a hexadecimal string such as `example`.
std::uint64_t read_hexadecimal(const JsonNode& node, std::int64_t highest, std::string_view example);

/// Reads the keys "factor" and "offset" of an object.
Scaling read_scaling(const JsonNode& object);

/// Returns nothing if the time is beyond `kLongestTimeNs`.
std::optional<std::int64_t> nanoseconds_from(Number seconds);
std::int64_t read_nanoseconds(const JsonNode& seconds);

Tick whole_ticks(Number seconds, TimeBase time, const Origin& where);
/// Reads a positive or negative time in seconds, which must be a whole number of ticks.
Tick read_signed_ticks(const JsonNode& seconds, TimeBase time);
Tick read_ticks(const JsonNode& seconds, TimeBase time);

/// Rejects a "format" that this version does not read.
int check_format(const JsonNode& root, int newest = 1);

/// Returns the signal's declaration as it would appear in a target file.
Json declaration_json(const Signal& signal);

}  // namespace sils::inline signal
