"""Checks the profiles below the current directory against NAME=CALLS words.

CALLS is "none" for a function that must have no probes.
"""
import json
import subprocess
import sys

report = json.loads(subprocess.check_output(["footfall", "report", "--json", "."]))
for name, expected in (word.split("=") for word in sys.argv[1:]):
    counts = [f["calls"] for f in report["functions"] if f["symbol"] == name and f["instrumented"]]
    found = str(sum(counts)) if counts else "none"
    if found != expected:
        sys.exit(f"calls of {name}: expected {expected}, found {found}")
