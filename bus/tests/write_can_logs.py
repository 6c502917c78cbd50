"""Lets python-can write the same random frames in each format, and prints them, one frame a line."""
import random
import sys

import can

folder, count = sys.argv[1], int(sys.argv[2])
random.seed(1)
frames = []
microseconds = 0
for _ in range(count):
    kind = random.choice(["data"] * 4 + ["fd"] * 3 + ["remote", "error"])
    is_extended = random.random() < 0.5
    length = random.choice([0, 1, 8, 12, 20, 48, 64]) if kind == "fd" else random.randrange(9)
    frame = can.Message(timestamp=1_700_000_000 + microseconds / 1e6, channel=random.randrange(2),
                        arbitration_id=random.getrandbits(random.choice([8, 29]) if is_extended else 11),
                        is_extended_id=is_extended, is_fd=kind == "fd", is_remote_frame=kind == "remote",
                        is_error_frame=kind == "error", bitrate_switch=kind == "fd" and random.random() < 0.5,
                        is_rx=random.random() < 0.5,
                        data=b"" if kind == "remote" else random.randbytes(length))
    frames.append(frame)
    if kind in ("remote", "error"):
        print(microseconds, kind)
    else:
        print(microseconds, frame.channel, f"{frame.arbitration_id:X}" + "x" * is_extended,
              ["classic", "fd", "brs"][frame.is_fd + frame.bitrate_switch], frame.data.hex().upper())
    microseconds += random.randrange(2000)

writers = [can.ASCWriter(folder + "/log.asc"), can.BLFWriter(folder + "/log.blf"),
           can.BLFWriter(folder + "/plain.blf", compression_level=0)]
for writer in writers[1:]:
    # Objects then span containers.
    writer.max_container_size = 333
for writer in writers:
    for frame in frames:
        writer.on_message_received(frame)
    while getattr(writer, "_buffer_size", 0) > 333:
        writer._flush()
    writer.stop()
with can.CanutilsLogWriter(folder + "/log.log") as candump:
    for frame in frames:
        frame.channel = f"can{frame.channel + 1}"
        candump.on_message_received(frame)
