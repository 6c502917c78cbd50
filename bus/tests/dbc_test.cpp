#include "bus/can/dbc.hpp"

#include <gmock/gmock.h>

#include "bus/os/files.hpp"
#include "bus/tests/refusal.hpp"

namespace sils::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::FieldsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

can::Dbc parsed(const std::string& text) { return can::parse_dbc(text, "a.dbc"); }
std::string sg(const std::string& head) { return " SG_ " + head + " (1,0) [0|0] \"\" A\n"; }
auto at_line(int line, const std::string& cause) {
  return AllOf(StartsWith("a.dbc:" + std::to_string(line) + ": "), HasSubstr(cause));
}
Signal declared(const std::string& definition, const std::string& more = "") {
  return parsed("BO_ 1 M: 8 A\n SG_ S : " + definition + " \"\" A\n" + more)
      .messages.at(0)
      .signals.at(0)
      .declaration;
}
/// The names of the signals that can be used.
std::vector<std::string> usable(const can::Dbc& dbc) {
  std::vector<std::string> names;
  for (const can::DbcMessage& message : dbc.messages) {
    for (const can::DbcSignal& signal : message.signals) {
      if (message.flaw.empty() && signal.flaw.empty()) names.push_back(signal.declaration.name);
    }
  }
  return names;
}

TEST(Dbc, ReadsLooseTextWithLongNamesAndComments) {
  const can::Dbc dbc = parsed(
      "VERSION \"\"\r\nNS_ :\r\n\tBA_\r\n\tCM_\r\nBU_: A\r\n  B\r\n"
      "BO_ 2147483649 2nd : 8 A // remark\r\n" +
      sg("S:0|8@1+") + sg("T : 8|8@1+") + R"(
BO_ 3221225472 VECTOR__INDEPENDENT_SIG_MSG: 0 Vector__XXX
 SG_ Orphan : 0|8@1+ (1,0) [0|0] "" A
CM_ SG_ 3221225472 Orphan "unused";
BO_TX_BU_ 2147483649 : A,B
CM_ SG_ 2147483649 S "one; \"two\"
BO_ 5 Quoted: 8 A";
CM_
 SG_ 2147483649 T "C:\";
BA_ "SystemNodeLongSymbol" BU_ B "LongNode"
BA_ "SystemMessageLongSymbol" BO_ 2147483649 "LongMessage"; BA_ "SystemSignalLongSymbol" SG_ 2147483649 S "LongSignal";
)");
  EXPECT_THAT(dbc.warnings, IsEmpty());
  EXPECT_THAT(dbc.nodes, ElementsAre("A", "LongNode"));
  ASSERT_EQ(dbc.messages.size(), 1);
  const can::DbcMessage& message = dbc.messages[0];
  EXPECT_THAT(std::tie(message.name, message.id, message.is_extended, message.period_ns, message.line),
              FieldsAre("LongMessage", 1, true, 0, 7));
  EXPECT_EQ(message.senders, dbc.nodes);
  ASSERT_THAT(usable(dbc), ElementsAre("LongSignal", "T"));
  EXPECT_EQ(message.signals[0].declaration.description, "one; \"two\"\nBO_ 5 Quoted: 8 A");
  EXPECT_EQ(message.signals[1].declaration.description, "C:\\");
}

TEST(Dbc, RefusesOnlyWhatIsNoDbc) {
  EXPECT_THAT(refusal([] { parsed("{\"BO_\": 1}"); }), at_line(1, "not a DBC"));
  EXPECT_THAT(parsed("BU_:").messages, IsEmpty());
}

TEST(Dbc, AFlawCostsOnlyItsOwnSignal) {
  const can::Dbc dbc =
      parsed("BO_ 2048 M: 2 A\n" + sg("Past : 8|9@0+") + sg("Empty : 0|0@1+") + sg("Odd : 0|x@1+") +
             " SG_ Flat : 0|8@1+ (0,0) [0|0] \"\" A\n" + sg("Short : 0|16@1-") + sg("Good : 0|8@1+") +
             sg("Over : 0|2@0+") + "SIG_VALTYPE_ 2048 Short : 1;\nVAL_ 9 S 0 \"x\";");
  EXPECT_THAT(usable(dbc), ElementsAre("Good", "Over"));
  EXPECT_THAT(dbc.warnings, ElementsAre(at_line(1, "treated as extended"), at_line(2, "past the 2 bytes"),
                                        at_line(3, "0 bits"), at_line(4, "found \"x\""),
                                        at_line(5, "factor 0"), at_line(6, "f32"),
                                        at_line(8, "M.Over overlaps Good"), at_line(10, "identifier 9")));
  EXPECT_EQ(dbc.messages[0].signals[0].flaw, dbc.warnings.at(1));
  EXPECT_TRUE(dbc.messages[0].is_extended);
}

TEST(Dbc, ABrokenLineDoesNotSpoilItsNeighbours) {
  const can::Dbc dbc =
      parsed("CM_ \"open\nBO_ 1 M: 8 A\n" + sg("S : 0|8@1+") + "B0_ 2 Typo: 8 A\n" + sg("T : 8|8@1+") +
             "BO_ 3 NoLength:\n" + sg("U : 8|8@1+") + "BO_ 1073741824 Wide: 8 A\nBO_ 4 Long: 65 A\n");
  EXPECT_THAT(usable(dbc), ElementsAre("S"));
  EXPECT_THAT(dbc.warnings, ElementsAre(at_line(1, "no closing quote"), at_line(4, "B0_"),
                                        at_line(5, "does not follow a BO_"), at_line(6, "a length"),
                                        at_line(8, "29 bits"), at_line(9, "65 bytes")));
}

TEST(Dbc, NoNamesakeWins) {
  const std::string s = sg("S : 0|8@1+");
  EXPECT_THAT(usable(parsed("BO_ 1 M: 8 A\n" + s + sg("S : 99|8@1+"))), IsEmpty());
  EXPECT_THAT(usable(parsed("BO_ 1 M: 8 A\n" + s + sg("T : 8|8@1+") +
                            R"(BA_ "SystemSignalLongSymbol" SG_ 1 T "S";)")),
              IsEmpty());
  EXPECT_THAT(usable(parsed("BO_ 1 M: 8 A\n" + s + "BO_ 2 M: 8 A\n" + s)), IsEmpty());
  EXPECT_THAT(usable(parsed("BO_ 2048 M: 8 A\n" + s + "BO_ 2147485696 N: 8 A\n" + s)), IsEmpty());
  EXPECT_THAT(usable(parsed("BO_ 1 M: 8 A\n" + s + "BO_ 2147483649 N: 8 A\n" + s)), ElementsAre("S", "S"));
}

TEST(Dbc, StartValuesAreRaw) {
  const auto start = [](const std::string& definition, const std::string& raw) {
    const Signal signal = declared(definition + " [0|0]", "BA_ \"GenSigStartValue\" SG_ 1 S " + raw + ";");
    return to_number(signal.initial, signal.type);
  };
  EXPECT_EQ(start("0|14@1+ (0.25,-2047)", "8188"), 0);
  EXPECT_EQ(start("0|8@1- (1,0)", "-2"), -2);
  EXPECT_EQ(start("0|8@1- (1,0)", "254"), -2);
  EXPECT_EQ(start("0|64@1+ (1,0)", "18446744073709551615"), 18446744073709551615.0L);
  EXPECT_EQ(declared("0|8@1+ (1,-40) [0|0]").initial, from_double(-40));
  EXPECT_EQ(declared("0|8@1+ (2,0) [0|0]", "BA_DEF_DEF_ \"GenSigStartValue\" 3;").initial, from_double(6));
  EXPECT_EQ(
      declared("0|32@1- (1,0) [0|0]", "BA_ \"GenSigStartValue\" SG_ 1 S 1.5;SIG_VALTYPE_ 1 S : 1;").initial,
      from_double(1.5));
  EXPECT_THAT(parsed("BO_ 1 M: 8 A\n" + sg("S : 0|2@1+") + "BA_ \"GenSigStartValue\" SG_ 1 S 4;").warnings,
              ElementsAre(at_line(3, "start value 4")));
}

TEST(Dbc, RangesAreWhatTheFieldCanHold) {
  const auto range = [](const std::string& definition, const std::string& more = "") {
    const Signal signal = declared(definition, more);
    return std::pair(signal.min.value_or(NAN), signal.max.value_or(NAN));
  };
  EXPECT_THAT(range("0|8@1- (-0.5,0) [0|0]"), FieldsAre(-63.5, 64));
  EXPECT_THAT(range("0|8@1+ (-1,0) [-1|-9]"), FieldsAre(-9, -1));
  EXPECT_THAT(range("0|4@1+ (1,0) [-5|255]"), FieldsAre(0, 15));
  EXPECT_THAT(range("0|4@1+ (1,0) [20|30]"), FieldsAre(0, 15));
  EXPECT_THAT(range("0|16@1+ (0.01,0) [0|655.3]"), FieldsAre(0, 655.3));
  EXPECT_THAT(range("0|16@1+ (0.00390625,0) [0|255.99]"), FieldsAre(0, 255.99609375));
  EXPECT_THAT(range("0|32@1+ (1,0) [0|4.29496E+009]"), FieldsAre(0, 4294967295));
  EXPECT_THAT(range("0|64@1+ (1,0) [0|1.84467E+019]"), FieldsAre(0, 18446744073709551615.0L));
  EXPECT_THAT(range("0|32@1- (1,0) [0.1|3.4E+038]", "SIG_VALTYPE_ 1 S : 1;"),
              FieldsAre(0.1F, std::numeric_limits<float>::max()));
  EXPECT_EQ(declared("0|8@1+ (-0.5,0) [0|0]").tolerance, 0.25);
}

TEST(Dbc, ValueNamesArePhysicalAndUnique) {
  EXPECT_THAT(declared("0|8@1- (0.1,0) [0|0]",
                       R"(VAL_ 1 S 3 "On" 255 "Bad" 4 "Res" 5 "Res" 6 "Res_5" 3 "On" 256 "Far";)")
                  .enumeration,
              ElementsAre(FieldsAre("On", 0.3), FieldsAre("Bad", -0.1), FieldsAre("Res_4", 0.4),
                          FieldsAre("Res_5_", 0.5), FieldsAre("Res_5", 0.6)));
}

TEST(Dbc, AttributesGiveTimingAndFrameFormat) {
  const can::Dbc dbc = parsed(R"(BO_ 1 Defaulted: 8 A
BO_ 2 Event: 8 A
BO_ 3 Mixed: 12 A
BA_DEF_ BO_ "GenMsgSendType" ENUM "Event","CyclicAndSpontan";
BA_DEF_ BO_ "VFrameFormat" ENUM "StandardCAN","StandardCAN_FD";
BA_DEF_DEF_ "GenMsgSendType" "Event";
BA_DEF_DEF_ "GenMsgCycleTime" 100;
BA_DEF_DEF_ "CANFD_BRS" "1";
BA_ "BusType" "CAN FD";
BA_ "GenMsgSendType" BO_ 2 0;
BA_ "GenMsgSendType" BO_ 3 1;
BA_ "GenMsgCycleTime" BO_ 3 2.5;
BA_ "VFrameFormat" BO_ 2 1;
BA_ "CANFD_BRS" BO_ 2 0;)");
  const auto traits = [&](std::size_t index) {
    const can::DbcMessage& message = dbc.messages.at(index);
    return std::tuple(message.period_ns, message.is_fd, message.switches_bit_rate);
  };
  EXPECT_THAT(traits(0), FieldsAre(100'000'000, false, true));
  EXPECT_THAT(traits(1), FieldsAre(0, true, false));
  EXPECT_THAT(traits(2), FieldsAre(2'500'000, true, true));
  EXPECT_TRUE(parsed("BO_ 1 M: 8 A\nBA_ \"VFrameFormat\" BO_ 1 14;").messages.at(0).is_fd);
}

TEST(Dbc, ExtendedMultiplexingNests) {
  const can::Dbc dbc = parsed(
      "BO_ 1 M: 3 A\n" + sg("Leaf m1 : 16|8@1+") + sg("Inner m2M : 8|8@1+") + sg("Outer M : 0|8@1+") +
      sg("Other m0 : 8|16@1+") +
      "SG_MUL_VAL_ 1 Leaf Inner 1-1, 4-6;\nSG_MUL_VAL_ 1 Inner Outer 2-2;\nSG_MUL_VAL_ 1 Other Outer 0-1;");
  EXPECT_THAT(dbc.warnings, IsEmpty());
  const std::vector<can::SignalLayout>& layouts = dbc.messages.at(0).layouts;
  EXPECT_TRUE(can::is_in_frame(layouts, 0, {2, 5}, 3));
  EXPECT_FALSE(can::is_in_frame(layouts, 0, {2, 5}, 2));
  EXPECT_FALSE(can::is_in_frame(layouts, 0, {2, 3}, 3));
  EXPECT_FALSE(can::is_in_frame(layouts, 0, {1, 5}, 3));
  EXPECT_TRUE(can::is_in_frame(layouts, 3, {1, 5}, 3));
}

TEST(Dbc, BrokenMultiplexingIsAFlaw) {
  const auto flaw = [](const std::string& rest) {
    return parsed("BO_ 1 M: 8 A\n" + sg("S m4 : 8|8@1+") + rest).messages.at(0).signals.at(0).flaw;
  };
  const std::string multiplexor = sg("X M : 0|4@1+");
  EXPECT_EQ(flaw(multiplexor), "");
  EXPECT_THAT(flaw(""), at_line(2, "no multiplexor"));
  EXPECT_THAT(flaw(sg("X M : 0|2@1+")), at_line(2, "in no multiplex group"));
  EXPECT_THAT(flaw(sg("X M : 64|4@1+")), at_line(2, "X, which cannot be used"));
  EXPECT_THAT(flaw(multiplexor + sg("Y M : 4|4@1+")), at_line(2, "which of the multiplexors"));
  EXPECT_THAT(flaw(multiplexor + "SG_MUL_VAL_ 1 S X 4-4;SG_MUL_VAL_ 1 X S 1-1;"), at_line(2, "cycle"));
  EXPECT_THAT(flaw(multiplexor + "SG_MUL_VAL_ 1 S X 4-;"), at_line(4, "cannot be read"));
}

TEST(Dbc, FilesMayHaveLegacyEncodings) {
  const os::TemporaryFolder folder;
  const auto unit = [&](const std::string& bytes, const Encoding& encoding = Encoding::as_in_format_1()) {
    os::write_file(folder.path() / "a.dbc",
                   "BO_ 1 M: 8 A\r\n SG_ S : 0|8@1+ (1,0) [0|0] \"" + bytes + "\" A\r\n");
    return can::read_dbc_file(folder.path() / "a.dbc", "a.dbc", encoding)
        .messages.at(0)
        .signals.at(0)
        .declaration.unit;
  };
  EXPECT_EQ(unit("°C"), "°C");
  EXPECT_EQ(unit("\260C"), "°C");
  EXPECT_EQ(unit("L\344nge \265s \x80 it\x92s"), "Länge µs € it’s");
  EXPECT_EQ(unit("\260C and °F"), "°C and °F");
  EXPECT_EQ(unit("\x81\x8E"), "℃");
  EXPECT_EQ(unit("\x8E\xD4\x91\xAC\x95\x5C"), "車速表");
  EXPECT_EQ(unit("\260C", {}), "°C");
  EXPECT_EQ(unit("\x81\x8E", {"CP932"}), "℃");
}

}  // namespace
}  // namespace sils::test
