"""Checks the newest run, or the profiles named, against a source's lines of one label.

Usage: expect.py SOURCE LABEL [PATH...]. A line "LABEL: NAME METRIC=VALUE..." gives the totals of
the function with that name, or with "*" of the whole profile.
"""

import json
import re
import subprocess
import sys

source, label, *paths = sys.argv[1:]
report = json.loads(subprocess.check_output(["footfall", "report", "--json", *paths]))
with open(source, encoding="utf-8") as file:
    facts = re.findall(rf"\b{label}: (\S+) (.*)", file.read())
assert facts, f"no line has {label}"
assert not any("recorded" in text for text in report["warnings"]), report["warnings"]
wrong = []
for name, figures in facts:
    found = [{metric: value["total"] for metric, value in each["metrics"].items()}
             for each in report["functions"] if re.search(rf"\b{re.escape(name)}\b", each["name"])]
    totals = report["totals"]["metrics"] if name == "*" else max(
        found, key=lambda each: each["allocations"], default=None)
    for figure in figures.split():
        metric, value = figure.split("=")
        if totals is None or totals[metric] != int(value):
            wrong.append(f"{name}: {metric} is {totals and totals[metric]}, not {value}")
sys.exit("\n".join(wrong) or None)
