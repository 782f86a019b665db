"""holds.py TEST PREFIX [ARGUMENT...] checks `footfall report --json ARGUMENT...`.

Each line of TEST with "PREFIX:" has an expression that has to be true. A line of source is named
by the "@name" in its comment.
"""
import json
import re
import subprocess
import sys
from pathlib import Path

test, prefix, *arguments = sys.argv[1:]
report = json.loads(subprocess.check_output(["footfall", "report", "--json", *arguments]))
text = Path(test).read_text()
metrics = [each["name"] for each in report["metrics"]]
totals = report["totals"]
notes = " ".join(report["notes"])


def named(name):
    return [f for f in report["functions"] if f["name"].split("(")[0] == name]


def own(name, metric="running"):
    return sum(f["metrics"][metric]["self"] for f in named(name))


def total(name, metric="running"):
    return sum(f["metrics"][metric]["total"] for f in named(name))


def whole(metric="running"):
    return totals["metrics"][metric]


def module(name):
    (function,) = named(name)
    return function["module"]


def callers(name):
    functions = report["functions"]
    return {functions[e["caller"]]["name"] for e in report["edges"]
            if functions[e["callee"]] in named(name)}


def rows(mark):
    (number,) = [n for n, each in enumerate(text.splitlines(), 1) if each.endswith(f"// @{mark}")]
    return [row for row in report["lines"] or []
            if row["line"] == number and Path(row["file"]).name == Path(test).name]


def line(mark, metric="running"):
    return sum(row["metrics"].get(metric, 0) for row in rows(mark))


def read(path):
    return json.loads(Path(path).read_text())


def near(found, expected, part):
    return abs(found - expected) <= part * expected


claims = re.findall(rf"^(?://|#) {prefix}: (.*)$", text, re.M)
assert claims, f"no claims with {prefix}"
failed = [claim for claim in claims if not eval(claim)]
for claim in failed:
    parts = re.findall(r"\b(?:own|total|whole|module|callers|line|read)\([^()]*\)", claim)
    print("false:", claim, {part: eval(part) for part in parts}, notes, file=sys.stderr)
sys.exit(bool(failed))
