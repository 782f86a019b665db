"""Measures what a rebuild with Footfall's profile gains, beside one with clang's own."""
import random
import shutil
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import product
from pathlib import Path
from statistics import geometric_mean

from running import measure, output_of, print_table
from subjects import BIN, CLANG, SELF_CONTAINED, TOP, WRAPPERS, Workload

BUILT = TOP / "build" / "feedback"
ROUNDS = 9
PLAIN, CLANGS, OURS = "plain", "-fprofile-use", "Footfall's profile"
# As docs/exports.md has them.
WITH_SAMPLES = ("-fprofile-sample-use=counts.prof", "-fprofile-sample-accurate",
                "-fdebug-info-for-profiling")


def folder_of(workload: Workload) -> Path:
    return BUILT / workload.program.name


def prepare(workload: Workload) -> None:
    folder = folder_of(workload)
    folder.mkdir(parents=True)
    run = partial(output_of, folder)

    def build(name: str, compilers: tuple[str, str], *flags: str) -> None:
        run(compilers[workload.program.is_cxx], *flags, *workload.program.modules["prog"],
            "-o", folder / name)

    build(PLAIN, CLANG)
    build("training", CLANG, "-fprofile-generate=raw")
    run("./training", *workload.arguments)
    run("llvm-profdata-19", "merge", "raw", "-o", "counts.profdata")
    build(CLANGS, CLANG, "-fprofile-use=counts.profdata")
    build("training", WRAPPERS, "--footfall-granularity=block")
    run("./training", *workload.arguments)
    run(BIN / "footfall", "export", "--format", "llvm-sample", "-o", "counts.prof")
    build(OURS, CLANG, *WITH_SAMPLES)


def print_feedback() -> None:
    shutil.rmtree(BUILT, ignore_errors=True)
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(prepare, SELF_CONTAINED))
    times: dict[tuple[str, Workload], list[float]] = defaultdict(list)
    order = random.Random(1)
    for _, workload in product(range(ROUNDS), SELF_CONTAINED):
        folder = folder_of(workload)
        for name in order.sample([PLAIN, CLANGS, OURS], 3):
            times[name, workload].append(measure(folder, folder / name, *workload.arguments).wall)

    def row(name: str) -> list[str]:
        ratios = [min(times[name, w]) / min(times[PLAIN, w]) for w in SELF_CONTAINED]
        return [name, f"**{geometric_mean(ratios):.3f}**", *(f"{each:.2f}" for each in ratios)]
    print_table(["Run time after a rebuild", "geometric mean", *(w.name for w in SELF_CONTAINED)],
                map(row, [CLANGS, OURS]))


if __name__ == "__main__":
    print_feedback()
