// The adjudicator's tools.
#include <fmt/format.h>

#include "harness/ledger/adjudication.hpp"
#include "harness/roles/blind_target.hpp"
#include "harness/roles/tools/tool_call.hpp"

namespace sils::roles {
namespace {

/// Without those that this reviewer wrote.
std::vector<Dossier> reviewable(const ToolCall& call) {
  Workspace workspace = open_blindly(call.setting->target);
  Survey survey(workspace, Survey::Purpose::kRead);
  std::vector<Dossier> dossiers = dossiers_awaiting_review(survey);
  std::erase_if(dossiers,
                [&](const Dossier& dossier) { return is_same_name(dossier.author, call.setting->identity); });
  return dossiers;
}

/// Without the title and the description, which are the author's reasoning.
Json dossier_json(const Dossier& dossier) {
  Json requirements = Json::array();
  for (const Requirement& requirement : dossier.requirements) {
    requirements.push_back(
        {{"id", requirement.id}, {"title", requirement.title}, {"text", requirement.text}});
  }
  return {{"case_id", dossier.case_id},
          {"hash", dossier.hash},
          {"requirements", requirements},
          {"quotes", dossier.quotes},
          {"given", dossier.sentences.given},
          {"steps", dossier.sentences.steps},
          {"expectations", dossier.sentences.expectations},
          {"flags", dossier.objections.flags},
          {"notes", dossier.objections.notes}};
}

}  // namespace

Json next_case(const ToolCall& call) {
  std::vector<Dossier> dossiers = reviewable(call);
  const std::string after = call.arguments->string_at("after");
  std::erase_if(dossiers, [&](const Dossier& dossier) { return dossier.case_id <= after; });
  return {{"case", dossiers.empty() ? Json() : dossier_json(dossiers.front())},
          {"remaining", dossiers.size()}};
}

Json submit_review(const ToolCall& call) {
  constexpr std::size_t kLongestReason = 8000;
  const JsonNode& arguments = *call.arguments;
  const ReviewRequest request{arguments.at("case_id").string(),
                              arguments.at("verdict").string(),
                              {call.setting->identity, arguments.at("reason").string()},
                              arguments.at("hash").string()};
  if (request.signature.reason.size() > kLongestReason)
    arguments.at("reason").fail(fmt::format("a reason has at most {} bytes", kLongestReason));
  const std::vector<Dossier> dossiers = reviewable(call);
  const auto dossier = std::ranges::find(dossiers, request.case_id, &Dossier::case_id);
  if (dossier == dossiers.end())
    arguments.at("case_id").fail("no case of that id awaits your review; see next_case");
  if (dossier->hash != request.shown_hash)
    arguments.at("hash").fail("that is not the hash that the case has now; read it again with next_case");

  // With the code, for the ledger's note of whether the case passes. The case is valid, so no message holds
  // any.
  Workspace workspace(call.setting->target);
  Survey survey(workspace, Survey::Purpose::kWrite);
  ReviewResult result = review_case(survey, request);
  if (result.verdict.empty()) {
    throw InputError(result.state == "invalid" || result.obstacles.empty()
                         ? "the review was not recorded; see next_case"
                         : fmt::format("the review was not recorded: {}", fmt::join(result.obstacles, "; ")));
  }
  std::erase_if(result.questions, [](const Question& question) {
    return question.escalation.topic != topic::kReview && question.escalation.topic != topic::kRequirements;
  });
  return {{"case_id", result.case_id},
          {"verdict", result.verdict},
          {"state", result.state},
          {"escalations", ids_of(result.questions)}};
}

}  // namespace sils::roles
