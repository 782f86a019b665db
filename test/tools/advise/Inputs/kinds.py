"""Runs each piece of faults.cpp as it is, and with its advice followed."""
import json
import os
import re
import subprocess
import sys


def advice(program, name):
    folder = f"{program}.{name}/"
    subprocess.run([f"./{program}", name], check=True,
                   env=os.environ | {"FOOTFALL_OPTIONS": f"output={folder}"})
    return json.loads(subprocess.check_output(["footfall", "advise", "--json", folder]))["advice"]


marked = [(number, *found.groups()) for number, line in enumerate(open(sys.argv[1]), 1)
          if (found := re.search(r"// (\w+): ([\w-]+)$", line))]
assert len(marked) == 15, marked
for number, name, kind in marked:
    entries = advice("faulty", name)
    assert (kind, number) in [(each["kind"], each["line"]) for each in entries], (name, entries)
    assert entries == sorted(entries, key=lambda each: -each["stake_ns"]), entries
    entries = advice("followed", name)
    assert kind not in [each["kind"] for each in entries], (name, entries)
for name in "recurrence", "histogram", "varied", "constructing":
    # A machine that is crowded enough stalls anything.
    entries = [each for each in advice("faulty", name) if each["kind"] != "stall"]
    assert not entries, (name, entries)
