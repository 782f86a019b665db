"""Checks that every way of counting a timeline's calls gives the profile's own counts."""
import collections
import json
import subprocess
import sys


def footfall(*words):
    return json.loads(subprocess.check_output(["footfall", *words, "--json", *sys.argv[1:]]))


def by_symbol(rows, key):
    counts = collections.Counter()
    for row in rows:
        counts[row["symbol"]] += key(row)
    return +counts


report = footfall("report", "--durations")
counted = by_symbol(report["functions"], lambda f: f["calls"])
del counted["strcmp"]  # Too trivial for events.
assert counted

replayed = by_symbol(footfall("replay", "--counts")["functions"], lambda f: f["calls"])
assert replayed == counted, (replayed, counted)
folded = by_symbol(footfall("replay")["calls"],
                   lambda c: 0 if c["stall"] or c["began_earlier"] else c["count"])
assert folded == counted, (folded, counted)
assert report["totals"]["events"] == 2 * counted.total(), report["totals"]
