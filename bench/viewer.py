"""Times the viewer on a very large profile and a very long timeline, and prints Markdown tables.

Chromium does what a user would, as viewer.ts tells it to. A time runs from the key or click until
the page has drawn the answer. It is the best of two rounds, each with a new server, so nothing
is remembered from an earlier one.
"""
import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from large_profile import write_profile
from running import print_table
from subjects import BIN, TOP, WORKLOADS_DIR

FUNCTIONS = 100_000
EVENTS = 1_000_000_000
ROUNDS = 2


def drive(script: Path, tour: str, profile: Path) -> dict[str, float]:
    """Returns milliseconds for each step."""
    environment = os.environ | {"NODE_PATH": str(TOP / "build/viewer-tools/node_modules"),
                                "CHROMIUM": shutil.which("chromium") or "chromium"}
    done = subprocess.run(["node", script, tour, BIN / "footfall", profile], env=environment,
                          stdout=subprocess.PIPE, timeout=900)
    if done.returncode:
        sys.exit(f"the viewer failed on {profile}")
    return {str(step): float(ms) for step, ms in json.loads(done.stdout)}


def print_tour(title: str, script: Path, tour: str, profile: Path, rounds: int) -> None:
    results = [drive(script, tour, profile) for _ in range(rounds)]
    print_table([title, "Time"], ([step, f"{min(result[step] for result in results):,.0f} ms"]
                                  for step in results[0]))


def record_trace(trace: Path, events: int) -> None:
    program = trace.with_suffix("")
    subprocess.run([BIN / "footfall-cc", "-O2", "--footfall-mode=timeline",
                    WORKLOADS_DIR / "calls.c", "-o", program], check=True)
    subprocess.run([program, str(events // 2)], stdout=subprocess.DEVNULL, check=True,
                   env=os.environ | {"FOOTFALL_OPTIONS": f"output={trace}"})


def print_viewer(functions: int = FUNCTIONS, events: int = EVENTS, rounds: int = ROUNDS) -> None:
    subprocess.run([TOP / "scripts/packages", "chromium", "graphviz"], check=True)
    subprocess.run([TOP / "scripts/viewer-tools"], check=True)
    # Not in /tmp, which may be memory.
    with tempfile.TemporaryDirectory(prefix="viewer-", dir=TOP / "build") as scratch:
        script, profile, trace = (Path(scratch) / name
                                  for name in ("viewer.cjs", "large.footfall", "calls.footfall"))
        subprocess.run(["esbuild", TOP / "bench/viewer.ts", "--format=cjs", "--log-level=warning",
                        f"--outfile={script}"], check=True)
        # Both inputs are made at once, and before anything is timed.
        with ThreadPoolExecutor() as pool:
            recording = pool.submit(record_trace, trace, events) if events else None
            if functions:
                write_profile(profile, functions)
            if recording:
                recording.result()
        if functions:
            print_tour(f"Viewer, {functions:,} functions", script, "profile", profile, rounds)
        if events:
            print_tour(f"Viewer, {events:,} events", script, "timeline", trace, rounds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--functions", type=int, default=FUNCTIONS, help="or 0 to leave that out")
    parser.add_argument("--events", type=int, default=EVENTS, help="or 0 to leave that out")
    parser.add_argument("--rounds", type=int, default=ROUNDS)
    options = parser.parse_args()
    print_viewer(options.functions, options.events, max(1, options.rounds))


if __name__ == "__main__":
    main()
