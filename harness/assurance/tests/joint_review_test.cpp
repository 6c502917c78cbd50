#include <nlohmann/json.hpp>

#include "harness/assurance/tests/ledger_folder.hpp"

namespace sils::test {
namespace {

class JointReview : public testing::Test {
 protected:
  JointReview() {
    folder.write_following("B", 6, 6);
    folder.write_following("C", 7, 7);
  }

  [[nodiscard]] Output review(Strings arguments, const std::string& verdict = "faithful") const {
    arguments.insert(arguments.begin(),
                     {"review", "--verdict", verdict, "--by", "Reviewer", "--reason", "Read"});
    return folder.sils(std::move(arguments));
  }

  LedgerFolder folder;
};

TEST_F(JointReview, RecordsOneReviewForEachCase) {
  const Output output = review({"C", "A", "tests/A.json", "B", "--json"});
  ASSERT_TRUE(exits(output, 0));
  EXPECT_EQ(output.json().at("recorded"), true);
  EXPECT_EQ(output.json().at("reviews").at(2).at("case_id"), "C");
  EXPECT_EQ(folder.count("reviews"), 3U);
  EXPECT_TRUE(exits(folder.verify(), 0));
  EXPECT_EQ(review({"A", "--json"}).json().at("case_id"), "A");
}

TEST_F(JointReview, RecordsNothingIfOneCaseIsBlocked) {
  folder.replace("tests/C.json", "Author", "Reviewer");
  EXPECT_TRUE(exits(review({"A", "C"}), 2, {"is the author of C"}));
  EXPECT_TRUE(exits(review({"A", "D"}), 2, {R"(no case, file or folder "D")"}));
  folder.write("tests/C.json", "{");
  EXPECT_TRUE(
      exits(review({"A", "C"}), 1, {"not recorded A", "the case is invalid", "no review was recorded"}));
  EXPECT_EQ(folder.count("reviews"), 0U);
  ASSERT_TRUE(exits(folder.review("B", "unfaithful", "Other"), 3));
  EXPECT_TRUE(exits(review({"A", "B"}), 3, {"B was reviewed as unfaithful"}));
  EXPECT_EQ(folder.count("reviews"), 1U);
}

TEST_F(JointReview, TakesOneHashForExactlyTheCasesThatWereShown) {
  const std::string hash = folder.sils({"review", "B", "A", "--json"}).json().at("hash");
  EXPECT_TRUE(exits(folder.sils({"review", "A", "B"}), 0, {"all 2 cases: hash " + hash.substr(0, 12)}));
  EXPECT_TRUE(exits(review({"A", "B", "C", "--hash", hash}), 1, {"other cases were shown"}));
  folder.write_following("B", 8, 8);
  EXPECT_TRUE(exits(review({"A", "B", "--hash", hash}), 1));
  EXPECT_EQ(folder.count("reviews"), 0U);
  folder.write_following("B", 6, 6);
  EXPECT_TRUE(exits(review({"A", "B", "--hash", hash}), 0));
}

TEST_F(JointReview, TakesNoSkippedCaseFromAPatternAndNoSingleRow) {
  folder.replace("tests/C.json", R"("req_id")", R"("skip": "later", "req_id")");
  folder.replace("tests/B.json", R"("req_id")", R"("table": [{"v": 1}, {"v": 2}], "tags": ["x"], "req_id")");
  EXPECT_TRUE(exits(review({"B.1"}), 2, {"only to the whole case"}));
  EXPECT_TRUE(exits(review({"C*"}), 2, {"each selected case is skipped or retired"}));
  EXPECT_EQ(review({"--tag", "x", "A", "B", "--json"}).json().at("reviews").size(), 1U);
  const Output output = review({"REQ-1", "--json"});
  ASSERT_TRUE(exits(output, 0));
  EXPECT_EQ(output.json().at("reviews").size(), 2U);
}

TEST_F(JointReview, RaisesAnEscalationForEachNegativeReview) {
  const Output output = review({"A", "B", "--json"}, "undecidable");
  ASSERT_TRUE(exits(output, 3));
  EXPECT_EQ(output.json().at("escalations").size(), 2U);
}

}  // namespace
}  // namespace sils::test
