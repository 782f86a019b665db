"""Measures calls that go through the runtime, and prints a Markdown table.

A cell has the best wall time of its rounds, and then the time that this run's report gives. Both
are over the plain program's best.
"""
import random
import shutil
import subprocess
from collections import defaultdict

from running import measure_afresh, print_table, report_of
from subjects import BIN, CLANG, TOP, WORKLOADS_DIR, WRAPPERS

BUILT = TOP / "build" / "crossing"
JOBS = {"numbers": "`qsort`'s callback", "bytes": "One that ends in `memcmp`",
        "texts": "`strcmp` of 64 bytes"}
ROUNDS = 7
PLAIN = "plain"


def build() -> list[str]:
    """Returns the names of the builds with probes."""
    compiling = ["-O2", str(WORKLOADS_DIR / "crossing.c"), "-o"]
    commands = {PLAIN: [CLANG[0], *compiling]}
    for each in "function", "block":
        commands[f"Footfall, {each}"] = [WRAPPERS[0], f"--footfall-granularity={each}", *compiling]
        commands[f"Rewritten, {each}"] = [str(BIN / "footfall"), "instrument", "--granularity",
                                          each, PLAIN, "-o"]
    for name, command in commands.items():
        subprocess.run([*command, name], cwd=BUILT, check=True, capture_output=True)
    return sorted(commands.keys() - {PLAIN})


def print_crossing() -> None:
    shutil.rmtree(BUILT, ignore_errors=True)
    BUILT.mkdir()
    names = build()
    runs: dict[tuple[str, str], list[tuple[float, float]]] = defaultdict(list)
    order = random.Random(1)
    for job in list(JOBS) * ROUNDS:
        for name in order.sample([PLAIN, *names], len(names) + 1):
            wall = measure_afresh(BUILT, BUILT / name, job).wall
            runs[name, job].append((wall, wall if name == PLAIN else
                                    report_of(BUILT, "profiles")["totals"]["time_ns"] / 1e9))

    def cell(name: str, job: str) -> str:
        return ", ".join(f"{time / min(runs[PLAIN, job])[0]:.2f}" for time in min(runs[name, job]))

    print_table(["Run time, and reported time", *JOBS.values()],
                [[name, *(cell(name, job) for job in JOBS)] for name in names])


if __name__ == "__main__":
    print_crossing()
