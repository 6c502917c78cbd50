// The pack "stm32-hal", under the stand-in headers and the firmware of the folder stm32/.
#include "vecu/tests/firmware/firmware.hpp"

namespace sils::test {
namespace {

// These are in the order of SCENARIOS in board.h.
enum class Scenario : std::uint8_t {
  kPins,
  kTimerInterrupts,
  kPwm,
  kTimerInputs,
  kAdcPolled,
  kAdcDma,
  kUartInterrupts,
  kUartDma,
  kUartBlocking,
  kSpi,
  kCan,
  kIwdg,
  kWwdg,
  kFlash,
  kCrcAndRng
};
constexpr int kWithoutNvic = 1;
constexpr double kHalError = 1;
constexpr double kHalBusy = 2;
constexpr double kHalTimeout = 3;

std::string seen(int index, double expected, const std::string& more = "") {
  return eq(fmt::format("ecu.seen[{}]", index), expected, more);
}

std::string at_time(double seconds) { return fmt::format(R"("at": {})", seconds); }
std::string give_or_take(double tolerance) { return fmt::format(R"("tolerance": {})", tolerance); }

std::string send_frame(std::uint32_t id, int byte) {
  return fmt::format(R"({{"type": "SEND", "bus": "body", "id": {}, "extended": {}, "data": [{}]}})", id,
                     id > 0x7FF, byte);
}

/// The parameter is the family. All cases of a family share one build and one run.
class Stm32Hal : public testing::TestWithParam<std::string> {
 protected:
  Stm32Hal() {
    folder_.set_environment({is_f4() ? "CC=gcc" : "CC=clang-19"});
    folder_.copy_from_repository("vecu/tests/firmware/stm32");
    folder_.write("stm32xx_hal_gpio.c", "#error The pack stands in for this file.\n");
    folder_.write(
        "body.dbc",
        "VERSION \"\"\nBU_: ECU\nBO_ 512 SUM: 1 ECU\n SG_ Value : 0|8@1+ (1,0) [0|255] \"\" Vector__XXX\n");
    folder_.write_target(
        {.source = "",
         .code = R"("sources": ["*.c"])",
         .signals = signals("f64", {"Door", "Lamp", "Key", "Duty"}),
         .inputs = R"("Door": "hal.gpioa.in[3]", "Key": "hal.adc1.in[6]")",
         .outputs = R"("Lamp": "hal.gpiob.out[5]", "Duty": "hal.tim1.duty[1]")",
         .tasks = "",
         .ecu_keys = fmt::format(
             R"("main": "main", "platform": ["stm32-hal"], "data_model": "ilp32", "include": ["{}"],
             "can": {{"bus": "body", "node": "ECU", "peripheral": "{}"}})",
             GetParam(), is_f4() ? "CAN1" : "FDCAN1"),
         .target_keys =
             R"("wall_limit": 120, "buses": [{"name": "body", "dbc": "body.dbc", "bitrate": 1000000}])"});
  }

  [[nodiscard]] static bool is_f4() { return GetParam() == "f4"; }

  /// The case must pass. It must have these warnings, or none at all.
  void add(const std::string& id, Scenario scenario, int variant, const Strings& steps, const Strings& evals,
           const Strings& warnings = {}, const std::string& parameters = "") {
    folder_.write_case(id, {steps, evals,
                            fmt::format(R"("parameters": {{"ecu.scenario": {}, "ecu.variant": {}{}}})",
                                        static_cast<int>(scenario), variant, after_comma(parameters))});
    warnings_[id] = warnings;
  }

  void run_and_check() const {
    folder_.write_case("no-handler", {{wait_time(0.01), set("ecu.hal.gpioa.in[0]", 0), wait_time(0.01)},
                                      {seen(0, 0)},
                                      R"("parameters": {"ecu.variant": 3})"});
    const Verdicts verdicts = folder_.run_all();
    ASSERT_EQ(verdicts.size(), warnings_.size() + 1);
    EXPECT_TRUE(
        ended_as(verdicts.at("no-handler"), "COMPONENT_ERROR", {"the interrupt 6 is enabled", "no handler"}));
    for (const auto& [id, warnings] : warnings_) {
      const Verdict& verdict = verdicts.at(id);
      ASSERT_NE(verdict.outcome, "ENV_ERROR") << verdict.reason;
      EXPECT_TRUE(passed(verdict)) << id;
      EXPECT_TRUE(mentions(verdict.json_text, warnings)) << id;
      EXPECT_EQ(static_cast<bool>(mentions(verdict.json_text, {"\"ecu: "})), !warnings.empty())
          << verdict.json_text;
    }
  }

  [[nodiscard]] Verdict run_sanitized(const std::string& id) const {
    return folder_.run_all({"--sanitize", id}).at(id);
  }

  void add_pins() {
    const Strings door = {set("Door", 1),  wait_time(0.01), set("Door", 0),
                          wait_time(0.01), set("Door", -1), wait_time(0.01)};
    add("pins", Scenario::kPins, 0, door,
        {eq("Lamp", 1, at_time(0.009)), eq("Lamp", 0, at_time(0.01)), eq("Lamp", 1),
         eq("ecu.hal.gpiob.out[6]", 1, at_time(0.01)), eq("ecu.hal.gpiob.out[6]", 0),
         eq("ecu.hal.gpiob.out[7]", 0), seen(0, 8), seen(1, 0x10, at_time(0.01)), seen(1, 0x18),
         seen(2, 80e6), seen(3, 40e6), seen(4, 5)});
    add("exti-without-nvic", Scenario::kPins, kWithoutNvic, door, {seen(0, 0), eq("Lamp", 1)});
    add("exti-flag-stays", Scenario::kPins, 4, door, {seen(0, 0)}, {"has left its flag set"});
    add("tick-stands-still", Scenario::kPins, 8, {wait_time(0.3)}, {seen(0, 0)},
        {"HAL_Delay does not end", "board.c"});
    add("dma-in-the-wrong-direction", Scenario::kAdcDma, 7, {wait_time(0.01)}, {seen(0, 0)},
        {"Direction is wrong"});
    add("port-without-clock", Scenario::kPins, 2, door, {always(eq("Lamp", 0))},
        {"GPIOB does nothing, because its clock is not enabled", "not modelled", "HAL_PCD_Start"});
  }

  void add_timers() {
    const Strings wait = {wait_time(0.03)};
    add("timer", Scenario::kTimerInterrupts, 0, wait,
        {seen(0, 20, at_time(0.001)), seen(0, 600), seen(1, 10000, at_time(0.01)), seen(2, 100),
         seen(3, kHalError), seen(4, 20), eq("ecu.hal.tim3.duty[1]", 1, at_time(0.001)),
         eq("ecu.hal.tim3.duty[1]", 0, at_time(0.002))});
    add("timer-without-nvic", Scenario::kTimerInterrupts, kWithoutNvic, wait, {seen(0, 0), seen(2, 0)});
    add("timer-without-clock", Scenario::kTimerInterrupts, 2, wait, {seen(0, 600), seen(1, 0), seen(2, 0)},
        {"TIM3 does nothing"});
    add("timer-keeps-flag", Scenario::kTimerInterrupts, 3, wait, {seen(0, 0)}, {"has left its flag set"});
    add("pwm", Scenario::kPwm, 0, wait,
        {eq("Duty", 0.24, at_time(0.001) + ", " + give_or_take(1e-9)), eq("Duty", 0.49, give_or_take(1e-9)),
         eq("ecu.hal.tim1.duty_n[1]", 0.74, at_time(0.001) + ", " + give_or_take(1e-9)),
         always(eq("ecu.hal.tim1.duty[2]", 0)), eq("ecu.hal.tim1.duty[3]", 0.75, at_time(0.001)),
         eq("ecu.hal.tim1.duty[3]", 0), eq("ecu.hal.tim1.frequency", 20000)});
    add("timer-inputs", Scenario::kTimerInputs, 0,
        {set("ecu.hal.tim3.in_frequency[1]", 2500), set("ecu.hal.tim3.in_duty[1]", 0.25), wait_time(0.01),
         set("ecu.hal.tim3.in_frequency[1]", 100), set("ecu.hal.tim2.encoder", -3), wait_time(0.03)},
        {seen(0, 400, at_time(0.005)), seen(1, 100, at_time(0.005)), seen(0, 10000), seen(1, 2500),
         seen(2, 47)});
  }

  void add_adc() {
    const Strings volts = {set("Key", 1.1), set("ecu.hal.adc1.in[2]", 5), wait_time(0.05)};
    add("adc-polled", Scenario::kAdcPolled, 0, volts,
        {seen(0, kHalTimeout), seen(1, 341), seen(2, 1023), seen(3, 341), seen(5, 2)});
    // A conversion takes 492 cycles of 20 MHz, and the buffer has four.
    add("adc-dma", Scenario::kAdcDma, 0, volts,
        {seen(4, 508, give_or_take(1)), seen(5, 508, give_or_take(1)), seen(6, 1365), seen(7, 4095)});
    add("adc-dma-once", Scenario::kAdcDma, 2, volts, {seen(5, 1)});
    add("adc-triggered", Scenario::kAdcDma, 3, volts, {seen(4, 250), seen(5, 249), seen(6, 1365)});
    add("adc-not-triggered", Scenario::kAdcDma, 4, volts, {seen(4, 0)});
  }

  void add_serial() {
    const Strings wait = {wait_time(0.01)};
    const std::string sent_count = "ecu.hal.usart1.sent_count";
    add("uart", Scenario::kUartInterrupts, 0,
        {wait_time(0.005), set("ecu.hal.usart1.in", 7), wait_time(0.005)},
        {seen(0, 1), seen(1, 'h' + 'e' + 'l' + 'l' + 'o', at_time(0.001)), seen(1, 539), seen(2, kHalBusy),
         eq(sent_count, 2)});
    add("uart-without-nvic", Scenario::kUartInterrupts, kWithoutNvic, wait, {eq(sent_count, 0)});
    add("uart-for-ever", Scenario::kUartInterrupts, 2, wait, {eq(sent_count, 100), seen(0, 50)});
    add("uart-dma", Scenario::kUartDma, 0, wait, {seen(0, 1), seen(1, 5), seen(2, 'o'), seen(3, 11)});
    add("uart-dma-without-nvic", Scenario::kUartDma, kWithoutNvic, wait,
        {eq(sent_count, 3), seen(0, 0), seen(1, 0)});
    add("uart-blocking", Scenario::kUartBlocking, 0, wait,
        {seen(0, kHalBusy), seen(1, 3), seen(2, kHalTimeout), seen(3, 'o'), eq(sent_count, 36),
         eq("ecu.hal.usart1.sent", 'x')});
    add("spi", Scenario::kSpi, 0, wait,
        {seen(0, 0xFF), seen(1, 8), seen(2, 0x21), seen(3, 1), eq("ecu.hal.spi1.sent", 5),
         eq("ecu.hal.spi1.shifted[15]", 1), eq("ecu.hal.spi1.shifted[1]", 0),
         eq("ecu.hal.spi1.bit_rate", 312500)},
        {"no device answers"});
    add("spi-without-nvic", Scenario::kSpi, kWithoutNvic, wait,
        {seen(0, 66), seen(3, 0), eq("ecu.hal.spi1.sent_count", 4)}, {}, R"("ecu.hal.spi1.in": 66)");
  }

  void add_can() {
    // All of these arrive in one tick, and the filters accept five of them.
    const Strings frames = {
        wait_time(0.005),     send_frame(0x100, 1),  send_frame(0x101, 2),         send_frame(0x102, 4),
        send_frame(0x10F, 8), send_frame(0x110, 64), send_frame(0x100 << 18, 128), send_frame(0x1234567, 16),
        wait_time(0.025)};
    add("can", Scenario::kCan, 0, frames,
        {seen(0, 5, at_time(0.006)), seen(1, 31), seen(2, 3), seen(3, 1),
         eq("body.SUM.Value", 16, at_time(0.007)), eq("body.SUM", 1), eq("ecu.hal.can1.lost", 0),
         eq("ecu.hal.can1.bit_rate", 1e6)});
    // The extended identifier wins the arbitration. A full bxCAN replaces its newest frame, and an FDCAN
    // keeps it.
    add("can-overrun", Scenario::kCan, kWithoutNvic, frames,
        {seen(0, 3), seen(1, is_f4() ? 16 + 1 + 8 : 16 + 1 + 2), seen(3, 0), eq("ecu.hal.can1.lost", 2)});
    add("can-not-started", Scenario::kCan, 2, frames, {seen(0, 0), seen(2, is_f4() ? 3 : 0), seen(3, 0)});
  }

  void add_watchdogs() {
    const Strings wait = {wait_time(0.1)};
    const std::string resets = "ecu.hal.watchdog_resets";
    add("iwdg", Scenario::kIwdg, 0, wait,
        {seen(0, 0x0C00'0000, at_time(0.001)), eq(resets, 0, at_time(0.039)), eq(resets, 1, at_time(0.041)),
         eq(resets, 1), seen(0, 0x2400'0000)},
        {"IWDG has reset the ECU, because it was not refreshed in time"});
    add("wwdg-in-window", Scenario::kWwdg, 19, wait, {eq(resets, 0)});
    add("wwdg-early", Scenario::kWwdg, 10, wait, {eq(resets, 1), seen(0, 0x4C00'0000)},
        {"before its window"});
    add("wwdg-late", Scenario::kWwdg, 30, wait,
        {eq(resets, 0, at_time(0.026)), eq(resets, 1, at_time(0.027))}, {"WWDG has reset", "in time"});
  }

  void add_data() {
    const Strings wait = {wait_time(0.01)};
    constexpr double kErased = 0xFFFF'FFFF;
    // Only flash without error correction can be programmed twice.
    add("flash", Scenario::kFlash, 0, wait,
        {seen(0, kErased, at_time(0.001)), seen(0, 6), seen(1, kHalError), seen(2, is_f4() ? 0 : kHalError),
         seen(3, is_f4() ? 3 : 7), seen(4, kErased), seen(5, 5), seen(6, 0x1000'0000)},
        {"while it is locked"});
    // These are the published check values of CRC-32 and CRC-16/UMTS.
    add("crc", Scenario::kCrcAndRng, 0, wait,
        {seen(0, 0xDF8A'8A2B), seen(3, is_f4() ? 0 : 0xCBF4'3926), seen(4, is_f4() ? 0 : 0xFEE8)});
    // These are the upper halves of the first two numbers of SplitMix64 with the seed 0.
    const Strings numbers = {seen(1, 0xE220'A839), seen(2, 0x6E78'9E6A)};
    add("rng", Scenario::kCrcAndRng, 0, wait, numbers, {}, R"("ecu.hal.rng_seed": 0)");
    add("rng-seed", Scenario::kCrcAndRng, 0, wait, {compare("ne", "ecu.seen[1]", 0xE220'A839)}, {},
        R"("ecu.hal.rng_seed": 9)");
  }

 private:
  TargetFolder folder_;
  std::map<std::string, Strings> warnings_;
};

TEST_P(Stm32Hal, PeripheralsActAsOnTheChip) {
  add_pins();
  add_timers();
  add_adc();
  add_serial();
  add_can();
  add_watchdogs();
  add_data();
  run_and_check();
  // The sanitizer's shadow begins just above the chip's factory data.
  if (is_f4()) {
    EXPECT_TRUE(passed(run_sanitized("pins")));
  }
}

INSTANTIATE_TEST_SUITE_P(Families, Stm32Hal, testing::Values("f4", "g4"));

}  // namespace
}  // namespace sils::test
