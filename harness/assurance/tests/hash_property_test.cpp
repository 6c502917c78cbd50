// Each value in a target or a case, and each file that they use, is part of an approval unless it is listed
// here.
#include <regex>

#include <nlohmann/json.hpp>

#include "bus/base/input_error.hpp"
#include "harness/assurance/ledger/case_inventory.hpp"
#include "harness/tests/fmu/test_fmu.hpp"

namespace sils::test {
namespace {

using nlohmann::json;

/// These are patterns for a file's name and a JSON pointer. docs/ledger.md gives the reasons.
constexpr const char* kDoesNotCount =
    R"(.*/description|target.json/(format|name|encoding|wall_limit|cases|ledger)|tests/A.json/(title|wall_limit))"
    // These are the ECU's build, and its C names.
    R"(|target.json/components/0/(sources|include|flags)/.*|ecu.c)"
    R"(|target.json/components/0/(init/.*|tasks/./call|events/./call|(in|out)puts/[^/]*(/symbol)?|nvm/.*))";

constexpr const char* kTarget =
    R"({"format": 2, "name": "all", "description": "d", "encoding": "cp1252", "step": 0.001, "settle": 0.02,
"wall_limit": 60, "requirements": "requirements.md", "cases": "tests", "ledger": "ledger",
"signals": {"In": {"type": "i32", "initial": 1, "unit": "V", "min": 0, "max": 100, "enum": {"LOW": 1}, "description": "d"},
  "Out": {"type": "f64", "tolerance": 0.5}, "Key": {"type": "bool", "initial": true}, "Y": {"type": "f64"},
  "X": {"type": "f64"}, "Pin": {"type": "i32"}},
"buses": [{"name": "pt", "description": "d", "dbc": "pt.dbc", "bitrate": 250000, "data_bitrate": 2000000, "fd": false, "load_window": 0.1,
  "periods": {"M": 0.01}, "counters": {"M": {"signal": "Count", "max": 9}}, "checksums": {"M": {"signal": "Sum", "kind": "xor", "prefix": [3]}}}],
"components": [
  {"name": "ecu", "kind": "vecu", "description": "d", "sources": ["ecu.c"], "flags": ["-DA=1"], "data_model": "lp64", "power": "Key",
   "init": ["Init"], "tasks": [{"call": "Step", "period": 0.01, "offset": 0.002}],
   "events": [{"call": "Init", "when": {"op": "gt", "signal": "In", "expected": 50}}],
   "inputs": {"In": {"symbol": "in", "factor": 2, "offset": 1}, "pt.M.S": "s"}, "outputs": {"Out": "out"},
   "parameters": {"gain": 3}, "stubs": {"get": {"returns": 4}, "put": {"arguments": [{"signal": "Pin", "factor": 2}]}}},
  {"name": "plant", "kind": "model", "sources": ["plant.c"], "flags": ["-DB=1"], "parameters": {"k": 2},
   "tasks": [{"call": "Move", "period": 0.002}], "inputs": {"Out": "u"}, "outputs": {"Y": "y"}},
  {"name": "fmu", "kind": "fmu", "file": "model.fmu", "period": 0.002, "parameters": {"gain": 2}, "inputs": {"Out": "u"},
   "outputs": {"X": "echo"}, "environment": {"MODE": "a"}, "files": ["table.txt"]}]})";

constexpr const char* kCase =
    R"({"case_id": "A", "title": "t", "description": "d", "author": "a", "req_id": "R-1", "quote": "equals",
"wall_limit": 60, "wide_checks": "w", "parameters": {"ecu.gain": 5},
"steps": [{"type": "SET", "signal": "In", "value": 5, "label": "go", "may_be_missed": true},
  {"type": "PLAY", "signal": "In", "file": "ramp.csv", "scale": 2, "time_scale": 1, "interpolate": "hold", "wait": true},
  {"type": "REPEAT", "count": 2, "steps": [{"type": "WAIT_TIME", "value": 0.01}]},
  {"type": "DROP", "message": "pt.M"},
  {"type": "WAIT_UNTIL", "condition": {"op": "gt", "signal": "Out", "expected": 1}, "timeout": 0.5}],
"evals": [{"op": "eq", "signal": "Out", "expected": 5, "tolerance": 1, "at": {"label": "go", "plus": 0.01}},
  {"op": "response", "when": {"op": "eq", "signal": "Pin", "expected": 1}, "then": {"op": "le", "signal": "Y", "expected": {"signal": "X"}},
   "within": 0.05, "hold": 0.01, "already": true}]})";

class ApprovalHash : public testing::Test {
 protected:
  ApprovalHash() {
    folder.write("target.json", kTarget);
    folder.write("tests/A.json", kCase);
    folder.write("requirements.md", "## R-1 Following\nThe output equals 1 input.\n");
    folder.write("ecu.c",
                 "int in, s, out, gain, get(void); void put(int);\nvoid Init(void) {}\nvoid Step(void) { "
                 "put(out = gain * in + get() + 1); }\n");
    folder.write("plant.c",
                 "#include \"plant.h\"\nint u, y, k, u2, y2;\nvoid Move(void) { y = k * u + BIAS + 1; "
                 "}\nvoid Move2(void) {}\n");
    folder.write("plant.h", "#define BIAS 1\n");
    folder.write("pt.dbc",
                 "BU_: N\nBO_ 1 M: 8 N\n SG_ S : 0|8@1+ (1,0) [0|0] \"\" N\n SG_ Count : 8|4@1+ (1,0) [0|0] "
                 "\"\" N\n SG_ Sum : 16|8@1+ (1,0) [0|0] \"\" N\n");
    folder.write("tests/ramp.csv", "time,value\n0,1\n0.05,5\n");
    folder.write("table.txt", "1\n");
    write_zip(folder.path() / "model.fmu", fmu);
  }

  /// Returns nothing if the target or the case is not valid.
  [[nodiscard]] std::optional<std::string> hash() const {
    try {
      project::Workspace workspace(folder.path());
      const assurance::CaseInventory inventory(workspace, assurance::CaseInventory::Purpose::kRead);
      if (inventory.cases().empty() || !inventory.cases().front().test) return std::nullopt;
      return inventory.cases().front().meaning.hash;
    } catch (const InputError&) {
      return std::nullopt;
    }
  }

  /// Returns values of which the first valid one is tried.
  static std::vector<json> other_values(const json& value) {
    if (value.is_boolean()) return {!value.get<bool>()};
    if (value.is_number_integer()) return {value.get<int>() + 1, value.get<int>() - 1};
    if (value.is_number()) return {2 * value.get<double>(), value.get<double>() / 2};
    const std::map<std::string, std::string> others = {
        {"i32", "i64"},      {"f64", "f32"},       {"bool", "u8"}, {"xor", "sum"},     {"lp64", "ilp32"},
        {"gt", "ge"},        {"le", "lt"},         {"eq", "ne"},   {"hold", "linear"}, {"SET", "FORCE"},
        {"cp1252", "cp932"}, {"equals", "output"}, {"Out", "Y"},   {"Y", "Out"},       {"X", "Out"},
        {"In", "Out"},       {"Pin", "Out"}};
    const auto other = others.find(value.get<std::string>());
    return {other != others.end() ? other->second : value.get<std::string>() + "2"};
  }

  TargetFolder folder;
  std::vector<ZipEntry> fmu = TestFmu().entries(folder);
  std::regex does_not_count{kDoesNotCount};
};

TEST_F(ApprovalHash, ChangesWithEachValueThatIsNotListed) {
  const std::optional<std::string> approved = hash();
  ASSERT_TRUE(approved) << folder.sils({"check"}).out;
  int counted = 0;
  for (const auto& [file, text] : {std::pair("target.json", kTarget), {"tests/A.json", kCase}}) {
    const json leaves = json::parse(text).flatten();
    for (const auto& [pointer, value] : leaves.items()) {
      for (const json& other : other_values(value)) {
        nlohmann::ordered_json changed = nlohmann::ordered_json::parse(text);
        changed[nlohmann::ordered_json::json_pointer(pointer)] = other;
        folder.write(file, changed.dump());
        const std::optional<std::string> now = hash();
        if (!now) continue;
        const bool is_listed = std::regex_match(file + pointer, does_not_count);
        EXPECT_EQ(now == approved, is_listed) << file << pointer << " = " << other;
        counted += is_listed ? 0 : 1;
        break;
      }
    }
    folder.write(file, text);
  }
  EXPECT_GT(counted, 60);
}

TEST_F(ApprovalHash, ChangesWithEachFileThatIsNotListed) {
  const std::optional<std::string> approved = hash();
  ASSERT_TRUE(approved);
  for (const auto& [file, old_text] : std::map<std::string, std::string>{{"requirements.md", "1 input"},
                                                                         {"ecu.c", "1"},
                                                                         {"plant.c", "1"},
                                                                         {"plant.h", "1"},
                                                                         {"pt.dbc", "1"},
                                                                         {"tests/ramp.csv", "1"},
                                                                         {"table.txt", "1"}}) {
    const std::string before = folder.read(file);
    folder.replace(file, old_text, "2" + old_text.substr(1));
    const std::optional<std::string> now = hash();
    ASSERT_TRUE(now) << file;
    EXPECT_EQ(now == approved, std::regex_match(file, does_not_count)) << file;
    folder.write(file, before);
  }
  for (ZipEntry& entry : fmu) {
    entry.bytes += '\n';
    write_zip(folder.path() / "model.fmu", fmu);
    const std::optional<std::string> now = hash();
    ASSERT_TRUE(now) << entry.name;
    EXPECT_NE(now, approved) << entry.name;
    entry.bytes.pop_back();
  }
}

}  // namespace
}  // namespace sils::test
