"""Records very long timelines, and prints what it costs to read them as a Markdown table.

Each time is the best of a few runs, with the file in the page cache. Memory is the peak
resident size.
"""
import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

from running import print_table, report_of
from subjects import BIN, TOP, WORKLOADS_DIR

SIZES = (100_000_000, 1_000_000_000)
WINDOW_NS = 10_000_000
ROUNDS = 3


def measure(*words: str, rounds: int = ROUNDS) -> tuple[float, int]:
    """Returns seconds and bytes."""
    best, peak = float("inf"), 0
    for _ in range(rounds):
        start = time.perf_counter()
        # Our own child's peak would start from the peak of this process.
        done = subprocess.run(["/usr/bin/time", "-f", "%M", BIN / "footfall", *words],
                              stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
        if done.returncode:
            sys.exit(f"footfall {' '.join(words)} failed:\n{done.stderr}")
        best = min(best, time.perf_counter() - start)
        peak = max(peak, int(done.stderr.split()[-1]) * 1024)
    return best, peak


def describe(cost: tuple[float, int]) -> str:
    return f"{cost[0]:.2f} s, {cost[1] / 1e6:.0f} MB"


def measure_size(program: Path, wanted: int) -> list[str]:
    trace = program.with_suffix(".footfall")
    subprocess.run([program, str(wanted // 2)], stdout=subprocess.DEVNULL, check=True,
                   env=os.environ | {"FOOTFALL_OPTIONS": f"output={trace}"})
    report = report_of(trace.parent, trace)
    if not report["complete"]:
        sys.exit(f"the trace is incomplete: {' '.join(report['warnings'])}")
    events = report["totals"]["events"]
    middle = report["processes"][0]["timeline"]["end_ns"] // 2
    flat = measure("report", "--json", str(trace))
    window = measure("replay", f"--from={middle}ns", f"--to={middle + WINDOW_NS}ns", str(trace))
    full = measure("report", "--durations", str(trace))
    size = trace.stat().st_size
    trace.unlink()
    return [f"{events:,}", f"{size / 1e6:,.0f} MB", describe(flat), describe(window),
            describe(full), f"{events / full[0] / 1e6:.0f} million"]


def print_large_traces(sizes: Sequence[int] = SIZES) -> None:
    # Not in /tmp, which may be memory.
    with tempfile.TemporaryDirectory(prefix="large-trace-", dir=TOP / "build") as scratch:
        program = Path(scratch) / "calls"
        subprocess.run([BIN / "footfall-cc", "-O2", "--footfall-mode=timeline",
                        WORKLOADS_DIR / "calls.c", "-o", program], check=True)
        titles = ["Events", "File", "Flat report", "10 ms window", "Full pass", "Events a second"]
        rows = [measure_size(program, size) for size in sizes]
    print_table(titles, rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("events", type=int, nargs="*", default=SIZES,
                        help="in each trace (default 100 million and a billion)")
    print_large_traces(parser.parse_args().events)


if __name__ == "__main__":
    main()
