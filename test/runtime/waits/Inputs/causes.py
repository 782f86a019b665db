"""Checks the JSON report of causes.c. A function's name starts with its cause."""

import json
import sys

report = json.load(sys.stdin)
totals = {each["name"]: {name: value["total"] for name, value in each["metrics"].items()}
          for each in report["functions"]}
checked = 0
for name, total in totals.items():
    asleep = total["waiting"] - total["runnable"]
    parts = {"idle": total["idle"], "lock": total["lock-wait"],
             "other": asleep - total["idle"] - total["lock-wait"]}
    if name.split("_")[0] in parts:
        assert parts[name.split("_")[0]] > max(0.85 * asleep, 300e6), (name, total)
        checked += 1
assert checked == 11, checked

# A file's lock may be another process's.
assert totals["[unknown holder]"]["lock-blame"] >= totals["lock_file"]["lock-wait"]
assert totals["main"]["lock-blame"] > 0.9 * 2 * 400e6, totals["main"]

with open(sys.argv[1], encoding="ascii") as file:
    queued = int(file.read())
crowded = totals["crowded"]
assert 0.8 * queued < crowded["runnable"] < 1.1 * queued, (queued, crowded)
assert crowded["runnable"] > 0.9 * crowded["waiting"], crowded
