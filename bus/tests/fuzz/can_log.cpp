#include "bus/can/logs/replay_plan.hpp"
#include "bus/tests/fuzz/fuzzing.hpp"

void sils::fuzz::try_input(std::string_view bytes) {
  static const can::BusSpec bus = [] {
    os::write_file(own_folder() / "pt.dbc", R"(BU_: A B
BO_ 256 NAME: 2 A
BO_ 512 OWNED: 1 B
BO_ 2566841121 LONG: 10 A
BO_ 2364540158 SHORT: 8 B
BA_ "ProtocolType" "J1939";
)");
    return can::read_bus_spec(
        *parse_json(R"({"name": "pt", "dbc": "pt.dbc", "data_bitrate": 2000000})", "bus"), own_folder(), {},
        {});
  }();
  const can::Replay replay =
      can::plan_replay(
          {.file = as_file(bytes), .is_owned = {false, true, false, true}, .most_bytes = 1 << 20}, bus)
          .replay;
  for (std::size_t position = 0; position != replay.frames.end();) {
    can::ReplayedFrame next = replay.frames.read(position);
    next.frame.end_ns = next.time_ns + 1;
    if (!next.frame.is_well_formed()) throw std::logic_error("a bus cannot carry a frame of the log");
  }
}
