#pragma once

#include "harness/ledger/adjudication.hpp"
#include "harness/ledger/examination.hpp"
#include "harness/ledger/gate/baselines.hpp"
#include "harness/ledger/gate/verification.hpp"

/// What `--json` prints for the commands around the ledger.
namespace sils {

std::string json_report(const Examination& examination);
std::string json_report(const std::vector<Dossier>& dossiers);
std::string json_report(const ReviewResult& result);
std::string json_report(const Verification& verification);
std::string json_report(const Traceability& matrix);
std::string json_report(const BaselineReport& result);
std::string json_report(const std::vector<Question>& questions);
std::string json_report(const Ruling& ruling);
std::string json_report(const Waiver& waiver);

}  // namespace sils
