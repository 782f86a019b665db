"""Makes from a perf.data the files "filtered", "lost", "deferred" and "precise"."""
import struct
import sys
from pathlib import Path

SAMPLE, LOST_SAMPLES, DEFERRED_STACK = 9, 13, 22
original = Path(sys.argv[1]).read_bytes()
attributes, = struct.unpack_from("Q", original, 24)
at, size = struct.unpack_from("QQ", original, 40)
end, samples = at + size, []
while at < end:
    kind, _, length = struct.unpack_from("IHH", original, at)
    samples += [at] * (kind == SAMPLE)
    at += length

for name, kind, flags in ("filtered", LOST_SAMPLES, 1 << 15), ("lost", LOST_SAMPLES, 0), \
        ("deferred", DEFERRED_STACK, 0):
    changed = bytearray(original)
    struct.pack_into("IH", changed, samples[-1], kind, flags)
    Path(name).write_bytes(changed)

# Every event was at one address, wherever its interrupt came. The lowest is in the program, which
# is mapped before any sample; a library is not.
changed = bytearray(original)
changed[attributes + 42] |= 1
lowest = min(struct.unpack_from("Q", original, at + 8)[0] for at in samples)
for at in samples:
    struct.pack_into("Q", changed, at + 8, lowest)
Path("precise").write_bytes(changed)
