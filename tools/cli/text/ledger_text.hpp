#pragma once

#include "harness/ledger/adjudication.hpp"
#include "harness/ledger/examination.hpp"
#include "harness/ledger/gate/baselines.hpp"
#include "harness/ledger/gate/verification.hpp"
#include "tools/cli/text/terminal.hpp"

/// The ledger's results, for people.
namespace sils::cli {

void print_introduction(Terminal& terminal, std::string_view introduction);
void print_text(Terminal& terminal, const Examination& examination);
void print_text(Terminal& terminal, const std::vector<Dossier>& dossiers);
void print_text(Terminal& terminal, const ReviewResult& result);
/// Without its verdicts, which are shown as they come.
void print_text(Terminal& terminal, const Verification& verification);
void print_text(Terminal& terminal, const Traceability& matrix);
void print_text(Terminal& terminal, const BaselineReport& result);
void print_text(Terminal& terminal, const std::vector<Question>& questions);
void print_text(Terminal& terminal, const Ruling& ruling);
void print_text(Terminal& terminal, const Waiver& waiver);

}  // namespace sils::cli
