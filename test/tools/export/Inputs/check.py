"""check.py FORMAT [ARGUMENT...]

Exports in FORMAT, has the real reader load the file, and compares what that
finds with 'footfall report --json'. Both commands get the arguments.
With FORMAT-and-back, the reader is Footfall.
"""
import csv
import json
import os
import re
import subprocess
import sys
from collections import Counter
from xml.etree import ElementTree

FORMAT, *ARGUMENTS = sys.argv[1:]
FIELDS = {"time": "ns", "running": "running_ns", "waiting": "waiting_ns",
          "cycles": "cycles", "samples": "samples"}


def run(*command, quiet=True, cwd=None):
    done = subprocess.run(command, capture_output=True, timeout=120, cwd=cwd)
    assert done.returncode == 0 and not (quiet and done.stderr), (command, done.stderr)
    return done.stdout.decode(errors="replace")


def export(*flags):
    path = "out." + FORMAT
    run("footfall", "export", "--format", FORMAT, "-o", path, *flags, *ARGUMENTS, quiet=False)
    return path


def same(found, expected):
    found, expected = ({k: v for k, v in each.items() if v} for each in (found, expected))
    assert found == expected, {k: (found.get(k), expected.get(k))
                               for k in {*found, *expected} if found.get(k) != expected.get(k)}


def printable(name):
    return re.sub("[\0-\x1f\x7f-\x9f\uffff]", "?", name)


REPORT = json.loads(run("footfall", "report", "--json", *ARGUMENTS))
FUNCTIONS = REPORT["functions"]
METRICS = [metric for metric, field in FIELDS.items()
           if REPORT["totals"]["time_ns" if metric == "time" else field] is not None]
assert FUNCTIONS and METRICS
OTHERS = [each["name"] for each in REPORT["metrics"] if each["name"] not in [*FIELDS, "calls"]]
METRICS += OTHERS
for other in OTHERS:
    FIELDS[other] = other
    for each in FUNCTIONS:
        each.update({f"{kind}_{other}": value for kind, value in each["metrics"][other].items()})


def figures(kind, metric, spell=str):
    field = "calls" if metric == "calls" else f"{kind}_{FIELDS[metric]}"
    sums = Counter()
    for function in FUNCTIONS:
        sums[spell(function["name"])] += function[field] or 0
    return sums


def edges(spell=str):
    sums = Counter()
    for edge in REPORT["edges"]:
        ends = (spell(FUNCTIONS[edge[end]]["name"]) for end in ("caller", "callee"))
        sums[tuple(ends)] += edge["calls"]
    return sums


def check_pprof():
    path = export()
    for metric in METRICS + ["calls"]:
        kind = {"time": "wall", "running": "cpu"}.get(metric, metric)
        text = run(os.environ["PPROF"], "-top", "-nodefraction=0", "-nodecount=100000",
                   "-unit=ns", "-sample_index=" + kind, path)
        row = r"^ *(\d+)\w* +\S+% +\S+% +(\d+)\w* +\S+%  "
        cells = re.split(row, text, flags=re.M)[1:]
        names = [name[:-1] for name in cells[2::3]]
        same(dict(zip(names, map(int, cells[0::3]))), figures("self", metric))
        if metric != "calls":
            same(dict(zip(names, map(int, cells[1::3]))), figures("total", metric))


def check_callgrind():
    def annotate(*flags):
        # Above the sources, it would shorten a path in some places and not in others.
        text = run("callgrind_annotate", "--threshold=100", "--auto=no", "--show-percs=no",
                   *flags, os.path.abspath(path), cwd="/")
        rows = re.findall(r"^ *([\d,]+) +([^:\n]+):(.*?)(?: \[/.*\]| \[\?+\])?$",
                          text.split("file:function")[1], re.M)
        return [(int(cost.replace(",", "")), file, name) for cost, file, name in rows]

    path = export()
    homes = {printable(f["name"]): os.path.basename(f["path"] or "???") for f in FUNCTIONS}
    for metric in METRICS:
        event = metric.title() + ("Ns" if FIELDS[metric].endswith("ns") else "")
        if metric in OTHERS:
            event = re.sub("[^a-zA-Z0-9]", "", metric)
        only = ["--show=" + event, "--sort=" + event]
        own = Counter()
        for cost, _, name in annotate(*only):
            own[name] += cost
        same(own, figures("self", metric, printable))
        # It has a row for each file that a function has code from.
        same({name: cost for cost, file, name in annotate("--inclusive=yes", *only)
              if homes.get(name) == os.path.basename(file)}, figures("total", metric, printable))


def check_gprof():
    program = REPORT["processes"][0]["program"]
    own = [f for f in FUNCTIONS if f["instrumented"]]
    calls = Counter({f["symbol"]: f["calls"] for f in own})
    for edge in REPORT["edges"]:
        if edge["caller"] == edge["callee"]:
            calls[FUNCTIONS[edge["callee"]]["symbol"]] -= edge["calls"]
    # A library's share of what is sampled goes to its caller, as its time does.
    counted = [each["name"] for each in REPORT["metrics"] if each["exact"]]
    for metric in "time", "cycles", *(other for other in OTHERS if other in counted):
        text = run("gprof", "-b", "--no-demangle", program, export("--metric", metric))
        rows = re.findall(r"^ *[\d.]+ +([\d.]+) +([\d.]+) +(?:(\d+) +[\d.]+ +[\d.]+ +)?(\S+)$",
                          text.split("Call graph")[0], re.M)
        same({name: int(count or 0) for _, _, count, name in rows}, calls)
        if metric == "time":
            assert abs(float(rows[-1][0]) - REPORT["totals"]["time_ns"] / 1e9) < 0.0051
        else:
            same({name: float(cost) for _, cost, _, name in rows},
                 {f["symbol"]: f["self_" + metric] for f in own})


def check_stacks(spell):
    for metric in METRICS + ["calls"]:
        expected = figures("self", metric, spell)
        if not sum(expected.values()):
            continue
        [profile] = json.loads(run("node", os.path.dirname(__file__) + "/speedscope.mjs",
                                   os.environ["NODE_PACKAGES"], export("--metric", metric)))
        assert profile["weight"] == sum(expected.values())
        same({name: own for name, own, _ in profile["frames"]}, expected)
        if metric != "calls":
            same({name: total for name, _, total in profile["frames"]},
                 figures("total", metric, spell))


def check_speedscope():
    check_stacks(str)


def check_folded():
    check_stacks(lambda name: re.sub(r" (\d+)$", r"_\1", printable(name).replace(";", ":")))


def check_graph(nodes, arrows, spell):
    """Each node's lines by its id, and each edge's ends and lines."""
    def number(lines, pattern):
        found = re.search(pattern, "\n".join(lines), re.M)
        return int(found[1].replace(",", "")) if found else 0

    for pattern, metric in (r"^self ([\d,]+)", "cycles"), (r"^([\d,]+) calls?$", "calls"):
        same({lines[0].strip(): number(lines[1:], pattern) for lines in nodes.values()},
             figures("self", metric, spell))
    same({(nodes[start][0].strip(), nodes[end][0].strip()): number(lines, r"^\s*([\d,]+) calls?$")
          for start, end, lines in arrows}, edges(spell))


def check_dot():
    svg = ElementTree.fromstring(run("dot", "-Tsvg", export("--top", "0", "--metric", "cycles")))

    def shapes(kind):
        return [(shape.findtext("{*}title"), [t.text for t in shape.findall(".//{*}text")])
                for shape in svg.findall(f".//{{*}}g[@class='{kind}']")]

    check_graph(dict(shapes("node")),
                [(*title.split("->"), lines) for title, lines in shapes("edge")], printable)


def check_vcg():
    nodes, arrows = json.loads(run("perl", os.path.dirname(__file__) + "/vcg.pl",
                                   export("--top", "0", "--metric", "cycles")))
    del nodes["caption"]
    check_graph(nodes, arrows, lambda name: printable(name).replace("\\", "\u29f5"))


def check_lcov():
    # Version 2 says that it works out where functions end, unless it is told twice not to.
    is_new = "version 1" not in run("lcov", "--version")
    quiet = ["--quiet", *["--ignore-errors", "unsupported,unsupported"] * is_new]
    branches = ["--rc", "branch_coverage=1" if is_new else "lcov_branch_coverage=1"]
    run("genhtml", *quiet, "--branch-coverage", "-o", "html", export())
    run("lcov", *quiet, *branches, "-a", "out.lcov", "-o", "again.lcov")
    lines, calls = {}, Counter()
    for record in open("again.lcov", encoding="utf-8"):
        kind, _, rest = record.rstrip("\n").partition(":")
        first, _, second = rest.partition(",")
        if kind == "SF":
            path = rest
        elif kind == "DA":
            lines[path, int(first)] = int(second)
        elif kind == "FNDA":
            calls[second] += int(first)
        elif kind == "FNA":
            count, _, name = second.partition(",")
            calls[name] += int(count)
    assert lines == {(line["path"], line["line"]): line["count"]
                     for line in REPORT["lines"] if line["line"]}
    same(calls, {printable(f["symbol"]).replace(",", ";"): f["calls"]
                 for f in FUNCTIONS if f["instrumented"]})


def check_csv():
    def read(*flags):
        with open(export(*flags), newline="", encoding="utf-8") as file:
            rows = list(csv.DictReader(file, strict=True))
        assert all(None not in row and None not in row.values() for row in rows)
        return rows

    def spell(name):
        return re.sub("^(?=[-=+@])", "'", name)

    def cell(value):
        if isinstance(value, str):
            return spell(value)
        return "" if value is None else json.dumps(value)

    def add_up(rows, keys, column):
        sums = Counter()
        for row in rows:
            key = tuple(row[key] for key in keys)
            sums[key if len(keys) > 1 else key[0]] += int(row[column] or 0)
        return sums

    rows = read()
    columns = [column for column in rows[0] if column != "id"]
    assert (sorted([row[column] for column in columns] for row in rows) ==
            sorted([cell(f[column]) for column in columns] for f in FUNCTIONS))
    for by in [], ["--by", "process"], ["--by", "thread"]:
        for metric in METRICS:
            same(add_up(read(*by), ["name"], "total_" + FIELDS[metric]),
                 figures("total", metric, spell))
        same(add_up(read("--table", "edges", *by), ["caller", "callee"], "calls"), edges(spell))
        if REPORT["lines"]:
            same(add_up(read("--table", "lines", *by), ["path", "line"], "cycles"),
                 {(line["path"], cell(line["line"])): line["cycles"] for line in REPORT["lines"]})


def check_round_trip():
    """Our own importer, in place of the real reader."""
    def compare(flags, fields, where=lambda function: True):
        path = export(*flags)
        program = ["--executable", REPORT["processes"][0]["program"]] * (FORMAT == "gprof")
        back = run("footfall", "export", "--format", "csv", "-o", "-", path, *program, quiet=False)
        rows = [row for row in csv.DictReader(back.splitlines()) if row["name"] != "[root]"]
        # The callgrind format gives such a call as 1.
        uncounted = {FUNCTIONS[edge["callee"]]["name"] for edge in REPORT["edges"]
                     if FORMAT == "callgrind" and not edge["calls"]}
        for ours, theirs in fields.items():
            apart = uncounted if ours == "calls" else set()
            same({row["name"]: int(row[theirs] or 0) for row in rows if row["name"] not in apart},
                 {f["name"]: f[ours] for f in FUNCTIONS if where(f) and f["name"] not in apart})

    def kept(*fields):
        return {field: field for field in fields}

    others = [f"{kind}_{other}" for other in OTHERS for kind in ("self", "total")]
    if FORMAT == "pprof":
        compare([], kept("calls", "self_ns", "total_ns", "self_cycles", "total_cycles", "line",
                         *others))
    elif FORMAT == "callgrind":
        compare([], kept("calls", "self_cycles", "total_cycles",
                         *(field for field in others if field.isidentifier())))
    elif FORMAT == "folded":
        compare(["--metric", "cycles"],
                {"self_cycles": "self_samples", "total_cycles": "total_samples"})
    else:
        compare([], kept("calls"), lambda function: function["instrumented"])


if FORMAT.endswith("-and-back"):
    FORMAT = FORMAT.removesuffix("-and-back")
    check_round_trip()
else:
    globals()["check_" + FORMAT]()
