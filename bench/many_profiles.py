"""Merges many profiles of Duktape, and prints what that costs as a Markdown table.

The profiles are copies of a few real runs at block granularity, since the work for a file
does not depend on whether others are like it. Times and memory are as in large_trace.py.
"""
import argparse
import os
import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

from large_trace import describe, measure
from running import print_table
from subjects import BIN, DUKTAPE, TOP

COUNTS = (100, 1000)
RUNS = 4


def record(scratch: Path) -> list[Path]:
    program = scratch / "js"
    subprocess.run([BIN / "footfall-cc", "--footfall-granularity=block", *DUKTAPE.arguments,
                    "-o", program], check=True)
    for _ in range(RUNS):
        subprocess.run([program], stdout=subprocess.DEVNULL, check=True,
                       env=os.environ | {"FOOTFALL_OPTIONS": f"output={scratch}/runs/"})
    return sorted((scratch / "runs").iterdir())


def measure_count(runs: Sequence[Path], count: int, scratch: Path) -> list[str]:
    folder, merged = scratch / str(count), scratch / f"{count}.footfall"
    folder.mkdir()
    for number in range(count):
        shutil.copy(runs[number % len(runs)], folder / f"{number}.footfall")
    merging = measure("merge", "-o", str(merged), str(folder))
    reporting = measure("report", str(merged))
    before = sum(path.stat().st_size for path in folder.iterdir())
    return [f"{count:,}", f"{before / 1e6:.1f} MB", f"{merged.stat().st_size / 1e6:.1f} MB",
            describe(merging), describe(reporting)]


def print_many_profiles(counts: Sequence[int] = COUNTS) -> None:
    with tempfile.TemporaryDirectory(prefix="many-profiles-", dir=TOP / "build") as scratch:
        runs = record(Path(scratch))
        rows = [measure_count(runs, count, Path(scratch)) for count in counts]
    titles = ["Profiles", "Their size", "Merged", "Merging", "Flat report"]
    print_table(titles, rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("counts", type=int, nargs="*", default=COUNTS,
                        help="of profiles (default 100 and 1000)")
    print_many_profiles(parser.parse_args().counts)


if __name__ == "__main__":
    main()
