"""summarise.py [--no-skips] RESULTS...

Prints one line of totals from lit's results files. With --no-skips, a test that
was skipped is named, and is a failure.
"""
import argparse
import collections
import json
import sys

parser = argparse.ArgumentParser()
parser.add_argument("--no-skips", action="store_true")
parser.add_argument("results", nargs="+", type=argparse.FileType())
options = parser.parse_args()

names = collections.defaultdict(list)
for results in options.results:
    for test in json.load(results)["tests"]:
        names[test["code"]].append(test["name"])
passed, skipped = names.pop("PASS", []), names.pop("UNSUPPORTED", [])
names.pop("EXCLUDED", None)
print(f"{len(passed)} passed, {sum(map(len, names.values()))} failed, {len(skipped)} skipped")
if options.no_skips and skipped:
    sys.exit("No test may be skipped, but these were:\n  " + "\n  ".join(skipped))
