#include "bus/input/zip_archive.hpp"

#include <algorithm>
#include <array>
#include <set>

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <zip.h>

#include "bus/input/input_error.hpp"
#include "bus/input/text_file.hpp"
#include "bus/os/files.hpp"
#include "bus/trace/hasher.hpp"

namespace sils {
namespace {

namespace fs = std::filesystem;

constexpr std::int64_t kMostEntries = 100'000;
constexpr std::ptrdiff_t kDeepestFolder = 64;
/// Every unpacked file gets this time of change, so that any write to it shows.
constexpr timespec kUntouched{1'000'000'000, 0};

std::string describe_size(std::uint64_t bytes) {
  constexpr std::uint64_t kMebibyte = std::uint64_t{1} << 20U;
  return bytes % kMebibyte == 0 ? fmt::format("{} MiB", bytes / kMebibyte) : fmt::format("{} bytes", bytes);
}

bool leads_outside(const fs::path& name) {
  const bool has_drive = name.native().size() > 1 && name.native()[1] == ':';
  return name.is_absolute() || has_drive || std::ranges::count(name, fs::path("..")) != 0;
}

}  // namespace

void ZipArchive::Discard::operator()(zip* archive) const { zip_discard(archive); }

ZipArchive::ZipArchive(const fs::path& file, std::string shown_name)
    : shown_name_(std::move(shown_name)), bytes_(os::read_file(file)) {
  zip_error_t error;
  zip_error_init(&error);
  zip_source_t* source = zip_source_buffer_create(bytes_.data(), bytes_.size(), 0, &error);
  if (source != nullptr) archive_.reset(zip_open_from_source(source, ZIP_RDONLY, &error));
  const std::string cause = zip_error_strerror(&error);
  zip_error_fini(&error);
  if (!archive_) {
    zip_source_free(source);
    fail("cannot be read as a zip archive: " + cause);
  }
  const std::int64_t count = zip_get_num_entries(archive_.get(), 0);
  if (count > kMostEntries) fail(fmt::format("it has more than {} entries", kMostEntries));
  std::set<std::string> files;
  for (std::int64_t index = 0; index < count; ++index) {
    const Entry& entry = entries_.emplace_back(read_entry(static_cast<std::uint64_t>(index)));
    if (!entry.is_folder && !files.insert(entry.name).second)
      fail(fmt::format("it holds \"{}\" twice", entry.name));
  }
}

ZipArchive::Entry ZipArchive::read_entry(std::uint64_t index) const {
  zip_stat_t status;
  if (zip_stat_index(archive_.get(), index, ZIP_FL_ENC_RAW, &status) != 0) fail(zip_strerror(archive_.get()));
  // Japanese Windows writes names in Shift-JIS, where a backslash can be half of a letter.
  std::string name = decode_shift_jis(status.name).value_or(status.name);
  std::ranges::replace(name, '\\', '/');
  if (leads_outside(name)) fail(fmt::format("the entry \"{}\" leads outside the archive's folder", name));
  if (std::ranges::count(name, '/') > kDeepestFolder)
    fail(fmt::format("an entry is more than {} folders deep", kDeepestFolder));

  zip_uint8_t system = 0;
  zip_uint32_t attributes = 0;
  zip_file_get_external_attributes(archive_.get(), index, 0, &system, &attributes);
  const mode_t mode = system == ZIP_OPSYS_UNIX ? attributes >> 16U : 0;
  if (S_ISLNK(mode)) fail(fmt::format("the entry \"{}\" is a symbolic link, which is not unpacked", name));
  return {fs::path(name).lexically_normal().string(), index, status.size, name.ends_with('/'),
          (mode & S_IXUSR) != 0};
}

std::string ZipArchive::read(std::string_view name, std::uint64_t most_bytes) const {
  const auto entry = std::ranges::find(entries_, name, &Entry::name);
  if (entry == entries_.end()) fail(fmt::format("it holds no {}", name));
  std::string bytes;
  Budget budget{most_bytes};
  stream(*entry, budget, [&bytes](std::string_view chunk) { bytes += chunk; });
  return bytes;
}

fs::path ZipArchive::unpack_below(const fs::path& parent, std::uint64_t most_bytes) const {
  Budget claimed{most_bytes};
  for (const Entry& entry : entries_) spend(claimed, entry.claimed_bytes, entry);
  Hasher hasher;
  hasher.add_text(bytes_);
  fs::path folder = parent / hasher.hex();
  os::make_folders(parent);
  const os::Descriptor lock = os::lock_folder(parent);
  if (is_unpacked_in(folder)) return folder;

  const fs::path partial = parent / "partial";
  try {
    fs::remove_all(partial);
    unpack(partial, most_bytes);
    fs::remove_all(folder);
    fs::rename(partial, folder);
  } catch (const std::runtime_error& error) {
    std::error_code ignored;
    fs::remove_all(partial, ignored);
    throw InputError(error.what());
  }
  return folder;
}

void ZipArchive::fail(std::string_view cause) const {
  throw InputError(fmt::format("{}: {}", shown_name_, printable(cause)));
}

void ZipArchive::spend(Budget& budget, std::uint64_t bytes, const Entry& entry) const {
  if (bytes > budget.most_bytes - budget.used_bytes) {
    fail(fmt::format("with \"{}\" it unpacks to more than the limit of {}", entry.name,
                     describe_size(budget.most_bytes)));
  }
  budget.used_bytes += bytes;
}

void ZipArchive::stream(const Entry& entry, Budget& budget,
                        const std::function<void(std::string_view)>& sink) const {
  const auto refuse = [&](const char* cause) {
    fail(fmt::format("cannot read \"{}\": {}", entry.name, cause));
  };
  const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> file(
      zip_fopen_index(archive_.get(), entry.index, 0), zip_fclose);
  if (!file) refuse(zip_strerror(archive_.get()));
  std::array<char, std::size_t{1} << 16U> chunk{};
  for (std::uint64_t total = 0;;) {
    const zip_int64_t got = zip_fread(file.get(), chunk.data(), chunk.size());
    if (got < 0) refuse(zip_file_strerror(file.get()));
    if (got == 0) return;
    const auto size = static_cast<std::size_t>(got);
    spend(budget, size, entry);
    total += size;
    if (total > entry.claimed_bytes) refuse("it is larger than its header says");
    sink({chunk.data(), size});
  }
}

void ZipArchive::unpack(const fs::path& folder, std::uint64_t most_bytes) const {
  Budget budget{most_bytes};
  os::make_folders(folder);
  for (const Entry& entry : entries_) {
    const fs::path path = folder / entry.name;
    os::make_folders(path.parent_path());
    if (entry.is_folder) continue;
    const auto require = [&](bool has_worked) {
      if (!has_worked)
        fail(fmt::format("cannot unpack \"{}\": {}", entry.name, std::generic_category().message(errno)));
    };
    const os::Descriptor file(
        ::open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, entry.is_executable ? 0777 : 0666));
    require(file.is_open());
    stream(entry, budget, [&](std::string_view chunk) { require(os::write_all(file.get(), chunk)); });
    constexpr std::array kTimes = {kUntouched, kUntouched};
    require(::futimens(file.get(), kTimes.data()) == 0);
  }
}

bool ZipArchive::is_unpacked_in(const fs::path& folder) const {
  const auto is_untouched = [&](const Entry& entry) {
    struct stat status{};
    if (::lstat((folder / entry.name).c_str(), &status) != 0) return false;
    return entry.is_folder || (status.st_mtim.tv_sec == kUntouched.tv_sec &&
                               static_cast<std::uint64_t>(status.st_size) == entry.claimed_bytes);
  };
  return !entries_.empty() && std::ranges::all_of(entries_, is_untouched);
}

}  // namespace sils
