"""Checks the views and filters on the profile of shop.cpp in the current directory."""
import json
import subprocess
from pathlib import Path

RING, OPEN = "shop::Till::ring(int)", "shop::Till::open()"
SMALL, LARGE = "shop::Basket<8>::pay()", "shop::Basket<20>::pay()"
SOURCE = Path("shop.cpp").read_text().splitlines()


def run(*words):
    return json.loads(subprocess.check_output(["footfall", *words, "--json"]))


def report(*words):
    """Whatever the filters, the parts add up."""
    result = run("report", *words)
    result["named"] = {f["name"]: f for f in result["functions"]}
    if "--filter" not in words:
        for part in "functions", "lines":
            key = "cycles" if part == "lines" else "self_cycles"
            assert sum(row[key] or 0 for row in result[part]) == result["totals"]["cycles"], words
    return result


def line(mark):
    return next(n for n, text in enumerate(SOURCE, 1) if text.endswith(f"// {mark}"))


def count(result, mark):
    return sum(row["count"] for row in result["lines"]
               if (row["file"], row["line"]) == ("shop.cpp", line(mark)))


def calls(result, caller, callee):
    ids = result["named"][caller]["id"], result["named"][callee]["id"]
    return sum(e["calls"] for e in result["edges"] if (e["caller"], e["callee"]) == ids)


whole = report()
named, cycles = whole["named"], whole["totals"]["cycles"]
assert (count(whole, "offer"), count(whole, "rounding"), whole["left_out"]) == (44, 11, None)

# Focus and ignore split a profile in two, down to the lines of a function that both parts use.
focus, ignore = report("--focus", "alice"), report("--ignore", "alice")
assert (count(focus, "offer"), count(ignore, "offer")) == (24, 20)
assert (focus["named"]["tax"]["calls"], ignore["named"]["tax"]["calls"]) == (6, 5)
assert focus["totals"]["cycles"] == named["alice()"]["total_cycles"] == ignore["left_out"]["cycles"]
assert focus["left_out"]["cycles"] == ignore["totals"]["cycles"]
assert focus["named"]["main"]["self_cycles"] == 0 and "bob()" not in focus["named"]
assert report("--focus", "alice", "--focus", "bob")["named"][RING]["calls"] == 4
assert "tax" not in report("--focus", "alice", "--ignore", "*::ring")["named"]
assert count(report("--thread", "bob"), "offer") == 20
assert report("--process", "prog")["totals"] == whole["totals"]

hidden = report("--hide", "shop::Till::*")
assert hidden["totals"]["cycles"] == cycles and RING not in hidden["named"]
assert (calls(hidden, SMALL, "tax"), calls(hidden, LARGE, "tax")) == (6, 5)
assert hidden["named"][LARGE]["total_cycles"] == named[LARGE]["total_cycles"]
assert hidden["named"][LARGE]["self_cycles"] > named[LARGE]["self_cycles"]

assert set(report("--module", "libtax")["named"]) == {"tax", "percent"}
without = report("--hide-module", "libtax.so")["named"]
assert "tax" not in without and without[RING]["self_cycles"] == named[RING]["total_cycles"]
collapsed = report("--collapse-module", "libtax.so")["named"]
assert "percent" not in collapsed
assert collapsed["tax"]["self_cycles"] == named["tax"]["total_cycles"]

assert report("--filter", "TILL")["named"].keys() == {RING, OPEN}
assert report("--filter", "till")["named"][RING]["self_cycles"] == named[RING]["self_cycles"]
paths = report("--filter", "percent", "--view", "tree")
assert OPEN not in paths["named"] and RING in paths["named"]

grouped = report("--group-templates")
assert grouped["named"]["shop::Basket<...>::pay"]["calls"] == 4 and SMALL not in grouped["named"]
assert calls(grouped, "shop::Basket<...>::pay", RING) == 4

split = report("--inlined")
rounded = next(f for f in split["functions"] if "rounded" in f["name"])
assert (rounded["inlined"], rounded["calls"], split["totals"]) == (True, None, whole["totals"])
assert rounded["self_cycles"] > 0 and calls(split, rounded["name"], "tax") == 11
assert rounded["total_cycles"] == rounded["self_cycles"] + named["tax"]["total_cycles"]
assert rounded["self_cycles"] + split["named"][RING]["self_cycles"] == named[RING]["self_cycles"]

for view in "classes", "files", "modules":
    groups = report("--view", view, "--sort", "cycles")[view]
    assert sum(g["self_cycles"] for g in groups) == cycles
    assert [g["self_cycles"] for g in groups] == sorted((g["self_cycles"] for g in groups))[::-1]
    assert sorted(f for g in groups for f in g["functions"]) == list(range(len(named)))
    # tax calls percent, and the group's total has that once.
    library = [g for g in groups if g["name"] in ("tax.c", "libtax.so")]
    assert [g["total_cycles"] for g in library] == [named["tax"]["total_cycles"]] * len(library)
    assert library or next(g for g in groups if g["name"] == "shop::Till")["calls"] == 8

up = report("--view", "bottom-up")
stacks = {}
for node in up["bottom_up"]:
    above = () if node["parent"] is None else up["bottom_up"][node["parent"]]["stack"]
    node["stack"] = (*above, up["functions"][node["function"]]["name"])
    stacks[node["stack"]] = node
assert stacks["percent", "tax", RING, SMALL, "alice()", "main"]["calls"] == 6
assert stacks[RING, LARGE]["self_cycles"] == ignore["named"][RING]["self_cycles"]
assert not any(node["more_callers"] for node in up["bottom_up"])
[top] = report("--view", "bottom-up", "--sort", "calls", "--limit", "1")["bottom_up"]
assert (top["calls"], top["more_callers"]) == (11, True)

graph = report("--view", "graph")
into_ring = [e for e in graph["edges"] if e["callee"] == graph["named"][RING]["id"]]
assert sum(e["total_cycles"] for e in into_ring) == named[RING]["total_cycles"]

one = run("function", "ring")
assert one["functions"][0]["name"] == RING
assert sorted((c["calls"], c["line"]) for c in one["callers"]) == [(1, line("paying")),
                                                                   (3, line("paying"))]

# A line's total has the code that it inlines and calls, and the lines add up to the function's.
own, inlined = ({row["line"]: row for row in listing["lines"]}
                for listing in run("annotate", "ring")["listings"])
assert own[line("rounding")]["total_cycles"] == (own[line("rounding")]["cycles"]
                                                 + rounded["total_cycles"])
assert sum(row["total_cycles"] for row in own.values()) == named[RING]["total_cycles"]
assert [row["total_cycles"] for row in inlined.values()] == [rounded["total_cycles"]]
