#pragma once

#include <cstdint>

/// The numbers of the MDF 4 format, for reading and for writing.
namespace sils::mdf {

/// A block's position in the file, or 0 for none.
using Link = std::uint64_t;

/// The header block follows the identification.
inline constexpr std::size_t kIdentificationBytes = 64;
inline constexpr std::size_t kBlockHeadBytes = 24;

enum class ChannelType : std::uint8_t {
  kValue,
  kVariableLength,
  kMaster,
  kVirtualMaster,
  kSynchronisation,
  kMaximumLength,
  kVirtual
};

enum class SyncType : std::uint8_t { kNone, kTime, kAngle, kDistance, kIndex };

enum class DataType : std::uint8_t {
  kUnsigned,
  kUnsignedBigEndian,
  kSigned,
  kSignedBigEndian,
  kFloat,
  kFloatBigEndian
};

enum class ConversionType : std::uint8_t {
  kIdentity,
  kLinear,
  kRational,
  kAlgebraic,
  kInterpolatedTable,
  kTable,
  kRangeTable,
  kValueToText,
  kRangeToText,
  kTextToValue,
  kTextToText,
  kBitsToText
};

}  // namespace sils::mdf
