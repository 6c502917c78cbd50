#include "harness/assurance/roles/models_cases.hpp"

#include "bus/os/text_files.hpp"
#include "harness/assurance/ledger/store/signature.hpp"
#include "harness/assurance/roles/blind_target.hpp"
#include "harness/project/cases/canonical.hpp"
#include "harness/project/cases/rows/substitution.hpp"

namespace sils::assurance::roles {
namespace {

/// Version 0.1.0 stored no hash, so an edit of such a case shows only by its content.
JsonDocument unedited_document(const CaseStatus& case_status, const project::Target& target) {
  const project::CaseFile found = case_status.file.value_or(project::CaseFile());
  if (!found.document || !names_a_model(project::text_under(*found.document, "author"))) return nullptr;
  const JsonDocument document = os::read_json_file(found.file, found.shown_name, target.encoding);
  const std::string hash = project::text_under(*document, kSubmittedHashKey);
  return hash.empty() || hash == submitted_hash_of(*document) ? document : nullptr;
}

bool shows_a_persons_hand(const JsonNode& document, const project::Target& target) {
  return document.find("skip") != nullptr || document.find("wide_checks") != nullptr ||
         document.find("preemptions") != nullptr || mentions_code(dump_json(json_of(document)), target);
}

}  // namespace

std::string submitted_hash_of(const JsonNode& document) {
  constexpr std::size_t kDigits = 16;
  return project::sha256(project::canonical(document, {kSubmittedHashKey})).substr(0, kDigits);
}

bool author_may_replace(const CaseStatus& case_status, const project::Target& target) {
  const JsonDocument document = unedited_document(case_status, target);
  // With its old content, an approved case would be frozen again without a review.
  return document && (case_status.approvals.empty() || !shows_a_persons_hand(*document, target));
}

JsonDocument document_for_author(const CaseStatus& case_status, const project::Target& target) {
  const JsonDocument document = unedited_document(case_status, target);
  return document && !shows_a_persons_hand(*document, target) ? document : nullptr;
}

}  // namespace sils::assurance::roles
