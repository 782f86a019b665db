"""Checks a diff's JSON against itself, and against the report of each side."""
import json
import sys

old, new, diff = (json.load(open(path)) for path in sys.argv[1:])
functions = {f["name"]: f for f in diff["functions"]}
names = {f["id"]: f["name"] for f in diff["functions"]}
total = diff["totals"]["cycles"]

assert diff["metric"] == "cycles" and diff["gate"] is None and diff["warnings"] == []
for side, report in ("old", old), ("new", new):
    assert total[side] == report["totals"]["cycles"]
    for f in report["functions"]:
        ours = functions[f["name"]]
        assert ours["calls"][side] == f["calls"] and ours[side]["line"] == f["line"]
        assert ours["self"][side] == f["self_cycles"] and ours["total"][side] == f["total_cycles"]

assert total["ratio"] == total["new"] / total["old"] and total["error"] == 0
assert sum(f["self"]["delta"] for f in diff["functions"]) == total["delta"]
assert sum(node["self"]["delta"] for node in diff["tree"]) == total["delta"]
assert sum((line["new"] or {"cycles": 0})["cycles"] - (line["old"] or {"cycles": 0})["cycles"]
           for line in diff["lines"]) == total["delta"]

assert {name: f["status"] for name, f in functions.items()} == {
    "main": "changed", "price": "changed", "fetch": "changed", "lookup": "changed",
    "steady": "same", "audit": "new", "legacy": "gone", "idle": "gone"}
assert functions["legacy"]["new"] is None and functions["idle"]["new"]["line"] == 4
assert functions["audit"]["self"]["ratio"] is None
assert [names[i] for i in functions["lookup"]["path"]] == ["main", "fetch", "lookup"]
assert functions["lookup"]["cause"] == {
    "calls_changed": True, "each_call_changed": False,
    "from_calls": functions["lookup"]["self"]["delta"], "from_each_call": 0}
