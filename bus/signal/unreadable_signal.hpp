#pragma once

#include "bus/base/input_error.hpp"

namespace sils::inline signal {

/// One signal of a recording cannot be read. The other signals of the file may be fine.
class UnreadableSignal : public InputError {
 public:
  UnreadableSignal(const Origin& place, std::string_view cause) : InputError(place.message(cause)) {}
};

}  // namespace sils::inline signal
