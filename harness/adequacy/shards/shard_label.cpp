#include "harness/adequacy/shards/shard_label.hpp"

#include <regex>
#include <set>

#include <fmt/format.h>

#include "harness/assurance/ledger/meaning/meaning.hpp"
#include "harness/project/cases/canonical.hpp"

namespace sils::adequacy {
namespace {

/// A case's meaning includes stimulus files, requirements, DBC files and plants. A case that is invalid or
/// does not build has the same verdict in any shard, and its message may contain paths of one machine.
std::string hash_cases(project::Workspace& workspace, const std::vector<project::CaseFile>& cases) {
  project::Workspace without_code(
      project::Workspace::without_code(project::read_target(workspace.target().file)));
  assurance::MeaningReader meanings(without_code.target(), workspace);
  std::string all;
  for (const project::CaseFile& found : cases) {
    all += project::sha256(found.id + (found.document ? project::canonical(*found.document) : ""));
    try {
      all += meanings.read(project::validate_case(found, without_code)).hash;
    } catch (const InputError&) {
      all += "invalid";
    }
  }
  return project::sha256(all);
}

std::string hash_code(project::Workspace& workspace) {
  std::string all = workspace.target().set_values.empty() ? "" : workspace.target().overrides.values;
  if (const auto& seed = workspace.target().overrides.seed) all += std::to_string(*seed);
  for (std::size_t index = 0; index < workspace.target().components.size(); ++index) {
    if (workspace.target().components[index].c_code() == nullptr) continue;
    try {
      all += workspace.ecu(index).code_digest();
    } catch (const InputError&) {
      all += "unbuilt";
    }
  }
  return project::sha256(all);
}

}  // namespace

run::Shard read_shard(const std::string& text) {
  static const std::regex form("([0-9]{1,6})/([0-9]{1,6})");
  if (std::smatch parts; std::regex_match(text, parts, form)) {
    const run::Shard shard{std::stoul(parts[1]), std::stoul(parts[2])};
    if (shard.index >= 1 && shard.index <= shard.count) return shard;
  }
  throw InputError(fmt::format(R"(--shard: expected I/N with I from 1 to N, such as 2/8; found "{}")", text));
}

ShardLabel label_shard(std::string command, run::Shard shard, project::Workspace& workspace,
                       const std::vector<project::CaseFile>& cases) {
  const project::Target& target = workspace.target();
  return {std::move(command),
          shard,
          {{"version of sils", SILS_VERSION},
           {"--sanitize", workspace.is_sanitized() ? "yes" : "no"},
           {"target file", project::sha256(project::canonical(*target.document))},
           {"cases", hash_cases(workspace, cases)},
           {"compiled code", hash_code(workspace)}},
          target.file,
          target.time};
}

std::string differing_inputs(const ShardLabel& one, const ShardLabel& other) {
  std::set<std::string> names;
  for (const auto& [first, second] : {std::pair(&one, &other), std::pair(&other, &one)}) {
    for (const auto& [name, hash] : first->inputs) {
      if (!second->inputs.contains(name) || second->inputs.at(name) != hash) names.insert(name);
    }
  }
  return fmt::format("{}", fmt::join(names, ", "));
}

}  // namespace sils::adequacy
