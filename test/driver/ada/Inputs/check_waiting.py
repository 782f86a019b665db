"""Reads the JSON report of desk.adb, and checks who waited and who ran."""
import json
import sys

functions = {f["name"]: f for f in json.load(sys.stdin)["functions"]}
for name in ("desk.queue", "desk.guard"):
    assert functions[name]["total_waiting_ns"] > functions[name]["total_running_ns"], name
assert max(functions.values(), key=lambda f: f["self_running_ns"])["name"] == "desk.compute"
