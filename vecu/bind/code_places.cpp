#include "vecu/bind/code_places.hpp"

#include <charconv>

#include <fmt/format.h>

#include "bus/base/text.hpp"
#include "bus/os/files.hpp"
#include "bus/os/paths.hpp"
#include "vecu/build/support_packs.hpp"
#include "vecu/runtime/preemption/preemption_plan.hpp"

namespace sils::bind {
namespace {

/// Leaves out all bytes beyond ASCII, so the result does not depend on the file's encoding.
std::string plain_statement(std::string_view line) {
  std::string text;
  while (!line.empty() && !line.starts_with("//")) {
    const bool is_comment = line.starts_with("/*");
    const char letter = line.front();
    line.remove_prefix(is_comment ? std::min(line.find("*/", 2), line.size() - 2) + 2 : 1);
    if (!is_comment && letter > ' ' && letter <= '~') {
      text += letter;
    } else if (!text.empty() && text.back() != ' ') {
      text += ' ';
    }
  }
  text.erase(text.find_last_not_of(" {}") + 1);
  return text.erase(0, text.find_first_not_of(" {}"));
}

std::string without_spaces(std::string text) {
  std::erase(text, ' ');
  return text;
}

bool is_freertos_kernel(const std::filesystem::path& file) {
  return (std::filesystem::exists(file.parent_path() / "tasks.c") &&
          is_in_list(file.filename().native(),
                     " tasks.c queue.c list.c timers.c event_groups.c stream_buffer.c croutine.c ")) ||
         file.parent_path().filename() == "MemMang";
}

std::string variable_of(const std::string& path) { return path.substr(0, path.find_first_of(".[")); }

}  // namespace

CodePlaces::CodePlaces(const std::filesystem::path& library, const build::BuildRecipe& recipe)
    : scope_{std::make_shared<debug::DebugInfo>(library)},
      source_map_(library),
      variables_(scope_.debug->index()),
      mirror_(recipe.instrumentation ? recipe.instrumentation->mirror : ""),
      has_freertos_(recipe.has_pack(build::kFreeRtos)) {}

const std::string& CodePlaces::statement_at(const std::string& file, int line) {
  const auto [entry, is_new] = statements_.try_emplace(file, 1);
  std::vector<std::string>& lines = entry->second;
  if (is_new) {
    std::filesystem::path source = std::filesystem::absolute(file);
    // A copy with mutants has the lines of its original, but not their text.
    if (!mirror_.empty() && os::is_inside(source, mirror_)) source = "/" / source.lexically_relative(mirror_);
    const std::string text = std::filesystem::is_regular_file(source) ? os::read_file(source) : "";
    for (std::size_t start = 0; start < text.size();) {
      const std::size_t end = std::min(text.find('\n', start), text.size());
      lines.push_back(plain_statement(std::string_view(text).substr(start, end - start)));
      start = end + 1;
    }
  }
  const auto index = static_cast<std::size_t>(line);
  return lines[index < lines.size() ? index : 0];
}

const CodeLine* CodePlaces::line_at(std::uint64_t offset) {
  const auto [entry, is_new] = lines_.try_emplace(offset);
  std::optional<CodeLine>& line = entry->second;
  if (is_new) {
    const std::vector<debug::SourceFrame> frames = source_map_.frames_at(offset);
    if (!frames.empty() && !(has_freertos_ && is_freertos_kernel(frames.front().file))) {
      const debug::SourceFrame& frame = frames.front();
      line = {frame.function, statement_at(frame.file, frame.line), frame.file, frame.line};
    }
  }
  return line ? &*line : nullptr;
}

DataName CodePlaces::name_of(const runtime::RegisterRange& data) const {
  if ((data.address & runtime::kUnnamedData) != 0) return {};
  if ((data.address & runtime::kLibraryData) == 0) {
    const std::string address = fmt::format("0x{:08X}", data.address);
    return {address, address};
  }
  const auto part = variables_.at(data.address & ~runtime::kLibraryData, {0, 8 * data.size});
  if (!part) return {};
  const debug::CType::Kind kind = part->type.kind();
  return {part->path, variable_of(part->path),
          kind == debug::CType::Kind::kRecord || kind == debug::CType::Kind::kArray};
}

bool CodePlaces::has_function(const std::string& name) const {
  return std::ranges::count(scope_.debug->index().functions, name, &debug::Definition::name) != 0;
}

std::vector<runtime::RegisterRange> CodePlaces::code_of(const std::string& function,
                                                        const std::string& statement) {
  const std::string wanted = without_spaces(plain_statement(statement));
  std::vector<runtime::RegisterRange> code;
  for (const debug::LineCode& row : source_map_.lines()) {
    if (!contains(without_spaces(statement_at(row.file, row.line)), wanted)) continue;
    if (const CodeLine* line = line_at(row.start); line != nullptr && line->function == function)
      code.push_back({row.start, row.end - row.start});
  }
  return code;
}

std::vector<runtime::RegisterRange> CodePlaces::data_of(const std::string& path) const {
  if (path.starts_with("0x")) {
    constexpr int kHexadecimal = 16;
    std::uint64_t address = 0;
    const char* end = std::to_address(path.end());
    if (std::from_chars(&path[2], end, address, kHexadecimal).ptr != end) return {};
    return {{address, 1}};
  }
  const std::string name = variable_of(path);
  std::vector<runtime::RegisterRange> data;
  for (const debug::Definition& variable : scope_.debug->index().variables) {
    if (variable.name != name || variable.addresses.empty()) continue;
    try {
      const CObject part =
          resolve_within({{.offset = variable.addresses.front()}, debug::CType::of(variable.die)},
                         {path.substr(name.size())}, scope_);
      const std::uint64_t size = part.location.bit_count != 0 ? 1 : part.type.size();
      if (part.location.hops.empty()) data.push_back({part.location.offset | runtime::kLibraryData, size});
    } catch (const InputError&) {
      // This is another variable of that name, which has no such part.
      continue;
    }
  }
  return data;
}

}  // namespace sils::bind
