// A Vector BLF file is a header and a list of objects. Most objects are containers, whose joined contents
// are the list of the events' objects. All numbers are little-endian.
#include <algorithm>
#include <cstring>

#include <fmt/format.h>
#include <zlib.h>

#include "bus/base/unaligned.hpp"
#include "bus/can/logs/log_input.hpp"

namespace sils::can {
namespace {

enum class BlfType : std::uint8_t {
  kMessage = 1,
  kError = 2,
  kContainer = 10,
  kErrorExtended = 73,
  kMessage2 = 86,
  kMarker = 96,
  kFdMessage = 100,
  kFdMessage64 = 101,
  kFdError64 = 104,
  kXlFrame = 139,
};

constexpr std::string_view kObjectSignature = "LOBJ";
constexpr std::size_t kBaseHeaderBytes = 16;
constexpr std::size_t kLargestObjectBytes = std::size_t{64} << 20U;
/// Writers do not agree on the padding after an object, so the next signature is searched.
constexpr std::size_t kMostPaddingBytes = 7;
/// The direction of a request to send. The frame follows in an object of its own.
constexpr unsigned kTransmitRequest = 2;

class BlfReader {
 public:
  BlfReader(LogInput& input, const LogVisitor& visit) : input_(&input), visit_(&visit) {}

  LogEnd read() {
    const std::uint64_t stated_size = read_file_header();
    bool is_cut_off = false;
    while (!is_cut_off) {
      const std::optional<Place> next = find_object(input_->peek(kMostPaddingBytes + kBaseHeaderBytes));
      if (!next) break;
      input_->skip(next->start);
      const std::string_view object = input_->peek(next->size).substr(0, next->size);
      is_cut_off = object.size() < next->size;
      if (field<std::uint32_t>(object, 12) == static_cast<unsigned>(BlfType::kContainer)) {
        read_container(object, is_cut_off);
      } else if (!is_cut_off) {
        read_object(object);
      }
      input_->skip(object.size());
    }
    const std::size_t rest = input_->peek(1).size();
    // A logger writes the size when it closes the file, so a shorter file has lost its end after that.
    if (const std::uint64_t size = input_->position() + rest; size + kMostPaddingBytes < stated_size)
      input_->fail(fmt::format("the file is cut off: it has {} of its {} bytes", size, stated_size));
    return {is_cut_off || rest > kMostPaddingBytes || contents_.size() > most_padding_};
  }

 private:
  struct Place {
    std::size_t start = 0;
    std::size_t size = 0;
  };

  [[noreturn]] void fail_damaged(std::string_view cause) const {
    input_->fail(fmt::format("the BLF file is damaged near byte {}: {}", input_->position(), cause));
  }

  template <class Number>
  [[nodiscard]] Number field(std::string_view bytes, std::size_t at) const {
    if (at + sizeof(Number) > bytes.size()) fail_damaged("an object is too short for its type");
    return load_as<Number>(reinterpret_cast<const std::byte*>(bytes.data() + at));
  }

  std::uint64_t read_file_header() {
    constexpr std::size_t kLeastBytes = 24;
    const std::string_view start = input_->peek(kLeastBytes);
    if (start.size() < kLeastBytes) input_->fail("the file is cut off in its header");
    const auto header_size = field<std::uint32_t>(start, 4);
    const auto file_size = field<std::uint64_t>(start, 16);
    if (header_size < kLeastBytes || header_size > kLargestObjectBytes)
      fail_damaged("the header has no valid size");
    if (input_->peek(header_size).size() < header_size) input_->fail("the file is cut off in its header");
    input_->skip(header_size);
    return file_size;
  }

  /// Returns nothing if `bytes` end before the header of the next object does.
  [[nodiscard]] std::optional<Place> find_object(std::string_view bytes) const {
    std::size_t start = 0;
    while (start + kBaseHeaderBytes <= bytes.size() &&
           std::memcmp(bytes.data() + start, kObjectSignature.data(), kObjectSignature.size()) != 0) {
      if (++start > most_padding_) fail_damaged("no object starts there");
    }
    if (start + kBaseHeaderBytes > bytes.size()) return std::nullopt;
    const auto size = field<std::uint32_t>(bytes, start + 8);
    if (size < kBaseHeaderBytes || size > kLargestObjectBytes) fail_damaged("an object has no valid size");
    return Place{start, size};
  }

  void read_container(std::string_view object, bool is_cut_off) {
    constexpr std::size_t kHeaderBytes = 32;
    constexpr std::uint16_t kZlib = 2;
    if (is_cut_off && object.size() <= kHeaderBytes) return;
    const auto method = field<std::uint16_t>(object, 16);
    const auto size = static_cast<std::uint32_t>(field<std::uint64_t>(object, 24));
    if (method == 0) {
      contents_ += object.substr(kHeaderBytes);
    } else if (method == kZlib) {
      inflate_contents(object.substr(kHeaderBytes), size, is_cut_off);
    } else {
      input_->fail(
          fmt::format("the BLF file has the compression method {}, but only zlib can be read", method));
    }
    std::string_view rest = contents_;
    for (auto next = find_object(rest); next && next->start + next->size <= rest.size();
         next = find_object(rest)) {
      read_object(rest.substr(next->start, next->size));
      rest.remove_prefix(next->start + next->size);
    }
    contents_.erase(0, contents_.size() - rest.size());
  }

  void inflate_contents(std::string_view packed, std::size_t size, bool is_cut_off) {
    if (size > kLargestObjectBytes) fail_damaged("a container has no valid size");
    input_->refuse_too_large(inflated_bytes_ += size);
    const std::size_t start = contents_.size();
    contents_.resize(start + size);
    uLongf inflated = size;
    const int result = uncompress(reinterpret_cast<Bytef*>(contents_.data() + start), &inflated,
                                  reinterpret_cast<const Bytef*>(packed.data()), packed.size());
    if (result != Z_OK && !is_cut_off) fail_damaged("a container cannot be unpacked");
    contents_.resize(start + inflated);
  }

  void read_object(std::string_view object) {
    const auto number = field<std::uint32_t>(object, 12);
    // CANoe can state too small a size for a marker.
    constexpr std::size_t kMostBytesAfterMarker = 4096;
    most_padding_ =
        number == static_cast<unsigned>(BlfType::kMarker) ? kMostBytesAfterMarker : kMostPaddingBytes;
    if (number > UINT8_MAX) return;
    const auto type = static_cast<BlfType>(number);
    const std::size_t header_size = field<std::uint16_t>(object, 4);
    const std::string_view body = object.substr(std::min(header_size, object.size()));
    event_ = {};
    bool is_request = false;
    if (type == BlfType::kMessage || type == BlfType::kMessage2 || type == BlfType::kFdMessage) {
      is_request = !read_message(body, type == BlfType::kFdMessage);
    } else if (type == BlfType::kFdMessage64) {
      is_request = !read_fd_message_64(body, header_size);
    } else if (type == BlfType::kError || type == BlfType::kErrorExtended) {
      event_.kind = LoggedFrame::Kind::kError;
      set_channel(field<std::uint16_t>(body, 0));
    } else if (type == BlfType::kFdError64 || type == BlfType::kXlFrame) {
      event_.kind = type == BlfType::kXlFrame ? LoggedFrame::Kind::kCanXl : LoggedFrame::Kind::kError;
      set_channel(field<std::uint8_t>(body, 0));
    } else {
      return;
    }
    event_.time_ns = time_of(object);
    if (!is_request) (*visit_)(event_);
  }

  /// Both versions of an object's header have the unit and the time in the same places.
  [[nodiscard]] std::int64_t time_of(std::string_view object) const {
    constexpr std::uint32_t kTenMicroseconds = 1;
    const std::int64_t unit_ns = field<std::uint32_t>(object, 16) == kTenMicroseconds ? 10'000 : 1;
    const auto stamp = field<std::int64_t>(object, 24);
    constexpr std::int64_t kLatestNs = kLatestLogSecond * kNanosecondsPerSecond;
    const std::int64_t latest = unit_ns == 1 ? kLatestNs : kLatestNs / 10'000;
    if (stamp < 0 || stamp > latest) fail_damaged("a frame has no valid time");
    return stamp * unit_ns;
  }

  /// Returns false for a request to send.
  bool read_message(std::string_view body, bool may_be_fd) {
    constexpr unsigned kIsRemote = 0x80;
    const unsigned flags = field<std::uint8_t>(body, 2);
    const unsigned fd = may_be_fd ? field<std::uint8_t>(body, 13) : 0U;
    set_channel(field<std::uint16_t>(body, 0));
    event_.frame.flags = fd_flags((fd & 1U) != 0, (fd & 2U) != 0);
    if ((flags & kIsRemote) != 0 && (fd & 1U) == 0) event_.kind = LoggedFrame::Kind::kRemote;
    const std::size_t data_at = may_be_fd ? 20 : 8;
    const std::size_t length = field<std::uint8_t>(body, (fd & 1U) != 0 ? 14 : 3);
    static_cast<void>(field<std::uint64_t>(body, data_at));
    set_frame(field<std::uint32_t>(body, 4), body.substr(data_at), length);
    return (flags & ~kIsRemote) != kTransmitRequest;
  }

  bool read_fd_message_64(std::string_view body, std::size_t header_size) {
    constexpr std::size_t kDataAt = 40;
    static_cast<void>(field<std::uint32_t>(body, kDataAt - 4));
    const auto flags = field<std::uint32_t>(body, 12);
    set_channel(field<std::uint8_t>(body, 0));
    event_.frame.flags = fd_flags((flags & 0x1000U) != 0, (flags & 0x2000U) != 0);
    if ((flags & 0x1010U) == 0x10U) event_.kind = LoggedFrame::Kind::kRemote;
    // Bit timings can follow the data. Their place counts from the start of the object.
    const std::size_t timings_at = field<std::uint8_t>(body, 35);
    std::string_view data = body.substr(kDataAt);
    if (timings_at >= header_size + kDataAt) data = data.substr(0, timings_at - header_size - kDataAt);
    set_frame(field<std::uint32_t>(body, 4), data, field<std::uint8_t>(body, 2));
    return field<std::uint8_t>(body, 34) != kTransmitRequest;
  }

  /// Bytes that the object does not have are zero.
  void set_frame(std::uint32_t id, std::string_view data, std::size_t length) {
    CanFrame& frame = event_.frame;
    frame.key = key_in_log(id & kHighestExtendedId, (id & kExtendedIdFlag) != 0).value_or(0);
    length = std::min(length, frame.has(CanFrame::kFd) ? kFdPayloadBytes : kClassicPayloadBytes);
    std::memcpy(frame.data.data(), data.data(), std::min(length, data.size()));
    frame.length = padded_length(length);
  }

  void set_channel(unsigned number) {
    if (channel_.empty() || number != channel_number_) channel_ = std::to_string(number);
    channel_number_ = number;
    event_.channel = channel_;
  }

  LogInput* input_;
  const LogVisitor* visit_;
  /// An object can start in one container and end in a later one.
  std::string contents_;
  std::uint64_t inflated_bytes_ = 0;
  std::size_t most_padding_ = kMostPaddingBytes;
  LoggedFrame event_;
  unsigned channel_number_ = 0;
  std::string channel_;
};

}  // namespace

LogEnd read_blf_log(LogInput& input, const LogVisitor& visit) { return BlfReader(input, visit).read(); }

}  // namespace sils::can
