"""Compares Footfall's figures for a file with those that the file's own tool prints.

compare.py gprof PROGRAM ARGUMENT...        gprof reads PROGRAM and gmon.out
compare.py callgrind FILE EVENT [levels]    "levels" if recursion is marked, as in f'2
compare.py pprof FILE TYPE FIELD            "metric" for the type under its own name
"""
import collections
import re
import subprocess
import sys

from figures import edges, report


def output(*words):
    return subprocess.check_output(words, text=True, stderr=subprocess.DEVNULL)


def by_name(data, field, key="name"):
    sums = collections.Counter()
    for function in data["functions"]:
        sums[function[key]] += function[field] or 0
    return +sums


def of_metric(data, metric, part, key="name"):
    functions = [{key: f[key], part: f["metrics"][metric][part]} for f in data["functions"]]
    return by_name({"functions": functions}, part, key)


def same(what, ours, theirs, slack=0):
    assert theirs, f"the tool gave no {what}"
    wrong = {key: (ours.get(key, 0), theirs.get(key, 0)) for key in {*ours, *theirs}
             if abs(ours.get(key, 0) - theirs.get(key, 0)) > slack}
    assert not wrong, f"{what} (ours, theirs): {wrong}"


def gprof(program, *words):
    own, totals, arcs = {}, {}, {}
    name = r"(\S.*?)(?: <cycle \d+>)? \[\d+\]$"
    graph = output("gprof", "-b", "-q", program, "gmon.out").split("Index by")[0]
    for entry in graph.split("-----\n"):
        caller = None
        for line in entry.splitlines():
            if found := re.match(rf"\[\d+\] +\S+ +(\S+) +(\S+) +(?:[\d+]+ +)?{name}", line):
                if not found[3].startswith("<cycle"):
                    caller = found[3]
                    own[caller] = float(found[1]) * 1e9
                    totals[caller] = own[caller] + float(found[2]) * 1e9
            elif caller and (found := re.match(rf" +(?:\S+\.\S+ +)*(\d+)\S* +{name}", line)):
                arcs[caller, found[2]] = int(found[1])
    assert sum(own.values()) >= 3e7, "too few samples to compare"
    data = report(*words)
    # gprof rounds each figure to 10 ms, and scales bins by a little more than one.
    slack = 1.01e7 + 0.02 * sum(own.values())
    same("self time", by_name(data, "self_ns"), own, slack)
    same("total time", by_name(data, "total_ns"), totals, slack)
    same("arcs", {(a, b): n for a, b, n in edges(data)}, arcs)


def callgrind(path, event, levels=None):
    def annotate(*flags):
        return output("callgrind_annotate", "--threshold=100", "--auto=no", "--show-percs=no",
                      f"--show={event}", *flags, path)

    def number(text):
        return int(text.replace(",", "").replace(".", "0"))

    def plain(name):
        return name.split("'")[0]

    row = r"^ *([\d,]+|\.) +"
    name = r"[^:]*:(.*?)"
    own, calls = collections.Counter(), collections.Counter()
    summary, table = annotate().split("file:function")
    for cost, function in re.findall(rf"{row}{name}(?: \[.*\])?$", table, re.M):
        own[plain(function)] += number(cost)
    outermost = collections.Counter()
    tree = annotate("--tree=calling")
    for cost, function, count in re.findall(rf"{row}> +{name} \(([\d,]+)x\)", tree, re.M):
        calls[plain(function)] += number(count)
        if not re.search(r"'\d+('|$)", function):
            outermost[plain(function)] += number(cost)

    data = report("--event", event, path)
    assert data["complete"], data["warnings"]
    same("self cost", by_name(data, "self_cycles", "symbol"), +own)
    assert data["totals"]["cycles"] == number(re.search(row + "PROGRAM", summary, re.M)[1])
    same("calls", by_name(data, "calls", "symbol"), +calls)
    if levels:
        totals = by_name(data, "total_cycles", "symbol")
        same("total cost", {name: totals[name] for name in outermost}, outermost)

    # It is there under its own name too, whichever event leads.
    data = report(path)
    same("own metric", of_metric(data, event, "self", "symbol"), +own)
    if levels:
        totals = of_metric(data, event, "total", "symbol")
        same("total metric", {name: totals[name] for name in outermost}, outermost)


def pprof(path, kind, field):
    unit = "ns" if field == "ns" else "B" if "space" in kind else "minimum"
    text = output("pprof", "-top", "-nodefraction=0", "-nodecount=100000", "-symbolize=none",
                  f"-unit={unit}", f"-sample_index={kind}", path)
    rows = re.findall(r"^ *(\d+)\w* +\S+% +\S+% +(\d+)\w* +\S+% +(.*?)(?: \(.*inline\))?$",
                      text, re.M)
    data = report(path) if field == "metric" else report("--event", kind, path)
    for column, part in enumerate(("self", "total")):
        same(part, of_metric(data, kind, part) if field == "metric"
             else by_name(data, f"{part}_{field}"), {row[2]: int(row[column]) for row in rows})


{"gprof": gprof, "callgrind": callgrind, "pprof": pprof}[sys.argv[1]](*sys.argv[2:])
