"""Measures the probes' cost over several layouts of each program, and prints a Markdown table.

A neighbour on the host can halve a core's speed for seconds at a time. So all the builds of a
program take turns on one core, where they meet the same noise, and their processor times are
compared. Each layout has its functions in another order. Addresses are not sampled, since that
would add to the cost of each turn.
"""
import argparse
import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import product
from pathlib import Path
from statistics import geometric_mean

from running import measure, output_of, print_table
from subjects import (FOOTFALL, GCC, PEERS, PLAIN, PLAIN_AGAIN, PLAIN_GCC, PLAIN_LTO, REWRITER,
                      SELF_CONTAINED, TOP, WITH_LTO, Tool, Workload)

BUILT = TOP / "build" / "layouts"
LAYOUTS = range(1, 4)
OPTIONS = "FOOTFALL_OPTIONS=sample-addresses=no"


def folder_of(tool: Tool, workload: Workload) -> Path:
    return BUILT / workload.program.name / tool.name


def build(tool: Tool, workload: Workload) -> None:
    folder = folder_of(tool, workload)
    folder.mkdir(parents=True)
    run = partial(output_of, folder)
    compiler = [tool.compilers[workload.program.is_cxx], *tool.flags]
    run(*compiler, "-c", "-ffunction-sections", *workload.program.modules["prog"])
    linker = ["-fuse-ld=lld", *(["-B/usr/lib/llvm-19/bin"] if tool.compilers == GCC else [])]
    objects = sorted(folder.glob("*.o"))
    for layout in LAYOUTS:
        run(*compiler, *linker, f"-Wl,--shuffle-sections=.text*={layout}", *objects,
            workload.program.level,
            *(flag for flag in workload.program.flags if flag.startswith("-l")), "-o",
            "linked" if tool.rewriting else str(layout))
        if tool.rewriting:
            run(tool.bin / "footfall", "instrument", "linked", "-o", str(layout), *tool.rewriting)


def share_core(tools: list[Tool], workload: Workload, rounds: int) -> dict[Tool, float]:
    """Each runs its layouts in turn, and goes on until all have had their rounds."""
    times: dict[Tool, list[float]] = {tool: [] for tool in tools}
    core = min(os.sched_getaffinity(0))

    def repeat(tool: Tool) -> None:
        os.sched_setaffinity(0, {core})
        while any(len(each) < rounds * len(LAYOUTS) for each in times.values()):
            layout = LAYOUTS[len(times[tool]) % len(LAYOUTS)]
            times[tool].append(measure(folder_of(tool, workload), "env", OPTIONS,
                                       f"./{layout}").seconds)
    with ThreadPoolExecutor(len(tools)) as pool:
        list(pool.map(repeat, tools))
    return {tool: geometric_mean(geometric_mean(each[first::len(LAYOUTS)])
                                 for first in range(len(LAYOUTS)))
            for tool, each in times.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=1)
    parser.add_argument("--against", type=Path, metavar="BIN",
                        help="also run the Footfall whose commands are in this folder")
    options = parser.parse_args()
    rewritten = [tool for tool in REWRITER if tool.compilers == GCC]
    shown = [*FOOTFALL, *WITH_LTO, *rewritten,
             *(tool.from_build(options.against.resolve()) for tool in FOOTFALL + rewritten
               if options.against),
             *(peer for peer in PEERS if peer.flags and not peer.is_slow), PLAIN_AGAIN]
    tools = [PLAIN, PLAIN_GCC, PLAIN_LTO, *shown]
    shutil.rmtree(BUILT, ignore_errors=True)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(lambda pair: build(*pair), product(tools, SELF_CONTAINED)))
    times = [share_core(tools, workload, options.rounds) for workload in SELF_CONTAINED]

    def row(tool: Tool) -> list[str]:
        ratios = [each[tool] / each[tool.baseline] for each in times]
        return [tool.name, f"**{geometric_mean(ratios):.2f}**", *(f"{r:.2f}" for r in ratios)]
    print_table(["Over 3 layouts", "geometric mean", *(w.name for w in SELF_CONTAINED)],
                map(row, shown))


if __name__ == "__main__":
    main()
