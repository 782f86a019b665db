"""Damages an ELF file in seeded ways. Each must be instrumented, or get one line of error.

    mutate.py FILE FIRST_SEED COUNT

A failure leaves its input as mutant-SEED.
"""
import random
import resource
import struct
import subprocess
import sys
from pathlib import Path

TIME_LIMIT_S = 60
SIZE_LIMIT = 1 << 26
NOBITS = 8


def regions(data):
    """The headers, which get most of the damage, and each section."""
    segments, sections, num_segments, num_sections = struct.unpack_from("<QQ8xH2xH", data, 32)
    found = [(0, 64)] + [(segments, 56 * num_segments), (sections, 64 * num_sections)] * 8
    for index in range(num_sections):
        kind, _, _, offset, size = struct.unpack_from("<IQQQQ", data, sections + 64 * index + 4)
        if kind != NOBITS and size >= 8:
            found.append((offset, size))
    return found


def mutate(original, choose):
    data = bytearray(original)
    if choose.random() < 0.03:
        return data[:choose.randrange(len(data))]
    for _ in range(choose.choice([1, 2, 4])):
        offset, size = choose.choice(regions(original))
        for _ in range(choose.choice([1, 1, 2, 8])):
            width = choose.choice([1, 1, 4, 8])
            at = offset + choose.randrange(size // width) * width
            old = int.from_bytes(data[at:at + width], "little")
            new = choose.choice([0, 1, -1, -2, old + 1, old - 8, old * 2, old + 4096,
                                 old ^ 1 << choose.randrange(8 * width), choose.getrandbits(64)])
            data[at:at + width] = (new % 256 ** width).to_bytes(width, "little")
    return data


def attempt(mutant):
    """Returns "instrumented", "refused", or what went wrong."""
    try:
        done = subprocess.run(
            ["footfall", "instrument", mutant, "-o", "out/copy", "--granularity", "block"],
            capture_output=True, timeout=TIME_LIMIT_S)
    except subprocess.TimeoutExpired:
        return "no end"
    left = [path.name for path in Path("out").iterdir()]
    for name in left:
        Path("out", name).unlink()
    if done.returncode == 0 and left == ["copy"]:
        return "instrumented"
    is_clear = done.stderr.startswith(f"footfall: error: {mutant}: ".encode())
    if done.returncode == 2 and not left and is_clear and done.stderr.count(b"\n") == 1:
        return "refused"
    return f"status {done.returncode}, leaving {left}: {done.stderr[:300]!r}"


def main():
    original, first, count = Path(sys.argv[1]).read_bytes(), *map(int, sys.argv[2:])
    resource.setrlimit(resource.RLIMIT_FSIZE, (SIZE_LIMIT, SIZE_LIMIT))
    Path("out").mkdir(exist_ok=True)
    outcomes = set()
    for seed in range(first, first + count):
        mutant = Path(f"mutant-{seed}")
        mutant.write_bytes(mutate(original, random.Random(seed)))
        outcomes.add(outcome := attempt(mutant))
        if outcome in ("instrumented", "refused"):
            mutant.unlink()
        else:
            print(f"{mutant}: {outcome}", flush=True)
    return outcomes != {"instrumented", "refused"}


if __name__ == "__main__":
    sys.exit(main())
