"""Checks what a project's tests left in and below the current directory.

    sensible.py GRANULARITY CALLER CALLEE FILE

The profiles must be whole, and have calls from CALLER to CALLEE, which is defined in FILE.
"""
import json
import subprocess
import sys

granularity, caller, callee, file = sys.argv[1:]
report = json.loads(subprocess.check_output(["footfall", "report", "--json", "."]))
functions = report["functions"]


def named(name):
    found = [f for f in functions if f["name"].split("(")[0] == name and f["instrumented"]]
    assert found, f"{name} is not in the profile"
    return found


assert report["complete"]
assert all(f["file"].endswith(file) and f["line"] > 0 for f in named(callee)), named(callee)
callers, callees = ({f["id"] for f in named(name)} for name in (caller, callee))
assert any(e["calls"] for e in report["edges"] if e["caller"] in callers and e["callee"] in callees)
assert 0 < sum(f["self_ns"] for f in functions) <= report["totals"]["time_ns"]
assert all(f["self_ns"] <= f["total_ns"] for f in functions)
counted = [line for line in report["lines"] or [] if line["file"].endswith(file) and line["count"]]
assert bool(counted) == bool(report["totals"]["cycles"]) == (granularity == "block")
