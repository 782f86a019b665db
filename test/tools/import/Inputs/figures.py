"""figures.py FIELD,... ARGUMENT...

Prints those fields of each function in the JSON report, then the edges, in order of name.
"""
import json
import subprocess
import sys


def report(*words):
    return json.loads(subprocess.check_output(["footfall", "report", "--json", *words]))


def edges(data):
    names = [function["name"] for function in data["functions"]]
    return [(names[e["caller"]], names[e["callee"]], e["calls"]) for e in data["edges"]]


if __name__ == "__main__":
    data = report(*sys.argv[2:])
    print("complete:", json.dumps(data["complete"]), *data["warnings"])
    print(*sorted(
        f["name"] + ": " + " ".join(json.dumps(f[field]) for field in sys.argv[1].split(","))
        for f in data["functions"]), sep="\n")
    print(*sorted(f"{a} -> {b}: {json.dumps(n)}" for a, b, n in edges(data)), sep="\n")
