"""Measures Footfall beside its peers, and prints Markdown tables.

Each round runs every tool on every program, in a new order. A figure is the best of its rounds
over the best of the plain program's, because noise only ever adds time.
"""
import argparse
import math
import os
import random
import shutil
import subprocess
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from pathlib import Path
from statistics import geometric_mean

from crossing import print_crossing
from feedback import print_feedback
from large_profile import print_large_profiles
from large_trace import print_large_traces
from line_overlap import LINE_READERS, Lines, line_overlap, without_probes
from locks import print_locks
from many_profiles import print_many_profiles
from modules import print_modules
from overlap import READERS, overlap
from running import print_table, report_of
from scaling import print_scaling
from subjects import (ALLOCATING, BIN, EMPTY, FLIGHT_RECORDER, FOOTFALL, FORKS, HEAP, HEAPTRACK,
                      IN_EXECUTABLE, IN_LIBRARIES, ONE_THREAD, PEERS, PERF, PERF_AGAIN,
                      PERF_ON_PROBES, PLAIN, PLAIN_AGAIN, PLAIN_GCC, REWRITER, TIMELINES, TOP,
                      TWO_THREADS, UNOPTIMISED, WITHOUT_ADDRESSES, WORKLOADS, Tool, Workload)
from truth import print_truth
from viewer import print_viewer

BUILT = TOP / "build" / "bench"
SCRATCH = BUILT / "scratch"
PROGRAMS = [w for w in WORKLOADS if w.in_mean]
# gprof and XRay cannot see into shared libraries.
COMPARED = [IN_EXECUTABLE if w == IN_LIBRARIES else w for w in PROGRAMS]
START_UP_RUNS = 200
FORKING_RUNS, FORKS_IN_RUN = 20, 100
FOOTFALL_COMMAND = str(BIN / "footfall")
LARGE_PROGRAM = "/usr/bin/python3"

Times = dict[tuple[Tool, Workload], list[float]]


class Failure(Exception):
    """A command ended badly."""


def timed(command: list[str], environment: dict[str, str],
          folder: Path = SCRATCH) -> tuple[float, bytes]:
    start = time.perf_counter()
    done = subprocess.run(command, cwd=folder, env=os.environ | environment, capture_output=True)
    seconds = time.perf_counter() - start
    if done.returncode:
        raise Failure(f"{' '.join(command)} failed:\n{done.stderr.decode(errors='replace')}")
    return seconds, done.stdout


def executable(tool: Tool, workload: Workload) -> Path:
    return BUILT / tool.build_name(workload.program) / "prog"


def build(tool: Tool, workload: Workload) -> float:
    program = workload.program
    folder = BUILT / tool.linked_name(program)
    folder.mkdir(exist_ok=True)
    return sum(timed([tool.compilers[program.is_cxx], *tool.flags, *arguments, "-o", name],
                     {}, folder)[0] for name, arguments in program.modules.items())


def rewrite(tool: Tool, workload: Workload) -> None:
    folder = executable(tool, workload).parent
    folder.mkdir(exist_ok=True)
    linked = BUILT / tool.linked_name(workload.program)
    for name in workload.program.modules:
        timed([str(tool.bin / "footfall"), "instrument", str(linked / name), "-o", name,
               *tool.rewriting], {}, folder)


def build_others(tools: list[Tool], done: Times) -> None:
    """Those whose compile time is not measured."""
    linked = {tool.linked_name(w.program): (tool, w) for tool in tools for w in WORKLOADS}
    for tool, w in done:
        linked.pop(tool.linked_name(w.program), None)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(lambda pair: build(*pair), linked.values()))
    for tool, w in product(tools, WORKLOADS):
        if tool.rewriting:
            rewrite(tool, w)


class Runner:
    """Runs in an empty directory, and checks that no tool changes a program's output."""

    def __init__(self) -> None:
        self.outputs: dict[tuple[Tool, Workload], bytes] = {}
        self.self_times: dict[tuple[Tool, Workload], list[tuple[str, float]]] = defaultdict(list)
        self.lines: dict[tuple[Tool, Workload], Lines] = defaultdict(Counter)

    def __call__(self, tool: Tool, workload: Workload) -> float:
        shutil.rmtree(SCRATCH)
        SCRATCH.mkdir()
        seconds, output = timed([*tool.prefix, str(executable(tool, workload)),
                                 *workload.arguments], tool.environment)
        if not tool.is_talkative and \
                self.outputs.setdefault((tool.baseline, workload), output) != output:
            sys.exit(f"{workload.name} printed something else under {tool.name}")
        return seconds

    def and_read(self, tool: Tool, workload: Workload) -> float:
        """A peer that crashes the program gets no figure for it."""
        try:
            seconds = self(tool, workload)
        except Failure:
            if tool not in PEERS:
                raise
            return math.nan
        if tool.reader and workload in COMPARED:
            self.self_times[tool, workload] += READERS[tool.reader](SCRATCH,
                                                                    executable(tool, workload))
        if tool.reader in LINE_READERS and workload in COMPARED:
            self.lines[tool, workload] += LINE_READERS[tool.reader](SCRATCH,
                                                                    executable(tool, workload))
        return seconds


def interleave(title: str, action: Callable[[Tool, Workload], float], tools: list[Tool],
               workloads: list[Workload], rounds: int) -> Times:
    times: Times = defaultdict(list)
    order = random.Random(1)
    for number in range(rounds):
        if sys.stderr.isatty():
            print(f"\r\033[K{title}: round {number + 1} of {rounds}\r", end="", file=sys.stderr)
        for workload in workloads:
            for tool in order.sample(tools, len(tools)):
                if not tool.is_slow or number == 0:
                    times[tool, workload].append(action(tool, workload))
    return times


def print_ratios(title: str, figures: Times, tools: list[Tool], workloads: list[Workload]) -> None:
    # Tools whose threads share counters do far worse on two.
    means = {"geometric mean": [w for w in workloads if w.in_mean]}
    if ONE_THREAD in workloads:
        means["without 2 threads"] = [w for w in means["geometric mean"] if w != TWO_THREADS]

    def row(tool: Tool) -> list[str]:
        ratios = {w: min(figures[tool, w]) / min(figures[tool.baseline, w]) for w in workloads}
        known = [[ratios[w] for w in each if not math.isnan(ratios[w])] for each in means.values()]
        return [tool.name, *(f"**{geometric_mean(each):.2f}**" for each in known),
                *("crashes" if math.isnan(r) else f"{r:.2f}" for r in ratios.values())]
    print_table([title, *means, *(w.name for w in workloads)], map(row, tools))


def print_overlaps(run: Runner, tools: list[Tool]) -> None:
    def row(tool: Tool) -> list[str]:
        figures = [overlap(run.self_times[tool, w], run.self_times[PERF, w], executable(PLAIN, w))
                   for w in COMPARED]
        return [tool.name, f"**{geometric_mean(filter(None, figures)):.1%}**",
                *(f"{figure:.0%}" if figure else "none" for figure in figures)]
    print_table(["Overlap with perf", "geometric mean", *(w.name for w in COMPARED)],
                (row(tool) for tool in tools if tool.reader))


def print_line_overlaps(run: Runner, tools: list[Tool]) -> None:
    def row(name: str, lines: list[Lines]) -> list[str]:
        figures = [line_overlap(each, run.lines[PERF, w]) for each, w in zip(lines, COMPARED)]
        return [name, f"**{geometric_mean(figures):.1%}**", *(f"{each:.0%}" for each in figures)]
    rows = [row(tool.name, [run.lines[tool, w] for w in COMPARED]) for tool in tools
            if all(run.lines[tool, w].total() for w in COMPARED)]
    rows.insert(-1, row("The same, less the samples in probes",
                        [without_probes(run.lines[PERF_ON_PROBES, w]) for w in COMPARED]))
    print_table(["Overlap by line", "geometric mean", *(w.name for w in COMPARED)], rows)


def code_size(tool: Tool, workload: Workload) -> float:
    sections = subprocess.check_output(["size", "-A", *workload.program.modules], text=True,
                                       cwd=executable(tool, workload).parent)
    return sum(int(line.split()[1]) for line in sections.splitlines() if line.startswith(".text"))


def describe_profiles(run: Runner, tool: Tool, start_up: Times) -> list[str]:
    def calls_to_parser(workload: Workload) -> int:
        run(tool, workload)
        report = report_of(SCRATCH)
        return sum(f["calls"] for f in report["functions"] if "::lexer<" in f["name"])

    lost = 2 * calls_to_parser(ONE_THREAD) - calls_to_parser(TWO_THREADS)
    run(tool, WORKLOADS[0])
    size = sum(file.stat().st_size for file in SCRATCH.iterdir())
    report_s = min(timed([FOOTFALL_COMMAND, "report"], {})[0] for _ in range(5))
    added_s = {w: min(start_up[tool, w]) - min(start_up[PLAIN, w]) for w in (EMPTY, FORKS)}
    return [tool.name, f"{size / 1000:.0f} KB", f"{report_s * 1000:.0f} ms",
            f"{added_s[EMPTY] * 1000:.1f} ms", f"{added_s[FORKS] * 1000 / FORKS_IN_RUN:.1f} ms",
            str(lost)]


def describe_traces(run: Runner, tool: Tool) -> list[str]:
    def bytes_for_each_call(workload: Workload) -> str:
        run(tool, workload)
        size = sum(file.stat().st_size for file in SCRATCH.iterdir())
        report = report_of(SCRATCH)
        return f"{size / (report['totals']['events'] / 2):.2f}"
    return [tool.name, *map(bytes_for_each_call, PROGRAMS)]


def describe_rewriting(granularity: str) -> list[str]:
    # A child of Python would inherit Python's own peak.
    seconds, _ = timed(["/usr/bin/time", "-f", "%M", "-o", "peak", FOOTFALL_COMMAND, "instrument",
                        "--granularity", granularity, LARGE_PROGRAM, "-o", "copy"], {})
    peak = int((SCRATCH / "peak").read_text())
    return [granularity, f"{seconds:.1f} s", f"{peak / 1024:.0f} MB"]


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument("--rounds", type=int, default=7, help="of running (default 7)")
    parser.add_argument("--build-rounds", type=int, default=2, help="of compiling (default 2)")
    parser.add_argument("--quick", action="store_true",
                        help="leave out the slow peers and the large files")
    parser.add_argument("--no-large-files", action="store_true", help="leave out only those")
    parser.add_argument("--against", type=Path, metavar="BIN",
                        help="also run the Footfall whose commands are in this folder")
    options = parser.parse_args()
    if min(options.rounds, options.build_rounds) < 1:
        parser.error("there must be at least one round")
    shutil.rmtree(BUILT, ignore_errors=True)
    SCRATCH.mkdir(parents=True)

    def both_builds(tools: list[Tool]) -> list[Tool]:
        others = [t.from_build(options.against.resolve()) for t in tools if options.against]
        return tools + others

    compiled = both_builds(FOOTFALL)
    ours = [PLAIN, *compiled]
    peers = [peer for peer in PEERS if not (options.quick and peer.is_slow)]

    builds = interleave("compiling", build, ours, [*PROGRAMS, EMPTY, FORKS], options.build_rounds)
    others = [WITHOUT_ADDRESSES, HEAP, *both_builds([*REWRITER, *TIMELINES]), FLIGHT_RECORDER,
              *peers, PLAIN_AGAIN]
    tools = [PLAIN_GCC, *ours, *others, PERF_ON_PROBES, PERF_AGAIN, PERF]
    build_others(tools, builds)

    run = Runner()
    runs = interleave("running", run.and_read, tools, WORKLOADS, options.rounds)
    start_up = interleave("starting", run, ours, [EMPTY], START_UP_RUNS)
    start_up |= interleave("forking", run, ours, [FORKS], FORKING_RUNS)
    print_ratios("Run time", runs, compiled + others, WORKLOADS)
    interleave("compiling at -O0", build, ours, UNOPTIMISED, 1)
    print_ratios("Run time at -O0", interleave("running at -O0", run, ours, UNOPTIMISED, 2),
                 compiled, UNOPTIMISED)
    interleave("compiling a loop", build, [PLAIN, HEAP], ALLOCATING[:1], 1)
    print_ratios("Only allocating", interleave("allocating", run, [PLAIN, HEAP, HEAPTRACK],
                                               ALLOCATING, options.rounds),
                 [HEAP, HEAPTRACK], ALLOCATING)
    print_overlaps(run, [*compiled, *others, PERF_AGAIN])
    print_line_overlaps(run, [*compiled, *others, PERF_ON_PROBES, PERF_AGAIN])
    print_truth()
    print_modules()
    print_locks(options.against and options.against.resolve())
    print_crossing()
    print_ratios("Compile time", builds, compiled, PROGRAMS)
    print_ratios("Code size", interleave("sizing", code_size, ours, PROGRAMS, 1), compiled,
                 PROGRAMS)
    print_table(["", "Duktape's profile", "Its report", "Start-up and exit", "A fork",
                 "Calls lost by 2 threads"],
                [describe_profiles(run, tool, start_up) for tool in compiled])
    print_table(["Bytes for each call", *(w.name for w in PROGRAMS)],
                [describe_traces(run, tool) for tool in TIMELINES])
    print_table(["Rewriting python3", "time", "peak memory"],
                map(describe_rewriting, ["function", "block"]))
    if not options.quick and not options.no_large_files:
        print_feedback()
        print_large_traces()
        print_large_profiles()
        print_many_profiles()
        print_viewer()
        print_scaling()


if __name__ == "__main__":
    try:
        main()
    except Failure as failure:
        sys.exit(str(failure))
