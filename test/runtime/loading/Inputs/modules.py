"""Prints the file names of the modules that the named functions are in, from a JSON report."""
import json
import os
import sys

report = json.load(sys.stdin)
print(*(os.path.basename(f["module"]) for name in sys.argv[1:]
        for f in report["functions"] if f["name"] == name))
