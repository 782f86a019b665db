"""Reads a JSON report, and prints which of the named functions have any time."""
import json
import sys

times = {f["symbol"]: f["self_ns"] for f in json.load(sys.stdin)["functions"]}
print(" ".join(name for name in sys.argv[1:] if times[name]) or "none", "has time")
