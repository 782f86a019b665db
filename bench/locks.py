"""Measures a lock that nobody else wants, and prints a Markdown table.

A figure is the best wall time of its rounds, over the plain program's. An argument names the folder
of another Footfall's commands, which then gets rows too.
"""
import random
import shutil
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

from running import measure_afresh, print_table
from subjects import BIN, CLANG, TOP, WORKLOADS_DIR

BUILT = TOP / "build" / "locks"
KINDS = ["mutex", "reader", "writer", "call_once", "critical"]
ROUNDS, COUNT = 9, 20_000_000
PLAIN = "plain"


def compile_with(name: str, compiler: str | Path) -> None:
    subprocess.run([compiler, "-std=c++17", "-O2", "-fopenmp", "-pthread",
                    WORKLOADS_DIR / "uncontended.cpp", "-o", BUILT / name], check=True)


def print_locks(other: Path | None) -> None:
    shutil.rmtree(BUILT, ignore_errors=True)
    BUILT.mkdir()
    compile_with(PLAIN, CLANG[1])
    names = []
    for suffix, folder in [("", BIN), *([(" (other)", other)] if other else [])]:
        names += [f"Footfall{suffix}", f"Rewritten{suffix}"]
        compile_with(names[-2], folder / "footfall-c++")
        subprocess.run([folder / "footfall", "instrument", PLAIN, "-o", names[-1]], cwd=BUILT,
                       check=True, capture_output=True)
    times: dict[tuple[str, str], list[float]] = defaultdict(list)
    order = random.Random(1)
    for kind in KINDS * ROUNDS:
        for name in order.sample([PLAIN, *names], len(names) + 1):
            times[name, kind].append(measure_afresh(BUILT, BUILT / name, kind, str(COUNT)).wall)
    best = {key: min(each) for key, each in times.items()}
    print_table(["An uncontended lock", *KINDS], [
        ["Plain, to take it and give it up",
         *(f"{best[PLAIN, kind] / COUNT * 1e9:.1f} ns" for kind in KINDS)],
        *([name, *(f"{best[name, kind] / best[PLAIN, kind]:.2f}" for kind in KINDS)]
          for name in sorted(names))])


if __name__ == "__main__":
    print_locks(Path(sys.argv[1]).resolve() if sys.argv[1:] else None)
