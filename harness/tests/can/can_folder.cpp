#include "harness/tests/can/can_folder.hpp"

#include <fmt/format.h>

#include "bus/trace/trace_file.hpp"

namespace sils::test {

CanFolder::CanFolder() {
  write("pt.dbc", R"(BU_: ECU ABS BODY
BO_ 256 WHEELS: 4 ABS
 SG_ Speed : 0|16@1+ (0.25,0) [0|300] "km/h" ECU
 SG_ Alive : 16|2@1+ (1,0) [0|3] "" ECU
 SG_ Sum : 24|8@1+ (1,0) [0|255] "" ECU
BO_ 512 COMMAND: 2 ECU
 SG_ Torque : 7|12@0- (0.125,0) [0|0] "Nm" ABS
BO_ 768 BUTTON: 3 BODY
 SG_ Key : 0|8@1+ (1,0) [0|0] "" ECU
 SG_ Angle : 8|14@1+ (0.25,-2047) [0|0] "deg" ECU
BO_ 1024 PAGES: 2 BODY
 SG_ Page M : 0|8@1+ (1,0) [0|0] "" ECU
 SG_ First m1 : 8|8@1+ (1,0) [0|0] "" ECU
 SG_ Second m2 : 8|8@1+ (1,0) [0|0] "" ECU
BO_ 2566848513 RADAR: 16 BODY
 SG_ Range : 96|32@1+ (1,0) [0|0] "m" ECU
BA_DEF_ BO_ "GenMsgCycleTime" INT 0 1000;
BA_ "GenMsgCycleTime" BO_ 256 10;
BA_ "GenMsgCycleTime" BO_ 512 20;
BA_ "GenSigStartValue" SG_ 768 Angle 8188;
VAL_ 768 Key 0 "None" 2 "Resume";
)");
}

void CanFolder::write_bus_target(EcuTarget target, const std::string& bus_keys) const {
  target.target_keys +=
      fmt::format(R"(, "buses": [{{"name": "pt", "dbc": "pt.dbc"{}}}])", after_comma(bus_keys));
  write_target(target);
}

std::vector<can::CanFrame> CanFolder::frames(std::uint32_t key) const {
  struct Collector final : trace::TraceSink {
    void add_marker(const Marker& /*marker*/) override {}
    void add_samples(const SampleBlock& /*samples*/) override {}
    void add_frames(std::span<const can::CanFrame> more) override {
      all.insert(all.end(), more.begin(), more.end());
    }

    std::vector<can::CanFrame> all;
  } collector;
  trace::TraceReader(path() / "traces/case.trace").read_into(collector);
  std::erase_if(collector.all, [key](const can::CanFrame& frame) { return frame.key != key; });
  return collector.all;
}

Strings CanFolder::payloads(std::uint32_t key) const {
  Strings texts;
  for (const can::CanFrame& frame : frames(key)) {
    texts.push_back(fmt::format("{:02X}", fmt::join(std::span(frame.data).first(frame.length), " ")));
  }
  return texts;
}

EcuTarget relay_ecu() {
  return {.source = "double in, out; unsigned seen, count; void Step(void) { out = in; count = seen; }",
          .signals = R"("Out": {"type": "f64"}, "Frames": {"type": "u32"})",
          .inputs = R"("pt.WHEELS.Speed": "in", "pt.WHEELS": "seen")",
          .outputs = R"("Out": "out", "pt.COMMAND.Torque": "out", "Frames": "count")"};
}

std::string fault(const std::string& type, const std::string& message, const std::string& more) {
  return fmt::format(R"({{"type": "{}", "message": "pt.{}"{}}})", type, message, after_comma(more));
}

std::string period(const std::string& message, double min, double max, const std::string& more) {
  return fmt::format(R"({{"op": "period", "message": "pt.{}", "min": {}, "max": {}{}}})", message, min, max,
                     after_comma(more));
}

std::string absent(const std::string& message, const std::string& more) {
  return fmt::format(R"({{"op": "absent", "message": "pt.{}"{}}})", message, after_comma(more));
}

EcuTarget driver_ecu(const std::string& sending, const std::string& can_keys) {
  return {.source = R"(#include <stdint.h>
              int Can_Send(uint32_t id, const uint8_t* data, uint8_t length);
              int out, frames;
              void Receive(uint32_t id, const uint8_t* data, uint8_t length) {
                ++frames;
                if (id == 0x100 && length == 4) out = data[0];
              }
              void Step(void) { uint8_t data[64] = {out}; )" +
                    sending + "}",
          .signals = R"("Out": {"type": "i32"}, "Frames": {"type": "i32"})",
          .inputs = "",
          .outputs = R"("Out": "out", "Frames": "frames")",
          .tasks = R"({"call": "Step", "period": 0.02})",
          .ecu_keys = R"j("can": {"bus": "pt", "node": "ECU", "receive": "Receive(id, data, length)",
              "transmit": {"function": "Can_Send", "arguments": ["id", "data", "length"], "returns": 0})j" +
                      after_comma(can_keys) + "}"};
}

}  // namespace sils::test
