#include "harness/project/requirements/import/import.hpp"

#include <random>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "bus/tests/support/folders.hpp"
#include "harness/project/requirements/import/fields.hpp"
#include "harness/project/requirements/markdown/markdown_file.hpp"
#include "harness/project/requirements/markdown/markdown_writer.hpp"
#include "harness/tests/support/target_folder.hpp"

namespace sils::test {
namespace {

using testing::ElementsAre;

Strings summaries(const std::vector<project::Requirement>& requirements) {
  Strings lines;
  lines.reserve(requirements.size());
  for (const project::Requirement& one : requirements)
    lines.push_back(one.id + "/" + one.title + "/" + one.text);
  return lines;
}

class Importing : public testing::Test {
 protected:
  /// Through the command, and back from its Markdown.
  Strings imported(Strings arguments) {
    arguments.insert(arguments.begin(), "import");
    const Output output = folder.sils(std::move(arguments));
    EXPECT_EQ(output.status, 0) << output.err;
    notes = output.err;
    return summaries(project::parse_requirements(output.out, "out.md"));
  }

  [[nodiscard]] testing::AssertionResult refuses(Strings arguments, const Strings& phrases) const {
    arguments.insert(arguments.begin(), "import");
    const Output output = folder.sils(std::move(arguments));
    if (output.status != 2) return testing::AssertionFailure() << output.status << output.out << output.err;
    return mentions(output.err, phrases);
  }

  void write_workbooks() const {
    const Output output =
        folder.shell("/usr/bin/python3 '" + source_folder() + "/harness/project/tests/write_workbooks.py'");
    ASSERT_EQ(output.status, 0) << output.err;
  }

  TargetFolder folder;
  std::string notes;
};

TEST_F(Importing, ReadsCsvAndCountsWhatItPassesOver) {
  folder.write(
      "r.csv",
      "Spec v2\nID,Title,Text,Owner\nBrake light,,\"# one\r\n\r\n  2*x*y\",me\n,,stray\nR2,T,a; b\n");
  EXPECT_THAT(imported({"r.csv"}), ElementsAre("Brake light//# one\n  2*x*y", "R2/T/a; b"));
  EXPECT_TRUE(mentions(notes, {"r.csv:1: skipped 1 row above the header",
                               "r.csv:6: skipped 1 row with text but no id", R"(not used: "Owner")"}));
}

TEST_F(Importing, ReadsShiftJis) {
  folder.write("r.csv", "\x94\xD4\x8D\x86;\x93\xE0\x97\x65\r\n\x97\x76\x8C\x8F;\x95\x5C, \x8E\xA6\r\n");
  EXPECT_THAT(imported({"r.csv"}), ElementsAre("要件//表, 示"));
}

TEST_F(Importing, AsksWhereItWouldHaveToGuess) {
  folder.write("r.csv", "Tag,Requirement,Description\nA,b,c\n");
  EXPECT_TRUE(refuses({"r.csv"}, {"--id", R"("Tag", "Requirement", "Description")"}));
  EXPECT_TRUE(refuses({"r.csv", "--id", "tag"}, {"--text", R"(any of "Requirement", "Description")"}));
  EXPECT_TRUE(refuses({"r.csv", "--id", "Nope"}, {R"(no column "Nope")"}));
  EXPECT_THAT(imported({"r.csv", "--id", "Tag", "--title", "Requirement"}), ElementsAre("A/b/c"));
}

TEST_F(Importing, RefusesWhatWouldLoseText) {
  folder.write("twice.csv", "ID,Text\nR1,a\nR1,b\n");
  EXPECT_TRUE(refuses({"twice.csv"}, {"twice.csv:3", "twice.csv:2"}));
  folder.write("wide.csv", "ID,Text\nR1,a, but not b\n");
  EXPECT_TRUE(refuses({"wide.csv"}, {"wide.csv:2", "more cells"}));
  folder.write("none.csv", "ID,Text\n");
  EXPECT_TRUE(refuses({"none.csv"}, {"no requirement"}));
}

TEST_F(Importing, RefusesAQuoteThatWouldSwallowRows) {
  for (const char* text : {"ID,Text\nR1,\"a\nR2,b; c\nR3,\"d\"\n", "ID,Text\nR1,\"a\nR2,b\nR3,a 5\" screen\n",
                           "\"ID\";\"Text\"\n\"R1\";\"a\n\"R2\"\";b\n\"R3\";\"c\"\n"}) {
    folder.write("r.csv", text);
    EXPECT_TRUE(refuses({"r.csv"}, {"r.csv:2: a quote opens here"})) << text;
  }
  folder.write("r.csv", "\"Tag\";\"Text\"\r\n\"R1\" ; \"a \"\"b\"\"\" \r\nR2;a 5\" screen\r\n");
  EXPECT_TRUE(refuses({"r.csv"}, {"--id"}));
  EXPECT_THAT(imported({"r.csv", "--id", "Tag"}), ElementsAre("R1//a \"b\"", "R2//a 5\" screen"));
}

TEST_F(Importing, RefusesAnEncodingWithTwoReadings) {
  const std::string text = "90 \260C after 5 \265s \2612 V\n";
  folder.write("r.csv", "ID,Text\nR1," + text);
  EXPECT_TRUE(refuses({"r.csv"}, {"r.csv:2", "Windows-1252 or Shift-JIS", "UTF-8"}));
  folder.write("r.md", "## R1\n" + text);
  folder.write_target({.target_keys = R"("requirements": "r.md")"});
  EXPECT_TRUE(mentions(folder.sils({"status"}).err, {"r.md:2", "Windows-1252 or Shift-JIS"}));
}

TEST_F(Importing, TakesARepeatedHeaderOnlyWithTheSameColumns) {
  folder.write("r.csv", "ID,Title,Text\nR1,a,b\nID,Title,Text\nR2,ID,Text\n");
  EXPECT_THAT(imported({"r.csv"}), ElementsAre("R1/a/b", "R2/ID/Text"));
  for (const std::string header : {"Text,ID,Title", "ID,Text,Title"}) {
    folder.write("r.csv", "ID,Title,Text\nR1,a,b\n" + header + "\nc,d,e\n");
    EXPECT_TRUE(refuses({"r.csv"}, {"r.csv:3", "repeats the header"})) << header;
  }
}

TEST_F(Importing, SaysWhatToDoAboutColumnsOfOneName) {
  folder.write("r.csv", "ID,Text,ID,Text\nR1,a,R2,b\n");
  EXPECT_TRUE(refuses({"r.csv"}, {R"(named "ID")", "rename one of them (columns 1 and 3)"}));
}

TEST_F(Importing, JoinsTheColumnsUnderAMergedNameAndWarnsOfFaultyCells) {
  write_workbooks();
  EXPECT_THAT(imported({"unsaved.xlsx"}),
              ElementsAre("R1//if fast\nbrake\nwarn", "R2//coast", "R3//see\n#REF!", "R4//wait"));
  folder.write_target({.target_keys = R"("requirements": "unsaved.xlsx")"});
  const std::string warnings = folder.sils({"status"}).err;
  EXPECT_TRUE(mentions(warnings, {R"([S]:6: the cell under "Text" contains the error value #REF!)",
                                  R"([S]:7: the cell under "Text" contains a formula with no saved value)"}));
  EXPECT_THAT(warnings, testing::Not(testing::HasSubstr("#N/A")));
}

TEST_F(Importing, OverwritesOnlyByForce) {
  folder.write("r.csv", "ID,Text\nR1,a\n");
  folder.write("r.md", "mine");
  EXPECT_TRUE(refuses({"r.csv", "-o", "r.md"}, {"--force"}));
  EXPECT_TRUE(refuses({"r.csv", "-o", "r.csv", "--force"}, {".md"}));
  EXPECT_EQ(folder.read("r.md"), "mine");
  EXPECT_TRUE(
      mentions(folder.sils({"import", "r.csv", "-o", "r.md", "--force", "--json"}).out, {R"("id":"R1")"}));
  EXPECT_EQ(folder.read("r.md"), "## R1\n\na\n");
}

TEST_F(Importing, ReadsAWorkbookAsItIsShown) {
  write_workbooks();
  for (const char* file : {"book.xlsx", "furigana.xlsx"}) {
    EXPECT_THAT(imported({file}), ElementsAre("要件-1/解除/一行目\n_x0041_\n二行目",
                                              "R-007//10^(3) or ~~less~~", "1.1//shared", "12//shared"));
    EXPECT_TRUE(mentions(notes, {"[表紙]: skipped this sheet"}));
  }
}

TEST_F(Importing, AppliesNumberFormatsAndSkipsAStruckOutRow) {
  write_workbooks();
  EXPECT_THAT(imported({"formats.xlsx"}), ElementsAre("REQ-003//5.00%", "REQ-005//1.5"));
  EXPECT_TRUE(mentions(notes, {"struck-out", "a number format that sils cannot apply"}));
}

TEST_F(Importing, AsksWhichSheet) {
  write_workbooks();
  EXPECT_TRUE(refuses({"two.xlsx"}, {R"("A", "B")", "--sheet"}));
  EXPECT_THAT(imported({"two.xlsx", "--sheet", "B"}), ElementsAre("B1//inline B"));
  EXPECT_THAT(imported({"two.xlsx", "--sheet", "*"}), ElementsAre("A1//inline A", "B1//inline B"));
}

TEST_F(Importing, ReadsXlsAndSaysWhatItCannotSee) {
  write_workbooks();
  EXPECT_THAT(imported({"old.xls"}), ElementsAre("R1//止まる", "2//0.5"));
  EXPECT_TRUE(
      mentions(notes, {"no results of formulas", "old.xls[要件]:4: skipped 1 row with an id but no title"}));
  folder.write("cut.xls", folder.read("old.xls").substr(0, 700));
  EXPECT_TRUE(refuses({"cut.xls"}, {"cannot be read as an .xls workbook"}));
}

TEST_F(Importing, TakesTheFormatOfATableFromItsContent) {
  write_workbooks();
  folder.write("two.xls", folder.read("two.xlsx"));
  EXPECT_THAT(imported({"two.xls", "--sheet", "B"}), ElementsAre("B1//inline B"));
  folder.write("export.xls", "<html><table>");
  EXPECT_TRUE(refuses({"export.xls"}, {"the file is an HTML document"}));
}

TEST_F(Importing, MakesIdsThatStayWhenRowsAreInserted) {
  folder.write("r.csv", "Requirement,Priority\nIt stops.,high\n");
  // This is the start of the SHA-256 of the empty title, a line feed and the text.
  const std::string first = "REQ-150E9EF5//It stops.";
  EXPECT_THAT(imported({"r.csv"}), ElementsAre(first));
  EXPECT_TRUE(mentions(notes, {"warning", "no column has ids", "changes when its text is edited"}));
  folder.write("r.csv", "ID,Requirement\n,It starts.\n,It stops.\n,It stops.\n");
  EXPECT_THAT(imported({"r.csv"}),
              ElementsAre(testing::EndsWith("It starts."), first, "REQ-150E9EF5-2//It stops."));
  EXPECT_TRUE(mentions(notes, {"r.csv:4", "depends on the order of the rows"}));
}

TEST_F(Importing, MakesNoIdsBesideAColumnThatMayHaveThem) {
  folder.write("r.csv", "Kennung,Requirement\nSW-1,It stops.\n");
  EXPECT_TRUE(refuses({"r.csv"}, {"--id NAME", "--id-prefix"}));
  EXPECT_THAT(imported({"r.csv", "--id-prefix", "SW"}), ElementsAre("SW-150E9EF5//It stops."));
}

TEST_F(Importing, ReadsAListWithoutAHeaderByTheLettersOfItsColumns) {
  folder.write("r.csv", "A1,It stops.\nA2,It starts.\n");
  EXPECT_TRUE(refuses({"r.csv"}, {"--text A"}));
  EXPECT_THAT(imported({"r.csv", "--id", "A", "--text", "B"}),
              ElementsAre("A1//It stops.", "A2//It starts."));
}

TEST_F(Importing, JoinsSeveralTextColumnsWithTheirNames) {
  folder.write("r.csv", "ID,Limit,When,Then\nR1,5 V,it is low,warn\nR2,,,coast\n");
  EXPECT_THAT(imported({"r.csv", "--text", "When", "--text", "then", "--text", "Limit"}),
              ElementsAre("R1//When: it is low\nThen: warn\nLimit: 5 V", "R2//Then: coast"));
  folder.write_target({.target_keys = R"("requirements": {"file": "r.csv", "text": ["When", "Limit"]})"});
  folder.write_case("a", {{wait_time(0.01)}, {eq("Out", 0)}, R"("req_id": "R1", "quote": "Limit: 5 V")"});
  EXPECT_TRUE(exits(folder.sils({"run"}), 0));
}

std::string reqif_value(const std::string& kind, const std::string& definition, const std::string& rest) {
  return fmt::format(
      "<r:ATTRIBUTE-VALUE-{0} {2}<r:DEFINITION><r:ATTRIBUTE-DEFINITION-{0}-REF>{1}"
      "</r:ATTRIBUTE-DEFINITION-{0}-REF></r:DEFINITION></r:ATTRIBUTE-VALUE-{0}>",
      kind, definition, rest);
}

std::string reqif_document() {
  const auto object = [](const std::string& name, const std::string& values) {
    return fmt::format(R"(<r:SPEC-OBJECT IDENTIFIER="_{}"><r:VALUES>{}{}</r:VALUES></r:SPEC-OBJECT>)"
                       "\n",
                       name, reqif_value("STRING", "i", "THE-VALUE='" + name + "'>"), values);
  };
  return R"(<r:REQ-IF xmlns:r="r" xmlns:x="x">
    <r:ATTRIBUTE-DEFINITION-STRING IDENTIFIER="i" LONG-NAME="ReqIF.ForeignID"/>
    <r:ATTRIBUTE-DEFINITION-STRING IDENTIFIER="c" LONG-NAME="ReqIF.ChapterName"/>
    <r:ATTRIBUTE-DEFINITION-XHTML IDENTIFIER="t" LONG-NAME="ReqIF.Text"/>
    <r:ATTRIBUTE-DEFINITION-ENUMERATION IDENTIFIER="l" LONG-NAME="Level"/>
    <r:ENUM-VALUE IDENTIFIER="b" LONG-NAME="ASIL B"/>)" +
         object("1", reqif_value("STRING", "c", "THE-VALUE='Brakes'>")) +
         object("2", reqif_value("XHTML", "t", "><r:THE-VALUE><x:p>unlisted</x:p></r:THE-VALUE>")) +
         object("要件3", reqif_value("XHTML", "t", R"(><r:THE-VALUE><x:div><x:b>v</x:b> <x:i>&lt;</x:i>
                  10<x:sup>3</x:sup> <x:del>m</x:del> <x:span style="font-family: Symbol">£m</x:span>s<x:ol><x:li><x:p>a</x:p></x:li></x:ol>
                  <x:table><x:tr><x:td>1</x:td> <x:td>2</x:td></x:tr></x:table></x:div></r:THE-VALUE>)") +
                             reqif_value("ENUMERATION", "l",
                                         "><r:VALUES><r:ENUM-VALUE-REF>b</r:ENUM-VALUE-REF></r:VALUES>")) +
         "<r:SPEC-HIERARCHY><r:OBJECT><r:SPEC-OBJECT-REF>_要件3</r:SPEC-OBJECT-REF></r:OBJECT></"
         "r:SPEC-HIERARCHY>"
         "</r:REQ-IF>";
}

TEST_F(Importing, ReadsReqifInTheOrderOfItsSpecification) {
  folder.write("r.reqif", reqif_document());
  const std::string text = "v < 10^(3) ~~m~~ ≤μs\n1. a\n| 1 | 2 |";
  EXPECT_THAT(imported({"r.reqif"}), ElementsAre("要件3//" + text, "2//unlisted"));
  EXPECT_TRUE(mentions(notes, {"r.reqif:6: skipped 1 object with only a heading"}));
  ASSERT_EQ(folder.shell("/usr/bin/python3 -m zipfile -c r.reqifz r.reqif").status, 0);
  EXPECT_THAT(imported({"r.reqifz", "--id", "IDENTIFIER", "--title", "Level"}),
              ElementsAre("_要件3/ASIL B/" + text, "_2//unlisted"));
  folder.write("cut.reqif", "<REQ-IF>\n<a>");
  EXPECT_TRUE(refuses({"cut.reqif"}, {"cut.reqif:2", "broken XML"}));
}

TEST_F(Importing, HappensForATargetThatNamesTheFile) {
  folder.write("r.csv", "Tag,Text\nR1,a\n,stray\n");
  folder.write_target({.target_keys = R"("requirements": {"file": "r.csv", "id": "Tag"})"});
  folder.write("tests/a.json", R"({"case_id": "a", "req_id": "R2", "steps": [], "evals": []})");
  const Output output = folder.sils({"check"});
  EXPECT_TRUE(mentions(output.out, {R"(no requirement "R2")", R"(did you mean "R1")"}));
  EXPECT_TRUE(mentions(output.err, {"r.csv:3", "no id"}));
}

TEST(WrittenMarkdown, ReadsBackWhateverItHolds) {
  const Strings pieces = {"#",  "*",  "_",    "`",      "~",      "[",      "]",   "(",    ")", "<",
                          ">",  "&",  "amp;", "!",      "|",      "-",      "+",   "=",    ":", ".",
                          "\\", " ",  "  ",   "\t",     "\n",     "1",      "a",   "ID: ", "A", "要件",
                          "\r", "\f", "\x1b", "\u3000", "\u00A0", "\uFEFF", "\xff"};
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): the same texts in every run.
  const auto any_text = [&] {
    std::string text;
    for (auto count = random() % 9; count > 0; --count) text += pieces[random() % pieces.size()];
    return project::tidy_text(text);
  };
  for (int round = 0; round < 30'000; ++round) {
    const std::vector<project::Requirement> one = {
        {project::as_one_line(any_text()), project::as_one_line(any_text()), any_text(), {}}};
    if (one.front().id.empty()) continue;
    SCOPED_TRACE(summaries(one).front());
    Strings read;
    ASSERT_NO_THROW(read = summaries(project::parse_requirements(project::write_requirements(one), "r.md")));
    ASSERT_EQ(read, summaries(one));
  }
}

}  // namespace
}  // namespace sils::test
