"""Unpacks and packs frames with canmatrix, as a second opinion for dbc_packing_test.cpp.

usage: canmatrix_pack.py DBC FRAMES RESULTS

A line of FRAMES is "MESSAGE HEX". Its line in RESULTS is the hexadecimal payload that canmatrix packs from
the values that it unpacked, and then "SIGNAL PHYSICAL_VALUE" for each signal in the frame.
"""

import decimal
import sys
from pathlib import Path

import canmatrix
import canmatrix.formats


def repack(frame: canmatrix.Frame, payload: bytes) -> str:
    decoded = frame.decode(payload)
    packed = frame.encode({name: signal.raw_value for name, signal in decoded.items()})
    # The floats here are unscaled, and canmatrix's scaling would drop the sign of a zero.
    values = {name: one.raw_value if one.signal.is_float else one.phys_value for name, one in decoded.items()}
    return " ".join([packed.hex(), *(f"{name} {value}" for name, value in values.items())])


def main(dbc: str, frames: str, results: str) -> None:
    # Enough digits that scaling rounds nothing.
    decimal.getcontext().prec = 1100
    database = canmatrix.formats.loadp_flat(dbc)
    with open(results, "w", encoding="ascii") as output:
        for line in Path(frames).read_text(encoding="ascii").splitlines():
            name, payload = line.split()
            print(repack(database.frame_by_name(name), bytes.fromhex(payload)), file=output)


if __name__ == "__main__":
    main(*sys.argv[1:])
