"""Compares the shares of a program, its libraries and the kernel with perf's.

The program is ninja, from Debian's source package, finding that a large build has nothing to do.
"""
import shutil
import subprocess
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from running import output_of, print_table, report_of
from subjects import BIN, CLANG, SOURCES, TOP, WRAPPERS

FOLDER = TOP / "build" / "bench" / "modules"
NUM_EDGES, NUM_HEADERS, ROUNDS = 30000, 2000, 5
KERNEL = "kernel"
SHOWN = ["ninja", "libc", "libstdc++", KERNEL]
LEFT_OUT = ("test", "bench", "win32", ".in.", "browse")


def build(name: str, compiler: str) -> None:
    files = [file for file in sorted((SOURCES / "ninja-build" / "src").glob("*.cc"))
             if not any(word in file.name for word in LEFT_OUT)]
    (FOLDER / name).mkdir()
    output_of(FOLDER / name, compiler, "-O2", "-DNDEBUG", "-w", *files, "-o", "ninja")


def write_project() -> None:
    rules = ["rule cc\n  command = cc -c $in -o $out $flags\n"]
    for folder in "src", "include":
        (FOLDER / folder).mkdir()
    for number in range(NUM_HEADERS):
        (FOLDER / f"include/header_{number}.h").touch()
    for number in range(NUM_EDGES):
        (FOLDER / f"src/file_{number}.c").touch()
        headers = " ".join(f"include/header_{(number * 7 + each * 61) % NUM_HEADERS}.h"
                           for each in range(30))
        rules.append(f"build obj/file_{number}.o: cc src/file_{number}.c | {headers}\n"
                     f"  flags = -DNUMBER={number}\n")
    (FOLDER / "build.ninja").write_text("".join(rules))


def stem_of(module: str | None) -> str:
    return KERNEL if module == "[kernel.kallsyms]" else Path(module or "").name.split(".")[0]


def run_perf() -> Counter[str]:
    output_of(FOLDER, "perf", "record", "--quiet", "--no-buildid", "-e", "cpu-clock", "-F", "4000",
              "-o", "perf.data", "plain/ninja", "-n", "--quiet")
    return Counter(stem_of(row.split()[-1].strip("()")) for row in
                   output_of(FOLDER, "perf", "script", "--fields", "ip,dso").splitlines())


def run_footfall(*command: str | Path) -> Counter[str]:
    subprocess.run([*command, "-n", "--quiet"], cwd=FOLDER, check=True, capture_output=True)
    report = report_of(FOLDER)
    shares: Counter[str] = Counter()
    for function in report["functions"]:
        running, kernel = (function["metrics"][name]["self"] for name in ("running", KERNEL))
        shares.update({stem_of(function["module"]): running - kernel, KERNEL: kernel})
    return shares


def print_modules() -> None:
    subprocess.run([TOP / "scripts" / "sources", "ninja-build"], check=True)
    shutil.rmtree(FOLDER, ignore_errors=True)
    FOLDER.mkdir(parents=True)
    with ThreadPoolExecutor() as pool:
        list(pool.map(build, ["plain", "probed"], [CLANG[1], WRAPPERS[1]]))
    write_project()
    sums: dict[str, Counter[str]] = {name: Counter() for name in ("perf", "Footfall", "Rewritten")}
    for _ in range(ROUNDS):
        sums["perf"] += run_perf()
        sums["Footfall"] += run_footfall("probed/ninja")
        sums["Rewritten"] += run_footfall(BIN / "footfall", "run", "--quiet", "plain/ninja")
    print_table(["ninja's running time", *SHOWN],
                ([name, *(f"{shares[module] / shares.total():.1%}" for module in SHOWN)]
                 for name, shares in sums.items()))


if __name__ == "__main__":
    print_modules()
