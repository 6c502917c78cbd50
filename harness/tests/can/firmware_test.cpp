// Firmware with a main, at frame level.
#include "vecu/tests/firmware/firmware.hpp"

#include "harness/tests/can/can_folder.hpp"

namespace sils::test {
namespace {

TEST(FirmwareOnCan, GetsTheLatestFrameOfEachMessageAfterInterruptsWereOff) {
  const CanFolder folder;
  folder.write_bus_target(firmware(std::string(R"(void delay_ms(int), irq_off(void), irq_on(void);
      int send(unsigned id, const unsigned char* data, int length) { for (;;); }
      unsigned char speed;
      void receive(unsigned id, const unsigned char* data) { if (id == 0x100) { speed = data[0]; ++out; } }
      int main(void) {
        irq_off(); delay_ms(45); irq_on();
        for (;;) { unsigned char data[2] = {speed, out}; send(0x200, data, 2); delay_ms(20); }
      })"),
                                   std::string(R"j("stubs": {"delay_ms": {"arguments": [{"sleeps": "ms"}]},
          "irq_off": {"interrupts": false}, "irq_on": {"interrupts": true}},
          "can": {"bus": "pt", "node": "ECU", "receive": "receive(id, data)",
          "transmit": {"function": "send", "replace": true, "arguments": ["id", "data", "length"]}})j")));
  EXPECT_TRUE(passed(folder.run(
      {{wait_time(0.025), set("pt.WHEELS.Speed", 4), wait_time(0.045)}, {eq("Out", 3, R"("at": 0.07)")}})));
  EXPECT_EQ(folder.payloads(kCommand).at(0), "10 01");
}

}  // namespace
}  // namespace sils::test
