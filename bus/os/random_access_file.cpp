#include "bus/os/random_access_file.hpp"

#include <system_error>

#include <sys/stat.h>

#include "bus/base/input_error.hpp"
#include "bus/os/files.hpp"

namespace sils::os {

RandomAccessFile::RandomAccessFile(const std::filesystem::path& file)
    : shown_name_(display_path(file)), descriptor_(open_for_reading(file)) {
  struct stat status{};
  if (::fstat(descriptor_.get(), &status) != 0 || !S_ISREG(status.st_mode))
    throw InputError(shown_name_ + ": cannot read: it is not a regular file");
  size_ = static_cast<std::uint64_t>(status.st_size);
}

std::string RandomAccessFile::read(std::uint64_t position, std::size_t count) const {
  std::string bytes(count, '\0');
  for (std::size_t done = 0; done < count;) {
    const ssize_t got =
        ::pread(descriptor_.get(), &bytes[done], count - done, static_cast<off_t>(position + done));
    if (got == 0) throw InputError(shown_name_ + ": the file changed while it was being read");
    if (got < 0 && errno != EINTR)
      throw InputError(shown_name_ + ": cannot read: " + std::generic_category().message(errno));
    if (got > 0) done += static_cast<std::size_t>(got);
  }
  return bytes;
}

}  // namespace sils::os
