"""Writes copies of a finished trace that are cut or damaged in a middle chunk of events.

Prints the number of calls that begin in the chunks before that one.
"""
import struct
import sys
from pathlib import Path

EVENTS, ENTRIES_AT = 5, 60
data = Path(sys.argv[1]).read_bytes()
at, chunks = 16, []
while at < len(data):
    kind, size = struct.unpack_from("<II", data, at)
    if kind == EVENTS:
        chunks.append((at, size))
    at += 12 + size
assert len(chunks) > 2
before = chunks[:len(chunks) // 2]
start, size = chunks[len(before)]


def flipped(offset):
    return data[:offset] + bytes([data[offset] ^ 1]) + data[offset + 1:]


Path("cut.prof").write_bytes(data[:start + size // 2])
Path("header.prof").write_bytes(flipped(start + 20))
Path("payload.prof").write_bytes(flipped(start + size))
print(sum(struct.unpack_from("<I", data, at + ENTRIES_AT)[0] for at, _ in before))
