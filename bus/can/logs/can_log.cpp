#include "bus/can/logs/can_log.hpp"

#include <fmt/format.h>

#include "bus/base/text.hpp"
#include "bus/can/logs/log_text.hpp"

namespace sils::can {
namespace {

void refuse_other_log_format(std::string_view start, const LogInput& input) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 7> kOthers = {
      {{"MDF     ", "an MDF file"},
       {"UnFinMF ", "an MDF file"},
       {";$FILEVERSION", "a PCAN trace"},
       {"***BUSMASTER", "a BUSMASTER log"},
       {"PK\x03\x04", "a zip archive or a workbook"},
       {"\xD4\xC3\xB2\xA1", "a pcap capture"},
       {"version https://git-lfs", "a pointer of Git LFS"}}};
  for (const auto& [signature, name] : kOthers) {
    if (start.starts_with(signature))
      input.fail(fmt::format("this is {}, but a CAN log must be an ASC, BLF or candump file", name));
  }
}

/// Looks for the first line that only one of the two formats of text can have.
bool is_candump(std::string_view start) {
  while (!start.empty()) {
    const std::size_t length = std::min(start.find_first_of("\r\n"), start.size() - 1) + 1;
    LogWords words(start.substr(0, length));
    start.remove_prefix(length);
    const std::string_view first = words.next();
    const std::string_view second = words.next();
    if (first == "base" || (contains(first, ".") && parse_log_time(first))) return false;
    if (first.size() > 1 && first[0] == '(' && digit_value(first[1]) < 10) return true;
    if (parse_digits(second, 16) && words.next().starts_with('[')) return true;
  }
  return false;
}

}  // namespace

LogEnd read_can_log(const std::filesystem::path& file, const std::string& shown_name,
                    const LogVisitor& visit) {
  constexpr std::string_view kUtf8Mark = "\xEF\xBB\xBF";
  LogInput input(file, shown_name);
  const std::string_view start = input.peek(1);
  if (start.starts_with("LOGG")) return read_blf_log(input, visit);
  refuse_other_log_format(start, input);
  if (start.starts_with(kUtf8Mark)) input.skip(kUtf8Mark.size());
  if (start.starts_with("\xFF\xFE") || start.starts_with("\xFE\xFF")) input.decode_unicode();
  return is_candump(input.peek(1)) ? read_candump_log(input, visit) : read_asc_log(input, visit);
}

}  // namespace sils::can
