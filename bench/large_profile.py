"""Writes very large profiles, and prints what each view of them costs as a Markdown table.

Compiling a program of 100,000 functions would take most of an hour, so the files are written
straight in the format of docs/file-format.md. They are at block granularity, with names as long
as those of real C++ code.
"""
import argparse
import random
import struct
import subprocess
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path

from large_trace import describe, measure
from running import print_table
from subjects import TOP

SIZES = (10_000, 100_000)
CONTEXTS_IN_FUNCTION = 10
FUNCTIONS_IN_UNIT = 100
SITES = 4
LINES = SITES + 6
PROCESS, RECORDS, UNIT, END = 1, 2, 3, 4


def number(value: int) -> bytes:
    result = bytearray()
    while value > 127:
        result.append(value & 127 | 128)
        value >>= 7
    result.append(value)
    return bytes(result)


def numbers(*values: int) -> bytes:
    return b"".join(map(number, values))


def difference(value: int) -> bytes:
    if -64 <= value < 64:
        return bytes([value & 127])
    return bytes([value & 127 | 128]) + difference(value >> 7)


def string(text: str) -> bytes:
    return number(len(text)) + text.encode()


def listing(items: Iterable[bytes]) -> bytes:
    parts = list(items)
    return number(len(parts)) + b"".join(parts)


def symbol(function: int) -> str:
    if function == 0:
        return "main"
    scopes = [f"part{function // 2000}", f"Component{function // 20}"]
    path = "6engine" + "".join(f"{len(scope)}{scope}" for scope in scopes)
    method = f"operation{function % 20}"
    arguments = "ISt6vectorISt4pairIlPKcESaIdEELi16EE" if function // 20 % 2 else ""
    return f"_ZN{path}{arguments}{len(method)}{method}ERKSt3mapIidSt4lessIiEEPvm"


def flow_graph() -> bytes:
    """A loop round a switch, with a call in each case but the last, which has the counter."""
    derived, counter, site, entry = 0, 1, 2, 3
    edges = []
    last_vertex, last_location = 1, 0

    def add(start: int, end: int, source: int = derived, location: int = 0) -> None:
        nonlocal last_vertex, last_location
        edge = number((not location) | source << 1 | (not start) << 3 | (not end) << 4)
        edge += b"".join(difference(vertex - last_vertex) for vertex in (start, end) if vertex)
        if location:
            edge += listing([difference(location - last_location) + number(3 + location)])
            last_vertex, last_location = end, location
        edges.append(edge)

    add(0, 1, entry)
    add(1, 2, location=1)
    add(2, 3)
    add(3, 4, location=2)
    for case in range(SITES + 1):
        start = 5 + 2 * case
        add(4, start)
        add(start, start + 1, site if case < SITES else counter, location=3 + case)
        add(start + 1, 3)
    add(4, start + 2)
    add(start + 2, start + 3, location=SITES + 4)
    add(start + 3, 0)
    return listing(edges)


def callee(function: int, site: int, count: int) -> int:
    return (SITES * function + site) % (count - 1) + 1


def unit(first: int, count: int) -> bytes:
    names: dict[str, int] = {}

    def name(text: str) -> bytes:
        return number(names.setdefault(text, len(names)))

    source = name(f"/engine/part{first // 2000}/unit{first // FUNCTIONS_IN_UNIT}.cpp")
    graph = flow_graph()
    has_flow_graph = 4

    def describe_function(function: int) -> bytes:
        line = 1 + (function - first) * LINES
        locations = (source + difference(1 if at else line) + number(0) for at in range(SITES + 4))
        sites = (number(0) + name(symbol(callee(function, at, count))) + difference(1 if at else 3)
                 for at in range(SITES))
        return (name(symbol(function)) + number(has_flow_graph) + source + numbers(line, 0)
                + listing(locations) + listing(sites) + graph)

    body = source + name("/engine") + number(0) + listing(
        map(describe_function, range(first, first + FUNCTIONS_IN_UNIT)))
    return listing(map(string, names)) + body


def grow_tree(count: int, chance: random.Random) -> list[tuple[int, int, int]]:
    """Each context's function, parent and site, in the order in which a run first reaches them."""
    children: list[dict[int, int]] = [{}]
    free = [(0, site) for site in range(SITES)]
    while len(children) < count * CONTEXTS_IN_FUNCTION:
        # Favouring new contexts makes the tree some 40 deep.
        pick = int(len(free) * chance.random() ** 0.35)
        free[pick], free[-1] = free[-1], free[pick]
        parent, site = free.pop()
        children[parent][site] = len(children)
        free += [(len(children), at) for at in range(SITES)]
        children.append({})

    contexts: list[tuple[int, int, int]] = []
    stack = [(0, 0, -1, 0)]
    while stack:
        node, function, parent, site = stack.pop()
        stack += [(child, callee(function, at, count), len(contexts), at)
                  for at, child in sorted(children[node].items(), reverse=True)]
        contexts.append((function, parent, site))
    return contexts


def records(count: int, seed: int) -> Iterable[bytes]:
    units = count // FUNCTIONS_IN_UNIT
    module, first_unit = 1, 2
    thread = first_unit + units
    root, entry, first_node = thread + 1, thread + 2, thread + 3
    yield numbers(1, 1) + string("/engine/engine") + string("")
    yield numbers(2, 1, module) * units
    yield numbers(3, 1, 100, 1) + string("engine")
    yield numbers(5, 1, 1, 0, 0, 0, thread, 0, 0, 0, 0)
    yield numbers(5, 1, 4, 0, 2 * (entry - root) + 1, 0, first_unit, 0, 0, 1, 1, 2, 0, 0)

    contexts = grow_tree(count, random.Random(0))
    children: list[list[tuple[int, int]]] = [[] for _ in contexts]
    for child, (_, parent, site) in enumerate(contexts[1:], 1):
        children[parent].append((site, child))
    chance = random.Random(seed)
    for at, (function, parent, site) in enumerate(contexts):
        slots, last = b"", -1
        for slot, child in sorted(children[at]):
            slots += numbers(slot - last, int(chance.paretovariate(0.9)), 2 * (child - at))
            last = slot
        yield (numbers(5, 1, 2, 0, 2 * (at - parent) + 1, site + 1,
                       first_unit + function // FUNCTIONS_IN_UNIT, function % FUNCTIONS_IN_UNIT, 0)
               + slots + numbers(0, 1, chance.randrange(100)))
    for at in range(0, len(contexts), 4):
        samples = int(chance.paretovariate(0.9))
        yield numbers(6, 1, first_node + at, 0, samples, samples * 100_000, 0, 0)


def write_profile(path: Path, functions: int, seed: int = 1) -> None:
    """It has ten contexts for each function. Other seeds give other runs of the same program."""
    process = (numbers(2, 0, 0, 0, 1 << 30, 1, 60_000_000_000, 0) + string("/engine/engine")
               + string("engine\0") + string("host") + listing([numbers(100, seed)]))
    chunks = [(PROCESS, process)]
    chunks += [(UNIT, unit(first, functions)) for first in range(0, functions, FUNCTIONS_IN_UNIT)]
    chunks.append((RECORDS, b"".join(records(functions, seed))))
    chunks.append((END, struct.pack("<I", len(chunks))))
    with path.open("wb") as out:
        out.write(b"FOOTFALL" + struct.pack("<I", 1) + b"DONE")
        for kind, contents in chunks:
            frame = subprocess.check_output(
                ["zstd", "-1", "--check", f"--stream-size={len(contents)}"], input=contents)
            out.write(struct.pack("<III", kind, len(frame), ~(kind ^ len(frame)) & 0xFFFFFFFF))
            out.write(frame)


METHOD = "Component7::operation3"
COMMANDS = [
    "report",
    *(f"report --view {view}" for view in
      ("tree", "bottom-up", "graph", "classes", "files", "modules", "threads", "ranks")),
    f"report --focus {METHOD} --hide engine::part1::*",
    "report --group-templates",
    "report --json",
    "report --json --view tree",
    f"function {METHOD}",
    f"annotate {METHOD}",
    *(f"export --format {name} -o /dev/null" for name in
      ("pprof", "callgrind", "folded", "speedscope", "dot", "csv")),
]


def print_large_profiles(sizes: Sequence[int] = SIZES) -> None:
    with tempfile.TemporaryDirectory(prefix="large-profile-", dir=TOP / "build") as scratch:
        paths = [Path(scratch) / f"{size}.footfall" for size in sizes]
        for path, size in zip(paths, sizes):
            write_profile(path, size)
        rows = [[f"`{command}`",
                 *(describe(measure(*command.split(), str(path), rounds=2)) for path in paths)]
                for command in COMMANDS]
    titles = ["", *(f"{size:,} functions" for size in sizes)]
    print_table(titles, rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("functions", type=int, nargs="*", default=SIZES,
                        help="in each profile; a multiple of 100 (default 10,000 and 100,000)")
    print_large_profiles(parser.parse_args().functions)


if __name__ == "__main__":
    main()
