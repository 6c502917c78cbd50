#include "harness/project/target/target_text.hpp"

#include "bus/base/log.hpp"
#include "bus/os/files.hpp"
#include "bus/os/text_files.hpp"
#include "bus/signal/signal_json.hpp"
#include "harness/project/target/target.hpp"

namespace sils::project {
namespace {

/// Reads the file only for its "format" and "encoding", which are ASCII. A backslash after another byte may
/// or may not be part of a character, so each encoding that the file names is tried.
JsonDocument read_declarations(const std::string& bytes, const std::string& name) {
  constexpr std::string_view kKey = R"("encoding")";
  const auto read_as = [&](const Encoding& encoding) {
    const SilencedLog silence;
    return parse_json(decode_text(bytes, name, encoding, TextKind::kTable).text, name);
  };
  for (std::size_t at = bytes.find(kKey); at != std::string::npos; at = bytes.find(kKey, at + 1)) {
    const std::size_t start = bytes.find('"', at + kKey.size()) + 1;
    const std::string declared = bytes.substr(start, bytes.find('"', start) - start);
    try {
      JsonDocument document = read_as({find_encoding(declared).value_or("")});
      if (document->string_at("encoding") == declared) return document;
    } catch (const InputError&) {
      continue;
    }
  }
  return read_as(Encoding::as_in_format_1());
}

}  // namespace

TargetText read_target_text(const std::filesystem::path& file) {
  const std::string name = display_path(file);
  os::refuse_huge_file(file, name);
  const std::string bytes = os::read_file(file);
  TargetText target{.document = read_declarations(bytes, name)};
  target.format = check_format(*target.document, kNewestTargetFormat);
  target.encoding = target.format == 1 ? Encoding::as_in_format_1() : Encoding();
  target.encoding.advice = kDeclareInTarget;
  target.encoding = target.encoding.or_declared_in(*target.document);
  target.decoded = decode_text(bytes, name, target.encoding);
  if (target.decoded.encoding != "UTF-8") target.document = parse_json(target.decoded.text, name);
  return target;
}

}  // namespace sils::project
