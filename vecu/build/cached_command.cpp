#include "vecu/build/cached_command.hpp"

#include <algorithm>
#include <chrono>
#include <map>
#include <set>
#include <sstream>

#include "bus/base/hasher.hpp"
#include "bus/base/text.hpp"
#include "bus/os/file_status.hpp"
#include "bus/os/files.hpp"
#include "vecu/build/probed_headers.hpp"
#include "vecu/build/undefined_behaviour.hpp"
#include "vecu/runtime/memory/loaded_library.hpp"

namespace sils::build {
namespace {

namespace fs = std::filesystem;
using Clock = std::chrono::system_clock;

/// clang does not list what its assembler reads, so such a source is compiled every time.
bool has_assembler_input(const fs::path& file) {
  const std::string text = os::read_file(file);
  return text.find(".incbin") != std::string::npos || text.find(".include \\\"") != std::string::npos;
}

/// Returns the names under which an #include could have found the file.
std::set<std::string> include_names(const fs::path& file, const std::vector<fs::path>& search_folders) {
  std::set<std::string> names = {file.filename()};
  const std::string& path = file.native();
  const std::string normal = file.lexically_normal();
  for (const fs::path& folder : search_folders) {
    // GCC shortens the path of a system header.
    for (const auto& [whole, start] :
         {std::pair(&path, (folder / "").native()), {&normal, (folder / "").lexically_normal()}}) {
      if (whole->starts_with(start)) names.insert(whole->substr(start.size()));
    }
  }
  return names;
}

bool changed_since(const fs::path& file, Clock::time_point time) {
  const auto status = os::file_status(file);
  return status && status->change_time > time;
}

}  // namespace

std::optional<StepResult> BuildCache::find(const BuildStep& step) {
  const fs::path stamp = with_suffix(step.output, ".stamp");
  if (!fs::exists(stamp)) return std::nullopt;
  StepResult result{.record = read_record(step)};
  return os::read_file(stamp) == signature(step, result.record) ? std::optional(std::move(result))
                                                                : std::nullopt;
}

StepResult BuildCache::run(const BuildStep& step,
                           const std::function<bool(const std::vector<fs::path>&)>& accepts) {
  if (auto cached = find(step)) return std::move(*cached);
  forget_step(step);
  const Clock::time_point start = Clock::now();
  os::CommandResult command = os::run_command(confine_(step.command));
  if (command.succeeded && step.analysis) {
    const os::CommandResult analysis = os::run_command(confine_(*step.analysis));
    for (const std::string& warning : find_undefined_behaviour(analysis.output))
      command.output += warning + '\n';
  }
  keep_messages(step, command.output);
  StepResult result{command.succeeded, true, read_record(step)};
  std::vector<fs::path> own_sources = result.record.sources;
  std::erase_if(own_sources, os::is_system_file);
  const std::vector<fs::path> inputs = result.record.all_inputs();
  if ((accepts && !accepts(own_sources)) || !result.succeeded || inputs.empty()) return result;
  result.has_assembler_input = std::ranges::any_of(own_sources, has_assembler_input);
  const std::string built_from = signature(step, result.record);
  // A file saved while the compiler ran may or may not be in the output.
  const auto has_changed = [&](const fs::path& input) { return changed_since(input, start); };
  const auto probes_by_macro = [this](const fs::path& source) {
    return fingerprint(source).probes.has_macro;
  };
  if (!result.has_assembler_input && std::ranges::none_of(own_sources, probes_by_macro) &&
      std::ranges::none_of(inputs, has_changed))
    os::write_file(with_suffix(step.output, ".stamp"), built_from);
  return result;
}

std::string BuildCache::signature(const BuildStep& step, const StepRecord& record) {
  Hasher hasher;
  hasher.add_text(step.tool_identity);
  hasher.add_text(step.command.folder.native());
  hasher.add_text(runtime::file_stamp(step.output));
  hasher.add_text(record.messages);
  hasher.add_number(step.analysis ? 1 : 0);
  for (const std::string& argument : step.command.arguments) hasher.add_text(argument);
  for (const fs::path& input : record.other_inputs) hasher.add_text(fingerprint(input).content);
  const std::vector<fs::path> folders = record.folders_searched();
  std::multimap<std::string_view, const fs::path*> folders_holding;
  for (const fs::path& folder : folders) {
    for (const std::string& entry : listing(folder)) {
      folders_holding.emplace(entry, &folder);
      if (step.is_link && entry.starts_with("lib")) hasher.add_text((folder / entry).native());
    }
  }
  for (const fs::path& source : record.sources) {
    const Fingerprint& known = fingerprint(source);
    hasher.add_text(known.content);
    std::set<std::string> names = include_names(source, record.search_folders);
    names.insert(known.probes.names.begin(), known.probes.names.end());
    for (const std::string& name : names) {
      const auto [first, last] =
          folders_holding.equal_range(std::string_view(name).substr(0, name.find('/')));
      for (auto entry = first; entry != last; ++entry) {
        hasher.add_text(fingerprint(*entry->second / name).content +
                        fingerprint(*entry->second / (name + ".gch")).content);
      }
    }
  }
  return hasher.hex();
}

/// The content is hashed, because an edit may keep the time and the size. System files are not hashed.
const BuildCache::Fingerprint& BuildCache::fingerprint(const fs::path& file) {
  const std::scoped_lock lock(mutex_);
  const auto [entry, is_new] = fingerprints_.try_emplace(file.native());
  std::error_code unreadable;
  if (is_new && os::is_system_file(file)) {
    entry->second.content = runtime::file_stamp(file);
  } else if (is_new && fs::is_regular_file(file, unreadable)) {
    const std::string text = os::read_file(file);
    Hasher hasher;
    hasher.add_text(text);
    entry->second = {hasher.hex(), find_probed_headers(text)};
  }
  return entry->second;
}

const std::vector<std::string>& BuildCache::listing(const fs::path& folder) {
  const std::scoped_lock lock(mutex_);
  const auto [entry, is_new] = listings_.try_emplace(folder.native(), 1, "..");
  if (!is_new) return entry->second;
  std::error_code unreadable;
  for (const fs::directory_entry& file : fs::directory_iterator(folder, unreadable)) {
    entry->second.push_back(file.path().filename());
  }
  std::ranges::sort(entry->second);
  return entry->second;
}

}  // namespace sils::build
