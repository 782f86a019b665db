"""Builds and runs GoogleTest's own suite, and prints what the probes cost as Markdown tables.

Times are CPU times, child processes included. Memory is the peak resident size of the largest
process. The sources are those of Debian's googletest package.
"""
import argparse
import sys
import tempfile
from pathlib import Path

from running import Cost, measure, measure_afresh, print_table, report_of
from subjects import BIN, FOOTFALL, PLAIN, TOP, Tool

GOOGLETEST = Path("/usr/src/googletest/googletest")
SOURCES = ("src/gtest-all.cc", "test/gtest_all_test.cc", "src/gtest_main.cc")
# The suite checks its own name.
PROGRAM = "gtest_all_test"
ROUNDS = 7


def megabytes(size: int) -> str:
    return f"{size / 1e6:,.1f} MB"


def run_suite(folder: Path, *options: str) -> Cost:
    return measure_afresh(folder, folder / PROGRAM, *options)


def describe_profiles(folder: Path) -> dict[str, str]:
    files = list((folder / "profiles").iterdir())
    # The others are from the children that the death tests fork.
    last = max(files, key=lambda path: path.stat().st_mtime_ns)
    report = report_of(folder, "--view", "tree", last)
    one, whole = (min(measure(folder, BIN / "footfall", "report", path) for _ in range(3))
                  for path in (last, folder / "profiles"))
    return {"Functions that ran": f"{sum(bool(f['calls']) for f in report['functions']):,}",
            "Contexts": f"{len(report['tree']):,}",
            "Main profile": megabytes(last.stat().st_size),
            "Its report": f"{one.seconds:.2f} s, {megabytes(one.peak)}",
            "All profiles": f"{len(files)}, {megabytes(sum(f.stat().st_size for f in files))}",
            "Their report": f"{whole.seconds:.2f} s, {megabytes(whole.peak)}"}


def measure_tool(tool: Tool, level: str, folder: Path) -> dict[str, str]:
    build = measure(folder, tool.compilers[1], *tool.flags, f"-O{level}", "-pthread",
                    f"-I{GOOGLETEST}", f"-I{GOOGLETEST}/include",
                    *(GOOGLETEST / source for source in SOURCES), "-o", PROGRAM)
    alone = min(run_suite(folder, "--gtest_filter=-*DeathTest*") for _ in range(ROUNDS))
    run = min(run_suite(folder) for _ in range(ROUNDS))
    return {"Build time": f"{build.seconds:.1f} s",
            "Compiler's memory": megabytes(build.peak),
            "Binary": megabytes((folder / PROGRAM).stat().st_size),
            "Run time": f"{run.seconds * 1e3:,.0f} ms",
            "Without death tests": f"{alone.seconds * 1e3:,.0f} ms",
            "Memory": megabytes(run.peak),
            } | ({} if tool == PLAIN else describe_profiles(folder))


def print_large_program(level: str) -> None:
    with tempfile.TemporaryDirectory(prefix="large-program-", dir=TOP / "build") as scratch:
        columns = {tool.name: measure_tool(tool, level, Path(scratch))
                   for tool in (PLAIN, *FOOTFALL)}
    rows = [[title, *(column.get(title, "") for column in columns.values())]
            for title in columns[FOOTFALL[0].name]]
    print_table([f"-O{level}", *columns], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("levels", nargs="*", default=["2", "0"],
                        help="of optimisation (default 2 and 0)")
    levels = parser.parse_args().levels
    if not GOOGLETEST.is_dir() or not Path("/usr/bin/time").exists():
        sys.exit("run 'scripts/packages googletest time' first")
    for level in levels:
        print_large_program(level)


if __name__ == "__main__":
    main()
