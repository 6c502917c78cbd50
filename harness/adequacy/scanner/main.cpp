// sils-scan OUTPUT ENCODING SOURCE FLAG...: finds where mutants can be inserted. It is a separate program, so
// that sils does not load libclang at every start, and so that it can be confined like a compiler.
#include <fstream>
#include <iostream>
#include <map>
#include <span>
#include <utility>

#include "bus/base/log.hpp"
#include "bus/base/wire.hpp"
#include "bus/os/files.hpp"
#include "harness/adequacy/scanner/cursors.hpp"
#include "harness/adequacy/scanner/walker.hpp"
#include "vecu/build/source_encoding.hpp"

namespace sils::adequacy::scan {
namespace {

std::vector<std::string> errors_in(CXTranslationUnit unit) {
  std::vector<std::string> errors;
  for (unsigned index = 0; index < clang_getNumDiagnostics(unit); ++index) {
    CXDiagnostic diagnostic = clang_getDiagnostic(unit, index);
    // Assembly has no mutants, and may be for another processor.
    const bool is_about_assembly =
        take(clang_getDiagnosticCategoryText(diagnostic)) == "Inline Assembly Issue";
    if (clang_getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error && !is_about_assembly &&
        clang_Location_isInSystemHeader(clang_getDiagnosticLocation(diagnostic)) == 0)
      errors.push_back(take(clang_formatDiagnostic(diagnostic, CXDiagnostic_DisplaySourceLocation)));
    clang_disposeDiagnostic(diagnostic);
  }
  return errors;
}

/// `replaced_files` maps a file name to the text that is parsed instead of the file.
Scan parse(std::span<char*> source_and_flags, const std::map<std::string, std::string>& replaced_files) {
  std::vector<CXUnsavedFile> files;
  files.reserve(replaced_files.size());
  for (const auto& [name, text] : replaced_files) files.push_back({name.c_str(), text.data(), text.size()});
  const std::span<char*> flags = source_and_flags.subspan(1);
  CXIndex index = clang_createIndex(0, 0);
  CXTranslationUnit unit = clang_parseTranslationUnit(
      index, source_and_flags.front(), flags.data(), static_cast<int>(flags.size()), files.data(),
      static_cast<unsigned>(files.size()),
      CXTranslationUnit_DetailedPreprocessingRecord | CXTranslationUnit_KeepGoing);
  if (unit == nullptr) throw std::runtime_error("libclang rejects the source or its flags");
  Scan scan = find_changes(unit);
  scan.errors = errors_in(unit);
  clang_disposeTranslationUnit(unit);
  clang_disposeIndex(index);
  return scan;
}

void scan_source(int argc, char** argv) {
  if (argc < 4) {
    throw std::runtime_error("sils-scan " SILS_VERSION
                             " is a helper of sils mutate; do not start it directly");
  }
  Scan scan;
  std::map<std::string, std::string> replaced_files;
  Encoding encoding = Encoding::as_in_format_1();
  encoding.name = argv[2];
  const SilencedLog silence;
  // libclang reads only bytes. A false backslash can hide an #include, so the source is parsed again after
  // each replacement.
  for (bool is_misread = true; std::exchange(is_misread, false);) {
    scan = parse({argv + 3, argv + argc}, replaced_files);
    for (const std::string& file : scan.files) {
      const std::string bytes = os::read_file(file);
      const std::string text = build::without_false_backslashes(bytes, file, encoding);
      if (text != bytes) is_misread = replaced_files.emplace(file, text).second || is_misread;
    }
  }
  std::ofstream output(argv[1], std::ios::binary);
  if (!(output << wire::encode(scan)).flush())
    throw std::runtime_error(std::string("cannot write ") + argv[1]);
}

}  // namespace
}  // namespace sils::adequacy::scan

int main(int argc, char** argv) {
  try {
    sils::adequacy::scan::scan_source(argc, argv);
    return 0;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
