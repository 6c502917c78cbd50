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
using Role = StepLog::Role;
using Clock = std::chrono::system_clock;

/// clang does not list what its assembler reads, so such a source is compiled every time.
bool reads_assembler_input(std::string_view text) {
  return contains(text, ".incbin") || contains(text, ".include \\\"");
}

std::string hash_of_command(const BuildStep& step) {
  Hasher hasher;
  hasher.add_text(step.tool_identity);
  hasher.add_text(step.command.folder.native());
  hasher.add_text(runtime::file_stamp(step.output));
  hasher.add_number(step.analysis || (step.rewriting && step.rewriting->of_text.analysis) ? 1 : 0);
  for (const std::string& argument : step.command.arguments) hasher.add_text(argument);
  return hasher.hex();
}

/// Returns each folder with a final slash. GCC shortens the path of a system header, so the normal form is
/// there too.
std::set<std::string, std::less<>> path_starts(const std::vector<fs::path>& folders) {
  std::set<std::string, std::less<>> starts;
  for (const fs::path& folder : folders) starts.insert({folder / "", (folder / "").lexically_normal()});
  return starts;
}

/// Returns the names under which an #include could have found the file.
std::set<std::string> include_names(const fs::path& file, const std::set<std::string, std::less<>>& starts) {
  std::set<std::string> names = {file.filename()};
  const bool is_normal = !contains(file.native(), "/.") && !contains(file.native(), "//");
  for (const std::string& path : {file.native(), is_normal ? "" : file.lexically_normal().native()}) {
    for (std::size_t end = 0; (end = path.find('/', end) + 1) != 0;) {
      if (starts.contains(std::string_view(path).substr(0, end))) names.insert(path.substr(end));
    }
  }
  return names;
}

bool changed_since(const fs::path& file, Clock::time_point time) {
  const auto status = os::file_status(file);
  return status && status->change_time > time;
}

}  // namespace

BuildCache::BuildCache(const fs::path& folder, std::function<os::Command(const os::Command&)> confine)
    : confine_(std::move(confine)), log_(folder / "steps", std::bind_front(&BuildCache::state_of, this)) {}

std::optional<StepResult> BuildCache::find(const BuildStep& step) {
  const std::string command = hash_of_command(step);
  std::unique_lock lock(mutex_);
  if (auto messages = log_.find(step.output, command)) return StepResult{.messages = std::move(*messages)};
  lock.unlock();
  const fs::path stamp = with_suffix(step.output, ".stamp");
  if (!fs::exists(stamp)) return std::nullopt;
  const StepRecord record = read_record(step);
  lock.lock();
  Signature now = signature(step, record);
  if (os::read_file(stamp) != now.hash) return std::nullopt;
  log_.add(step.output, command, std::move(now.facts), record.messages);
  return StepResult{.messages = record.messages};
}

StepResult BuildCache::run(const BuildStep& step,
                           const std::function<bool(const std::vector<fs::path>&)>& accepts) {
  if (auto cached = find(step)) return std::move(*cached);
  forget_step(step);
  const Clock::time_point start = Clock::now();
  const os::CommandResult command = run_commands(step);
  keep_messages(step, command.output);
  const StepRecord record = read_record(step);
  StepResult result{command.succeeded, true, record.messages};
  std::vector<fs::path> own_sources = record.sources;
  std::erase_if(own_sources, os::is_system_file);
  if ((accepts && !accepts(own_sources)) || !result.succeeded) return result;
  const std::scoped_lock lock(mutex_);
  Signature built_from = signature(step, record);
  bool probes_by_macro = false;
  for (const fs::path& source : own_sources) {
    const Fingerprint& known = fingerprint(source);
    result.has_assembler_input = result.has_assembler_input || known.has_assembler_input;
    probes_by_macro = probes_by_macro || known.probes.has_macro;
  }
  // A file saved while the compiler ran may or may not be in the output.
  const auto has_changed = [&](const fs::path& input) { return changed_since(input, start); };
  const bool is_cached = !result.has_assembler_input && !probes_by_macro &&
                         (!record.sources.empty() || !record.other_inputs.empty()) &&
                         std::ranges::none_of(record.sources, has_changed) &&
                         std::ranges::none_of(record.other_inputs, has_changed);
  if (is_cached) os::write_file(with_suffix(step.output, ".stamp"), built_from.hash);
  log_.add(step.output, is_cached ? hash_of_command(step) : "", std::move(built_from.facts), record.messages);
  return result;
}

os::CommandResult BuildCache::run_commands(const BuildStep& step) const {
  const auto compile = [&](const Compilation& compilation) {
    if (step.probing) return compile_with_probes(compilation.compile, *step.probing, step.output);
    os::CommandResult result = os::run_command(confine_(compilation.compile));
    if (!result.succeeded || !compilation.analysis) return result;
    const os::CommandResult analysis = os::run_command(confine_(*compilation.analysis));
    for (const std::string& warning : find_undefined_behaviour(analysis.output))
      result.output += warning + '\n';
    return result;
  };
  if (!step.rewriting) return compile({step.command, step.analysis});
  os::CommandResult preprocessed = os::run_command(confine_(step.command));
  const Rewriting::Result rewritten = step.rewriting->rewrite(preprocessed.succeeded);
  if (!rewritten.errors.empty()) return {false, preprocessed.output + rewritten.errors};
  if (!rewritten.has_changed && step.rewriting->of_source) return compile(*step.rewriting->of_source);
  if (!preprocessed.succeeded) return preprocessed;
  const os::CommandResult compiled = compile(step.rewriting->of_text);
  return {compiled.succeeded, preprocessed.output + compiled.output};
}

os::CommandResult BuildCache::compile_with_probes(os::Command compile, const Probing& probing,
                                                  const fs::path& object) const {
  std::ranges::replace(compile.arguments, std::string("-c"), std::string("-S"));
  std::ranges::replace(compile.arguments, object.string(), probing.assembly.string());
  std::ranges::copy(probing.flags, std::back_inserter(compile.arguments));
  os::CommandResult compiled = os::run_command(confine_(compile));
  if (!compiled.succeeded) return compiled;
  if (const std::string error = probing.add_probes(); !error.empty()) return {false, compiled.output + error};
  const os::CommandResult assembled = os::run_command(confine_(probing.assemble));
  return {assembled.succeeded, compiled.output + assembled.output};
}

StepRecord BuildCache::finish() {
  log_.save();
  return {log_.paths(Role::kSource), log_.paths(Role::kOtherInput), log_.paths(Role::kSearchFolder)};
}

std::set<fs::path> BuildCache::places_of_further_headers() {
  const auto starts = path_starts(log_.paths(Role::kSearchFolder));
  std::set<std::string> names;
  for (const fs::path& source : log_.paths(Role::kSource)) {
    std::ranges::copy_if(include_names(source, starts), std::inserter(names, names.end()),
                         [](const std::string& name) { return contains(name, "/"); });
    std::ranges::copy(fingerprint(source).probes.names, std::inserter(names, names.end()));
  }
  std::map<std::string, std::vector<std::string>> by_first_part;
  for (const std::string& name : names) by_first_part[name.substr(0, name.find('/', 1))].push_back(name);
  std::set<fs::path> places;
  for (const fs::path& folder : log_.paths(Role::kListing)) {
    for (const auto& [first_part, alike] : by_first_part) {
      // One missing subfolder stands for all names in it.
      if (first_part.starts_with('/') || std::ranges::binary_search(listing(folder), first_part)) {
        for (const std::string& name : alike) places.insert(folder / name);
      } else {
        places.insert(folder / first_part);
      }
    }
  }
  return places;
}

BuildCache::Signature BuildCache::signature(const BuildStep& step, const StepRecord& record) {
  Hasher hasher;
  std::vector<std::uint32_t> facts;
  const auto add_file = [&](Role role, const std::string& file) -> const Fingerprint& {
    facts.push_back(log_.fact(role, file));
    const Fingerprint& known = fingerprint(file);
    hasher.add_text(known.content);
    return known;
  };
  hasher.add_text(hash_of_command(step));
  hasher.add_text(record.messages);
  for (const fs::path& input : record.other_inputs) add_file(Role::kOtherInput, input);
  for (const fs::path& folder : record.search_folders)
    facts.push_back(log_.fact(Role::kSearchFolder, folder));
  const std::vector<fs::path> folders = record.folders_searched();
  std::multimap<std::string_view, const fs::path*> folders_holding;
  for (const fs::path& folder : folders) {
    facts.push_back(log_.fact(Role::kListing, folder));
    for (const std::string& entry : listing(folder)) {
      folders_holding.emplace(entry, &folder);
      if (step.is_link && entry.starts_with("lib")) hasher.add_text((folder / entry).native());
    }
  }
  const auto starts = path_starts(record.search_folders);
  const auto add_candidates = [&](const fs::path& source, const std::string& name) {
    const auto [first, last] = folders_holding.equal_range(std::string_view(name).substr(0, name.find('/')));
    for (auto entry = first; entry != last; ++entry) {
      const std::string candidate = name.starts_with('/') ? name : entry->second->native() + '/' + name;
      if (candidate != source.native()) add_file(Role::kCandidate, candidate);
      // The folder's own listing shows a precompiled header directly in it.
      if (contains(name, "/")) add_file(Role::kCandidate, candidate + ".gch");
    }
  };
  for (const fs::path& source : record.sources) {
    const Fingerprint& known = add_file(Role::kSource, source);
    std::set<std::string> names = include_names(source, starts);
    names.insert(known.probes.names.begin(), known.probes.names.end());
    for (const std::string& name : names) add_candidates(source, name);
  }
  return {hasher.hex(), std::move(facts)};
}

std::string BuildCache::state_of(Role role, const std::string& path) {
  if (role == Role::kSearchFolder) return {};
  if (role != Role::kListing) return fingerprint(path).content;
  Hasher hasher;
  for (const std::string& entry : listing(path)) hasher.add_text(entry);
  return hasher.hex();
}

/// The content is hashed, because an edit may keep the time and the size. System files are not hashed.
const BuildCache::Fingerprint& BuildCache::fingerprint(const std::string& file) {
  const auto [entry, is_new] = fingerprints_.try_emplace(file);
  if (!is_new) return entry->second;
  const fs::path path = file;
  std::error_code unreadable;
  if (os::is_system_file(path)) {
    entry->second.content = runtime::file_stamp(file);
  } else if (fs::is_regular_file(path, unreadable)) {
    const std::string text = os::read_file(path);
    Hasher hasher;
    hasher.add_text(text);
    entry->second = {hasher.hex(), find_probed_headers(text), reads_assembler_input(text)};
  }
  return entry->second;
}

const std::vector<std::string>& BuildCache::listing(const std::string& folder) {
  const auto [entry, is_new] = listings_.try_emplace(folder, 1, "..");
  std::vector<std::string>& names = entry->second;
  if (!is_new) return names;
  std::error_code unreadable;
  for (const fs::directory_entry& file : fs::directory_iterator(folder, unreadable)) {
    const std::string name = names.emplace_back(file.path().filename());
    if (!name.ends_with(".gch")) continue;
    // A precompiled header can be a folder of alternatives.
    for (const fs::directory_entry& inner : fs::directory_iterator(file, unreadable))
      names.push_back(name / inner.path().filename());
  }
  std::ranges::sort(names);
  return names;
}

}  // namespace sils::build
