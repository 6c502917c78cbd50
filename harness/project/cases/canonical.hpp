#pragma once

#include <functional>
#include <initializer_list>
#include <string>
#include <string_view>

#include "bus/base/json_document.hpp"

/// Each JSON value has one canonical text, regardless of its layout. Approvals hash this text, so it must
/// never change.
namespace sils::project {

/// Keys are sorted, and numbers are in their shortest form. `left_out` applies only to the top-level keys.
std::string canonical(const JsonNode& value, std::initializer_list<std::string_view> left_out = {});

/// A plain name is returned unchanged. Any other text is put in single quotes.
std::string canonical_string(std::string_view text);

/// Returns 64 hexadecimal digits.
std::string sha256(std::string_view bytes);
/// Works like `sha256` for the pieces that `produce` passes to its argument.
std::string sha256_of_pieces(
    const std::function<void(const std::function<void(std::string_view)>&)>& produce);

}  // namespace sils::project
