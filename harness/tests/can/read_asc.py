"""Prints what python-can reads from an ASC log, one frame a line."""
import sys

import can

for frame in can.ASCReader(sys.argv[1]):
    flags = (frame.is_extended_id, frame.is_fd, frame.bitrate_switch)
    print(round(frame.timestamp * 1e6), frame.channel, f"{frame.arbitration_id:X}", *map(int, flags),
          frame.data.hex(" ").upper())
