#pragma once

#include <memory>
#include <vector>

#include "bus/base/input_error.hpp"
#include "bus/formula/formula.hpp"
#include "bus/mdf/contents.hpp"
#include "bus/signal/conversion.hpp"

namespace sils::mdf {

struct Physical {
  Number number = 0;
  /// This is null unless the conversion gives a text.
  const std::string* text = nullptr;
};

/// Turns raw values into physical values, as a CC block says.
class ConversionRule {
 public:
  /// `place` names the channel in errors.
  static std::shared_ptr<const ConversionRule> read(const BlockFile& file, const Layout& layout,
                                                    const Origin& place);

  /// The number of a text is its raw value. If the other values have one linear scaling, the raw value gets
  /// that scaling too, as in a DBC. With any other scaling, the number is NaN.
  [[nodiscard]] Physical apply(Number raw) const;
  /// Returns each text with the number of its first raw value.
  [[nodiscard]] std::vector<EnumEntry> texts() const;

 private:
  class Reader;

  /// An entry of a table of texts has either a text or a rule of its own.
  struct Outcome {
    std::string text;
    std::shared_ptr<const ConversionRule> rule;
  };

  [[nodiscard]] bool is_identity() const;
  [[nodiscard]] double look_up(double raw) const;
  /// Returns the number of the entry that has the value. That is the number of entries if none has it.
  [[nodiscard]] std::size_t entry_of(Number raw) const;
  [[nodiscard]] Physical apply_outcome(const Outcome& outcome, Number raw) const;

  ConversionType type_ = ConversionType::kIdentity;
  bool has_integer_input_ = false;
  Scaling scaling_;
  formula::Formula formula_;
  std::vector<double> parameters_;
  /// The raw value of each entry of a table, or the lower end of its range.
  std::vector<double> keys_;
  std::vector<double> upper_ends_;
  /// The last of `values_` or `outcomes_` is the default, if the type has one.
  std::vector<double> values_;
  std::vector<Outcome> outcomes_;
  bool has_scaled_entry_ = false;
};

}  // namespace sils::mdf
