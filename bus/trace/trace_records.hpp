#pragma once

#include <optional>
#include <string>

#include "bus/trace/trace.hpp"

/// The writer and the reader of `.trace` files share these definitions.
namespace sils::trace {

inline constexpr std::string_view kMagic = "SILSTRC\n";
inline constexpr std::uint32_t kFormat = 2;
inline constexpr char kHeaderRecord = 'H';
inline constexpr char kSamplesRecord = 'S';
inline constexpr char kMarkerRecord = 'M';
inline constexpr char kFramesRecord = 'F';
inline constexpr char kDigestRecord = 'D';
inline constexpr std::size_t kLargestRecordBytes = std::size_t{1} << 28U;

inline bool is_compressed(char kind) {
  return kind == kHeaderRecord || kind == kSamplesRecord || kind == kFramesRecord;
}
std::string compress_record(std::string_view content);
/// Returns nothing if the record is damaged.
std::optional<std::string> decompress_record(std::string_view record);

std::string encode_header(const TraceHeader& header);
TraceHeader decode_header(std::string_view text, const std::string& shown_name);

}  // namespace sils::trace
