"""Profiles two programs of about a million lines, and prints Markdown tables.

gcc's cc1plus goes through the rewriter, and LLVM's TableGen through the pass. A time is the best
of its rounds, over the plain program's. Memory is the peak resident size. The totals are compared
with perf's, from the plain program's stacks, over runs that take turns.
"""
import argparse
import shutil
import subprocess
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from running import Cost, measure, measure_afresh, print_table, report_of
from subjects import BIN, CLANG, SOURCES, TOP, WORKLOADS_DIR, WRAPPERS

BUILT = TOP / "build" / "million-lines"
LLVM = SOURCES / "llvm-toolchain-19" / "llvm"
# Enough that each side's sampling error is well under a point.
LEAST_SAMPLES = 10_000
# A noisy machine slows one phase of a run and not the next, which moves totals by points.
LEAST_RUNS = 6


@dataclass(frozen=True)
class Job:
    name: str
    plain: Path
    profiled: Path
    arguments: tuple[str, ...]


def compiler_jobs() -> list[Job]:
    plain = Path(subprocess.check_output(["g++", "-print-prog-name=cc1plus"], text=True).strip())
    profiled = BUILT / "cc1plus"
    subprocess.run([BIN / "footfall", "instrument", "--quiet", plain, "-o", profiled], check=True)
    jobs = []
    for source in "containers.cpp", "json.cpp":
        expanded = BUILT / f"{source}.ii"
        subprocess.run(["g++", "-E", WORKLOADS_DIR / source, "-o", expanded], check=True)
        jobs.append(Job(f"cc1plus, {source}", plain, profiled,
                        ("-quiet", "-O2", "-fpreprocessed", str(expanded), "-o", "output")))
    return jobs


def build_tablegen(name: str, compilers: tuple[str, str]) -> Path:
    folder = BUILT / name
    subprocess.run(["cmake", "-G", "Ninja", "-S", LLVM, "-B", folder, "-DCMAKE_BUILD_TYPE=Release",
                    "-DCMAKE_CXX_FLAGS_RELEASE=-O2 -DNDEBUG", "-DLLVM_TARGETS_TO_BUILD=",
                    f"-DCMAKE_C_COMPILER={compilers[0]}", f"-DCMAKE_CXX_COMPILER={compilers[1]}",
                    *(f"-DLLVM_INCLUDE_{part}=OFF" for part in ("TESTS", "BENCHMARKS"))],
                   check=True, capture_output=True)
    subprocess.run(["ninja", "-C", folder, "llvm-tblgen"], check=True, capture_output=True)
    return folder / "bin" / "llvm-tblgen"


def tablegen_jobs() -> list[Job]:
    plain, profiled = build_tablegen("plain", CLANG), build_tablegen("profiled", WRAPPERS)
    return [Job(f"TableGen, {target}", plain, profiled,
                ("-gen-dag-isel", f"-I{LLVM}/include", f"-I{LLVM}/lib/Target/{target}",
                 f"{LLVM}/lib/Target/{target}/{target}.td", "-o", "output"))
            for target in ("Mips", "X86")]


def run_once(job: Job, program: Path, folder: Path) -> tuple[Cost, bytes]:
    cost = measure_afresh(folder, program, *job.arguments)
    return cost, (folder / "output").read_bytes()


def stacks_by_perf(job: Job, folder: Path) -> list[set[str]]:
    """The symbols on each stack that perf could follow to its start."""
    # The user's own cache may have a rewritten copy under the program's build id.
    perf = ["perf", "--buildid-dir", str(folder / "no-cache")]
    subprocess.run([*perf, "record", "--quiet", "--no-buildid-cache", "-e", "cpu-clock",
                    "-F", "999", "--call-graph", "dwarf,65528", "-m", "4096",
                    "-o", "perf.data", job.plain, *job.arguments], cwd=folder, check=True)
    text = subprocess.check_output(
        [*perf, "script", "-i", "perf.data", "--no-demangle", "--no-inline", "--max-stack",
         "1000", "-F", "ip,sym"], cwd=folder, text=True, stderr=subprocess.DEVNULL)
    stacks = [{line.split()[-1] for line in sample.splitlines() if line.strip()}
              for sample in text.split("\n\n")]
    return [stack for stack in stacks if "main" in stack]


def compare_totals(job: Job, folder: Path, seconds: float) -> str:
    """A function that ends in a jump stays on Footfall's paths, but leaves perf's stacks. So a
    callee that perf sees, but never with its caller, is taken off that caller's total."""
    shutil.rmtree(folder / "profiles")
    stacks = []
    for _ in range(max(round(LEAST_SAMPLES / 999 / seconds), LEAST_RUNS)):
        stacks += stacks_by_perf(job, folder)
        measure(folder, job.profiled, *job.arguments)
    theirs = Counter(symbol for stack in stacks for symbol in stack)
    report = report_of(folder, "--view", "graph", "profiles")
    symbols = [f["symbol"] for f in report["functions"]]
    ours = {f["symbol"]: f for f in report["functions"] if f["instrumented"]}

    def distance(symbol: str) -> float:
        met = set().union(*(stack for stack in stacks if symbol in stack))
        jumped = sum(edge["total_ns"] for edge in report["edges"]
                     if edge["caller"] == ours[symbol]["id"]
                     and symbols[edge["callee"]] in theirs.keys() - met)
        share: float = (ours[symbol]["total_ns"] - jumped) / report["totals"]["time_ns"]
        return abs(share - theirs[symbol] / len(stacks))

    largest = [symbol for symbol, _ in theirs.most_common() if symbol in ours][:10]
    return f"{100 * max(map(distance, largest)):.1f} points"


def describe(job: Job, rounds: int) -> list[str]:
    folder = BUILT / "scratch"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    plain, profiled = [], []
    for _ in range(rounds):
        before, expected = run_once(job, job.plain, folder)
        after, found = run_once(job, job.profiled, folder)
        if found != expected:
            raise SystemExit(f"{job.name} wrote something else when it was profiled")
        plain.append(before)
        profiled.append(after)
    seconds = min(cost.wall for cost in plain)
    return [job.name, f"{seconds:.2f} s", f"{min(cost.wall for cost in profiled) / seconds:.2f}",
            f"{(profiled[-1].peak - plain[-1].peak) / 2**20:.0f} MiB",
            compare_totals(job, folder, seconds)]


def print_million_lines(rounds: int) -> None:
    BUILT.mkdir(exist_ok=True)
    print_table(["", "Plain", "Run time", "More memory", "Ten largest totals, from perf's"],
                [describe(job, rounds) for job in compiler_jobs() + tablegen_jobs()])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    print_million_lines(parser.parse_args().rounds)
