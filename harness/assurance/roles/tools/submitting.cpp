// This tool is the only way in which the author can write a file.
#include <fmt/format.h>

#include "bus/base/json_copy.hpp"
#include "bus/base/text.hpp"
#include "bus/os/files.hpp"
#include "harness/assurance/ledger/adjudication.hpp"
#include "harness/assurance/review/validation.hpp"
#include "harness/assurance/roles/blind_target.hpp"
#include "harness/assurance/roles/tools/tool_call.hpp"
#include "harness/project/cases/rows/rows.hpp"
#include "harness/run/session/script.hpp"

namespace sils::assurance::roles {
namespace {

/// The answer must not reveal whether the variable exists.
void refuse_variable(const std::string& text, const JsonNode& where, const project::Target& target) {
  if (mentions_code(text, target)) {
    where.fail(
        "a submitted case cannot refer to a variable of compiled code, only signals and the plants' "
        "parameters");
  }
}

void refuse_code_and_files(const JsonNode& node, const project::Target& target) {
  constexpr std::size_t kLongestLabel = 24;
  if (node.key() == "file") node.fail(R"(a submitted case cannot use a stimulus file; give "points")");
  if (node.is(JsonNode::Kind::kString) && node.key() != "title") refuse_variable(node.string(), node, target);
  if (node.key() == "label" &&
      (node.string().size() > kLongestLabel || node.string().find(' ') != std::string::npos))
    node.fail("a label is one word of at most 24 bytes, since the reviewer sees it");
  refuse_variable(node.key(), node, target);
  for (const JsonNode& child : children_of(node)) refuse_code_and_files(child, target);
}

/// Nothing checks the name and the values of a set-up with its own steps, but the reviewer would see them.
void refuse_own_setups(const JsonNode& node) {
  for (const JsonNode& child : node.key() == "parameters" ? std::span<const JsonNode>() : children_of(node)) {
    if (contains(child.key(), "$"))
      child.fail("in a submitted case, only the name of a parameter can have a value in it");
    if (child.key() == "steps" && (node.find("name") != nullptr || node.find("with") != nullptr))
      child.fail("a submitted SETUP takes its steps from the target");
    refuse_own_setups(child);
  }
}

/// Rows and set-ups can spell any name or key, so the case is checked as it will run.
std::vector<project::CaseFile> read_submitted(const project::CaseFile& found, const project::Target& target) {
  constexpr std::size_t kMostRuns = 200;
  constexpr std::size_t kLongestName = 24;
  const JsonNode& given = *found.document;
  refuse_own_setups(given);
  std::vector<project::CaseFile> runs = project::cases_of_document(found, target);
  if (runs.front().error) throw InputError(runs.front().error.value_or(""));
  if (runs.size() > kMostRuns)
    given.fail(fmt::format("a submitted case can have at most {} rows and draws", kMostRuns));
  for (const project::CaseFile& run : project::examples_for_review(runs, target.time)) {
    for (const JsonNode& part : run.document->members()) {
      if (is_in_list(part.key(), " parameters steps evals ")) refuse_code_and_files(part, target);
    }
    const auto is_long = [](const JsonNode& value) { return value.key().size() > kLongestName; };
    const JsonDocument values = run.row.value_or(project::Row()).values;
    if (run.id.size() > found.id.size() + 1 + kLongestName ||
        (values && std::ranges::any_of(values->members(), is_long)))
      given.fail("the name of a row or of a value has at most 24 bytes, since the reviewer sees it");
  }
  return runs;
}

std::filesystem::path file_for(const JsonNode& given, const CaseInventory& inventory) {
  const JsonNode& id = given.at("case_id");
  if (!project::is_valid_case_id(id.string()))
    id.fail_expected("an id that matches [A-Za-z0-9][A-Za-z0-9_.-]*");
  const auto same = std::ranges::find(inventory.cases(), id.string(), &CaseStatus::case_id);
  if (same == inventory.cases().end()) {
    std::filesystem::path file = inventory.target().cases_folder / (id.string() + ".json");
    if (std::filesystem::exists(std::filesystem::symlink_status(file)))
      id.fail("another file has that name; choose another id");
    return file;
  }
  const bool is_open = same->state == CaseState::kDraft || same->state == CaseState::kVoided ||
                       same->state == CaseState::kInvalid;
  if (!is_open || !same->file) {
    id.fail(fmt::format("that case is {}, and cannot be replaced; choose another id, or escalate",
                        same->state_name()));
  }
  const JsonNode* author = same->file->error ? nullptr : same->file->document->find("author");
  if (author == nullptr || !author->is(JsonNode::Kind::kString) || !names_a_model(author->string()))
    id.fail("that case was not written by a model, and cannot be replaced; choose another id");
  // Two authors easily pick the same id.
  const JsonNode* cited = given.find("req_id");
  const auto is_cited = [&](const std::string& old_id) {
    return cited != nullptr && std::ranges::count(cited->one_or_many(), old_id, &JsonNode::string) != 0;
  };
  const auto exists = [&](const std::string& old_id) {
    return inventory.target().find_requirement(old_id) != nullptr;
  };
  if (std::ranges::any_of(same->requirement_ids, exists) &&
      std::ranges::none_of(same->requirement_ids, is_cited))
    id.fail("a case of another requirement has that id; choose another");
  return same->file->file;
}

/// Two files with one id are both invalid, so a new case must not be able to break a frozen one.
void refuse_taken_id(const project::CaseFile& run, const CaseInventory& inventory, const JsonNode& id) {
  for (const CaseStatus& other : inventory.cases()) {
    const auto has_id = [&](const CaseStatus& known) {
      return known.case_id == run.id || known.case_id == run.whole_id();
    };
    if (other.case_id != run.whole_id() && (has_id(other) || std::ranges::any_of(other.rows, has_id))) {
      id.fail(
          fmt::format("{} or one of its rows has the id {} too; choose another id", other.case_id, run.id));
    }
  }
}

}  // namespace

Json submit_case(const ToolCall& call) {
  constexpr std::size_t kLargestCase = 48'000;
  const JsonNode& given = call.arguments->at("case");
  // A submitted case cannot be skipped, cannot excuse a check that cannot fail, and cannot set a wall limit.
  given.allow_keys({"format", "case_id", "req_id", "quote", "title", "description", "author", "rig",
                    "parameters", "steps", "evals", "table", "draws", "tags"});
  project::Workspace workspace = open_without_code(call.setting->target);
  const project::Target& target = workspace.target();
  if (target.requirements && given.at("quote").one_or_many().empty())
    given.at("quote").fail("quote the words that the case tests");
  Json json = {{"format", 1}, {"case_id", given.at("case_id").string()}, {"author", ""}};
  json.update(json_of(given));
  json["author"] = call.setting->identity;
  const std::string text = dump_readable(json);
  if (text.size() > kLargestCase) {
    given.fail(
        fmt::format("a submitted case has at most {} bytes, so that it can be reviewed", kLargestCase));
  }

  Json reply;
  {
    const CaseInventory inventory(workspace, CaseInventory::Purpose::kWrite);
    const project::CaseFile found{file_for(given, inventory), "case", json["case_id"],
                                  parse_json(text, "case")};
    const std::vector<project::CaseFile> runs = read_submitted(found, target);
    for (const project::CaseFile& run : runs) refuse_taken_id(run, inventory, given.at("case_id"));
    const ValidatedRuns valid(runs, workspace);
    const Objections objections = find_objections(valid.tests(), target);
    if (!objections.flags.empty()) throw InputError(fmt::format("{}", fmt::join(objections.flags, "\n")));
    const project::CaseSentences sentences = project::put_into_sentences(valid.tests(), target);
    reply = {{"case_id", found.id},
             {"hash", ""},
             {"steps", sentences.steps},
             {"expectations", sentences.expectations},
             {"notes", objections.notes}};
    if (!sentences.rows.empty()) reply["rows"] = sentences.rows;
    os::write_durably(found.file, text);
  }
  CaseInventory inventory(workspace, CaseInventory::Purpose::kRead);
  const Questions questions(inventory);
  const std::string id = json["case_id"];
  reply["hash"] = inventory.require(id).meaning.hash;
  for (const Escalation& disagreement : questions.disagreements()) {
    if (disagreement.cases.contains(id)) reply["notes"].push_back(disagreement.reason);
  }
  std::vector<Question> open = questions.open();
  std::erase_if(open, [&](const Question& question) {
    const std::string& about = question.escalation.topic;
    return !question.escalation.cases.contains(id) ||
           (about != topic::kRequirements && about != topic::kReview);
  });
  for (const Question& question : open) reply["notes"].push_back(question.escalation.reason);
  reply["escalations"] = ids_of(open);
  return reply;
}

}  // namespace sils::assurance::roles
