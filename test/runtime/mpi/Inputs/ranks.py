"""Prints the rank of each process that 'footfall report ARGUMENTS' reads, and checks its host."""
import json
import os
import subprocess
import sys

report = json.loads(subprocess.check_output(["footfall", "report", "--json", *sys.argv[1:]]))
assert {p["host"] for p in report["processes"]} == {os.uname().nodename}
print(*sorted(str(p["rank"]) for p in report["processes"]))
