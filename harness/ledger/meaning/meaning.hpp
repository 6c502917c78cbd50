#pragma once

#include <memory>

#include "harness/cases/test_case.hpp"
#include "harness/ledger/meaning/parts.hpp"

/// What an approval freezes. docs/ledger.md lists it. Stored approvals depend on every letter of these texts.
namespace sils {

struct RigMeaning {
  Parts parts;
  std::string hash;
};

struct Meaning {
  /// The case, its requirements, and the signals that it names.
  Parts own;
  /// Shared by the cases of one rig.
  std::shared_ptr<const RigMeaning> rig;
  /// Of both.
  std::string hash;
  /// Of how the case drives its run, and of that with its evals. Both outlast a change to the rig or a
  /// requirement.
  std::string stimulus_hash;
  std::string test_hash;
};

/// Reads no ECU code. Throws `InputError` for a plant's file that cannot be read.
class MeaningReader {
 public:
  /// `target` must outlive it, and must not have been wired to its code.
  explicit MeaningReader(const Target& target) : target_(&target) {}

  Meaning read(const TestCase& test);

 private:
  const Target* target_;
  std::map<std::string, std::shared_ptr<const RigMeaning>> rigs_;
};

/// Of the steps and evals alone, so it needs no valid case and outlasts a change to its requirement.
std::string script_hash(const CaseFile& found);

/// Its title and text, without regard to white space and Unicode form.
std::string meaning_of(const Requirement& requirement);

}  // namespace sils
