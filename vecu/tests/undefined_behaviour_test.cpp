#include "harness/assurance/tests/ledger_folder.hpp"

namespace sils::test {
namespace {

TEST(UndefinedBehaviour, IsShownInEveryRunAndInTheGatesEvidence) {
  for (const char* compiler : {"CC=gcc", "CC=clang-19"}) {
    LedgerFolder folder;
    folder.set_environment({compiler});
    folder.replace("ecu.c", "aux = 0", "int unset; if (in > 9) unset = 10; aux = unset");
    folder.replace("target.json", R"("kind")", R"("flags": ["-w"], "kind")");
    folder.freeze("A");
    for (int run = 0; run < 2; ++run)
      EXPECT_TRUE(exits(folder.sils({"run"}), 0, {"undefined behaviour: ecu.c:2", "unset"})) << compiler;
    EXPECT_TRUE(
        exits(folder.sils({"verify", "--html", "page.html"}), 0, {"warning undefined_behaviour ecu"}));
    EXPECT_TRUE(mentions(folder.read("page.html"), {"undefined behaviour in ecu", "unset"}));
    folder.replace("ecu.c", "int unset;", "int unset = 0;");
    EXPECT_FALSE(exits(folder.verify(), 0, {"undefined"}));
  }
}

TEST(UndefinedBehaviour, GivesTheSameTraceInEveryCheckout) {
  const auto digest_in = [](const std::string& name) {
    const TargetFolder folder(name);
    folder.write_target({.source = R"(#include <stdlib.h>
      int in, out;
      void Step(void) {
        volatile unsigned char stack[4096], *heap = malloc(256);
        for (int i = 0; i < 4096; ++i) out = (out * 31 + stack[i] + heap[i % 256] + __FILE__[0] + sizeof __FILE__) % 100000;
        free((void*)heap);
      })"});
    const Verdict verdict = folder.run({{wait_time(0.01)}, {compare("ne", "Out", -5)}});
    EXPECT_TRUE(passed(verdict));
    return verdict.digest;
  };
  EXPECT_EQ(digest_in("a"), digest_in("another/and much longer/checkout"));
}

}  // namespace
}  // namespace sils::test
