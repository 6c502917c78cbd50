#include "tools/agents/koans/suite.hpp"

#include <algorithm>
#include <atomic>
#include <mutex>
#include <sstream>

#include <fmt/format.h>

#include "bus/base/text.hpp"
#include "bus/os/confine/confinement.hpp"
#include "bus/os/files.hpp"
#include "bus/os/process.hpp"
#include "bus/os/text_files.hpp"
#include "tools/agents/koans/built_in_koans.hpp"
#include "tools/agents/koans/koan_run.hpp"

namespace sils::koans {
namespace {

namespace fs = std::filesystem;

struct Entry {
  std::string folder;
  std::string name;
  Koan koan;
};

std::vector<Entry> read_built_in() {
  std::vector<Entry> entries;
  std::istringstream index{std::string(built_in_koans("index.txt").value_or(""))};
  for (std::string file; index >> file;) {
    entries.push_back(
        {"", fs::path(file).stem(), read_koan(std::string(built_in_koans(file).value_or("")), file, {})});
  }
  return entries;
}

void add_folder(const fs::path& folder, std::vector<Entry>& entries) {
  if (!fs::is_directory(folder)) throw InputError(folder.string() + ": no such folder");
  const std::string prefix = fs::canonical(folder).filename();
  if (std::ranges::count(entries, prefix, &Entry::folder) != 0) {
    throw InputError(fmt::format(R"({}: the prefix "{}" is already in use, so rename the folder)",
                                 folder.string(), prefix));
  }
  std::vector<fs::path> files = os::glob_files(folder, "**/*.yaml");
  std::ranges::move(os::glob_files(folder, "**/*.yml"), std::back_inserter(files));
  if (files.empty()) throw InputError(folder.string() + ": the folder contains no .yaml file");
  for (const fs::path& file : files) {
    const std::string shown_name = display_path(file);
    entries.push_back({prefix, prefix / fs::proximate(file, folder).replace_extension(),
                       read_koan(os::read_text_file(file, shown_name, Encoding::as_in_format_1()), shown_name,
                                 file.parent_path())});
  }
}

Result run_entry(const Entry& entry, const fs::path& sils_program) {
  Result result{entry.folder, entry.name, entry.koan.about, Outcome::kSkipped};
  const std::string& shortfall = os::confinement_support().shortfall;
  if (entry.koan.skip_reason) {
    result.reasons = {*entry.koan.skip_reason};
  } else if (entry.koan.needs_confinement && !shortfall.empty()) {
    result.reasons = {"the koan needs confinement: " + shortfall};
  } else {
    result.reasons = run_koan(entry.koan, sils_program);
    result.outcome = result.reasons.empty() ? Outcome::kPassed : Outcome::kFailed;
  }
  return result;
}

}  // namespace

std::vector<Result> run_suite(const SuiteOptions& options) {
  std::vector<Entry> entries = read_built_in();
  for (const std::string& folder : options.folders)
    add_folder(fs::absolute(folder).lexically_normal(), entries);
  const Strings names = names_of(entries);
  std::erase_if(entries, [&](const Entry& entry) { return !entry.name.starts_with(options.only); });
  if (entries.empty()) {
    throw InputError(
        fmt::format(R"(no koan's name starts with "{}"{})", options.only, suggestion(options.only, names)));
  }

  std::vector<Result> results(entries.size());
  std::vector<bool> is_done(entries.size());
  std::size_t shown = 0;
  std::mutex mutex;
  std::atomic<std::size_t> next = 0;
  const std::size_t jobs = options.jobs != 0 ? options.jobs : os::available_cores();
  os::run_in_parallel(std::min(jobs, entries.size()), [&] {
    for (std::size_t index = next++; index < entries.size(); index = next++) {
      results[index] = run_entry(entries[index], options.sils_program);
      const std::scoped_lock lock(mutex);
      is_done[index] = true;
      for (; shown < entries.size() && is_done[shown]; ++shown)
        options.on_result(results[shown], shown + 1, entries.size());
    }
  });
  return results;
}

}  // namespace sils::koans
