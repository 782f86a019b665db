"""Prints one line of totals from lit's results file."""
import collections
import json
import sys

with open(sys.argv[1]) as results:
    codes = collections.Counter(test["code"] for test in json.load(results)["tests"])
passed, skipped = codes.pop("PASS", 0), codes.pop("UNSUPPORTED", 0)
codes.pop("EXCLUDED", None)
print(f"{passed} passed, {sum(codes.values())} failed, {skipped} skipped")
