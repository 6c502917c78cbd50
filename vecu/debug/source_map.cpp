#include "vecu/debug/source_map.hpp"

#include <algorithm>
#include <map>

#include <dwarf.h>
#include <elfutils/libdwfl.h>

#include "bus/base/input_error.hpp"
#include "vecu/debug/die.hpp"

namespace sils::debug {
namespace {

/// Only the library itself is read: the standard search would also ask debuginfod servers.
int find_no_other_file(Dwfl_Module* /*module*/, void** /*data*/, const char* /*name*/, Dwarf_Addr /*base*/,
                       const char* /*file*/, const char* /*link*/, GElf_Word /*checksum*/, char** /*found*/) {
  return -1;
}

constexpr Dwfl_Callbacks kCallbacks = {nullptr, find_no_other_file, dwfl_offline_section_address, nullptr};

bool covers(const Die& die, Dwarf_Addr address) { return dwarf_haspc(die.raw(), address) > 0; }

/// Searches each unit's own ranges, because clang writes no table of them.
std::optional<Die> unit_covering(Dwfl_Module* module, Dwarf_Addr address) {
  Dwarf_Addr bias = 0;
  for (Dwarf_Die* unit = nullptr; (unit = dwfl_module_nextcu(module, unit, &bias)) != nullptr;) {
    if (covers(Die(*unit), address)) return Die(*unit);
  }
  return std::nullopt;
}

/// Appends the functions around an address, outermost first.
bool collect_functions(const Die& parent, Dwarf_Addr address, std::vector<Die>& functions) {
  for (const Die& child : parent.children()) {
    const bool is_function = child.tag() == DW_TAG_subprogram || child.tag() == DW_TAG_inlined_subroutine;
    if (is_function && covers(child, address)) {
      functions.push_back(child);
      collect_functions(child, address, functions);
      return true;
    }
    if (child.tag() != DW_TAG_inlined_subroutine && collect_functions(child, address, functions)) return true;
  }
  return false;
}

std::string source_path(const Die& unit, const char* file) {
  return file != nullptr ? display_path(std::filesystem::path(unit.text(DW_AT_comp_dir)) / file) : "?";
}

}  // namespace

void SourceMap::EndSession::operator()(Dwfl* session) const { dwfl_end(session); }

SourceMap::SourceMap(const std::filesystem::path& library) : session_(dwfl_begin(&kCallbacks)) {
  if (!session_) return;
  module_ = dwfl_report_elf(session_.get(), "ecu", library.c_str(), -1, 0, true);
  dwfl_report_end(session_.get(), nullptr, nullptr);
}

std::vector<SourceFrame> SourceMap::frames_at(std::uint64_t offset) const {
  const std::optional<Die> unit = module_ != nullptr ? unit_covering(module_, offset) : std::nullopt;
  Dwarf_Line* line = unit ? dwarf_getsrc_die(unit->raw(), offset) : nullptr;
  if (!unit || line == nullptr) return {};
  SourceFrame frame{"?", source_path(*unit, dwarf_linesrc(line, nullptr, nullptr)), 0};
  dwarf_lineno(line, &frame.line);

  std::vector<Die> functions;
  collect_functions(*unit, offset, functions);
  if (functions.empty()) return {frame};
  std::ranges::reverse(functions);
  Dwarf_Files* files = nullptr;
  dwarf_getsrcfiles(unit->raw(), &files, nullptr);
  std::vector<SourceFrame> frames;
  for (const Die& function : functions) {
    frame.function = function.name();
    frames.push_back(frame);
    frame.file = source_path(
        *unit, dwarf_filesrc(files, function.number(DW_AT_call_file).value_or(0), nullptr, nullptr));
    frame.line = static_cast<int>(function.number(DW_AT_call_line).value_or(0));
  }
  return frames;
}

std::vector<LineCode> SourceMap::lines() const {
  std::vector<LineCode> found;
  Dwarf_Addr bias = 0;
  for (Dwarf_Die* unit = nullptr;
       module_ != nullptr && (unit = dwfl_module_nextcu(module_, unit, &bias)) != nullptr;) {
    Dwarf_Lines* rows = nullptr;
    std::size_t count = 0;
    if (dwarf_getsrclines(unit, &rows, &count) != 0) continue;
    std::map<const char*, std::string> paths;
    for (std::size_t index = 0; index + 1 < count; ++index) {
      Dwarf_Line* row = dwarf_onesrcline(rows, index);
      LineCode code;
      bool is_end = false;
      dwarf_lineendsequence(row, &is_end);
      dwarf_lineno(row, &code.line);
      dwarf_lineaddr(row, &code.start);
      dwarf_lineaddr(dwarf_onesrcline(rows, index + 1), &code.end);
      if (is_end || code.start == code.end) continue;
      const char* file = dwarf_linesrc(row, nullptr, nullptr);
      if (!paths.contains(file)) paths[file] = source_path(Die(*unit), file);
      code.file = paths[file];
      found.push_back(std::move(code));
    }
  }
  return found;
}

}  // namespace sils::debug
