#include "bus/can/logs/log_input.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <zlib.h>

#include "bus/base/encoding.hpp"
#include "bus/os/files.hpp"

namespace sils::can {

void LogInput::Close::operator()(gzFile_s* file) const { gzclose(file); }

LogInput::LogInput(const std::filesystem::path& file, std::string shown_name)
    : shown_name_(std::move(shown_name)) {
  std::error_code unknown;
  if (const std::uintmax_t size = std::filesystem::file_size(file, unknown); !unknown) refuse_too_large(size);
  file_.reset(gzdopen(os::open_for_reading(file).release(), "rb"));
  if (!file_) throw std::bad_alloc();
}

void LogInput::fill(std::size_t count) {
  constexpr std::size_t kPieceBytes = std::size_t{1} << 17U;
  if (start_ != 0) std::copy(buffer_.data() + start_, buffer_.data() + end_, buffer_.data());
  end_ -= std::exchange(start_, 0);
  if (buffer_.size() < count + kPieceBytes) buffer_.resize(count + kPieceBytes);
  const std::size_t got = gzfread(buffer_.data() + end_, 1, count + kPieceBytes - end_, file_.get());
  int error = Z_OK;
  gzerror(file_.get(), &error);
  if (error != Z_OK) fail(error == Z_ERRNO ? "cannot read the file" : "the gzip file is damaged or cut off");
  end_ += got;
  refuse_too_large(read_ += got);
}

void LogInput::decode_unicode() {
  constexpr std::size_t kMostMebibytes = 64;
  const std::string_view bytes = peek(kMostMebibytes << 20U);
  if (bytes.size() > kMostMebibytes << 20U)
    fail(fmt::format("a log in UTF-16 can have at most {} MiB; save it as UTF-8", kMostMebibytes));
  buffer_ = decode_text(std::string(bytes), shown_name_, {}).text;
  start_ = 0;
  read_ = end_ = buffer_.size();
}

void LogInput::fail(std::string_view cause, std::size_t line) const {
  Origin{shown_name_, line, ""}.fail(cause);
}

void LogInput::refuse_too_large(std::uint64_t bytes) const {
  if (bytes > kLargestLogBytes)
    fail(fmt::format("a CAN log can have at most {} GiB, also when it is unpacked", kLargestLogBytes >> 30U));
}

}  // namespace sils::can
