// sils-scan OUTPUT SOURCE FLAG...: finds where faults can be planted. It is a program of its own, so that
// sils does not load libclang at every start, and so that it can be confined as a compiler is.
#include <fstream>
#include <iostream>

#include "bus/wire.hpp"
#include "harness/strength/scanner/cursors.hpp"
#include "harness/strength/scanner/walker.hpp"

namespace sils::scan {
namespace {

std::vector<std::string> errors_in(CXTranslationUnit unit) {
  std::vector<std::string> errors;
  for (unsigned index = 0; index < clang_getNumDiagnostics(unit); ++index) {
    CXDiagnostic diagnostic = clang_getDiagnostic(unit, index);
    if (clang_getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error)
      errors.push_back(take(clang_formatDiagnostic(diagnostic, CXDiagnostic_DisplaySourceLocation)));
    clang_disposeDiagnostic(diagnostic);
  }
  return errors;
}

void scan_source(int argc, char** argv) {
  if (argc < 3) throw std::runtime_error("sils-scan " SILS_VERSION " is started by sils mutate");
  CXIndex index = clang_createIndex(0, 0);
  CXTranslationUnit unit =
      clang_parseTranslationUnit(index, argv[2], argv + 3, argc - 3, nullptr, 0,
                                 CXTranslationUnit_DetailedPreprocessingRecord | CXTranslationUnit_KeepGoing);
  if (unit == nullptr) throw std::runtime_error("libclang refuses the source or its flags");
  Scan scan = find_changes(unit);
  scan.errors = errors_in(unit);
  clang_disposeTranslationUnit(unit);
  clang_disposeIndex(index);
  std::ofstream output(argv[1], std::ios::binary);
  if (!(output << wire::encode(scan)).flush())
    throw std::runtime_error(std::string("cannot write ") + argv[1]);
}

}  // namespace
}  // namespace sils::scan

int main(int argc, char** argv) {
  try {
    sils::scan::scan_source(argc, argv);
    return 0;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
