"""Reads each tool's self times, and compares them with perf's on the plain program.

The overlap is the sum, over the executable's functions, of the smaller of the two shares.
"""
import json
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

from running import output_of, report_of

Costs = Iterator[tuple[str, float]]


def read_report(folder: Path, figure: str, *paths: str | Path) -> Costs:
    report = report_of(folder, *paths)
    return ((f["symbol"], f[figure] or 0) for f in report["functions"])


def read_perf(folder: Path, program: Path) -> Costs:
    for line in output_of(folder, "perf", "report", "--stdio", "--quiet", "--no-demangle",
                          "--dsos", program.name, "--fields", "sample,sym").splitlines():
        if words := line.split():
            yield words[2], int(words[0])


def read_uftrace(folder: Path, _: Path) -> Costs:
    units = {"us": 1, "ms": 1e3, "s": 1e6, "m": 6e7}
    for line in output_of(folder, "uftrace", "report", "--demangle=no", "--no-pager",
                          "--output-fields=self").splitlines()[2:]:
        # A time of zero is left blank.
        if len(words := line.split()) == 3 and words[1] in units:
            yield words[2], float(words[0]) * units[words[1]]


def read_xray(folder: Path, program: Path) -> Costs:
    """It has only the newest events, so some returns have no call."""
    trace = json.loads(output_of(folder, "llvm-xray-19", "convert", "--symbolize", "--no-demangle",
                                 "--output-format=trace_event", "--instr_map", program,
                                 *folder.glob("xray-log.*")))
    stacks: dict[str, list[str]] = defaultdict(list)
    last: dict[str, float] = {}
    for event in trace["traceEvents"]:
        stack, now = stacks[event["tid"]], float(event["ts"])
        if stack:
            yield stack[-1], now - last[event["tid"]]
        last[event["tid"]] = now
        if event["ph"] == "B":
            stack.append(event["name"])
        elif stack:
            stack.pop()


READERS: dict[str, Callable[[Path, Path], Costs]] = {
    "footfall": lambda folder, _: read_report(folder, "self_ns"),
    "gprof": lambda folder, program: read_report(folder, "self_ns", program, "gmon.out"),
    "callgrind": lambda folder, _: read_report(folder, "self_cycles", "."),
    "perf": read_perf,
    "uftrace": read_uftrace,
    "xray": read_xray,
}


def shares_of(costs: list[tuple[str, float]], plain: Path) -> dict[str, float]:
    """By address in the plain program, since tools choose differently among aliases."""
    addresses = {words[2]: words[0] for line in output_of(plain.parent, "nm", plain).splitlines()
                 if len(words := line.split()) == 3 and words[1] in "tTwW"}
    sums: dict[str, float] = defaultdict(float)
    for symbol, cost in costs:
        if symbol in addresses:
            sums[addresses[symbol]] += cost
    total = sum(sums.values())
    return {address: cost / total for address, cost in sums.items() if cost}


def overlap(costs: list[tuple[str, float]], reference: list[tuple[str, float]],
            plain: Path) -> float:
    theirs = shares_of(reference, plain)
    return sum(min(share, theirs.get(address, 0))
               for address, share in shares_of(costs, plain).items())
