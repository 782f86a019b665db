"""Compares call counts with callgrind's for the plain program.

    compare_callgrind.py CALLGRIND_OUTPUT PLAIN_PROGRAM JSON_REPORT...
"""
import collections
import json
import re
import subprocess
import sys
from pathlib import Path

# These come with the C library's start-up files, not from the compiler.
START_UP = {"_start", "_init", "_fini", "frame_dummy", "register_tm_clones",
            "deregister_tm_clones", "__do_global_dtors_aux"}

output, program, *reports = sys.argv[1:]
listing = subprocess.check_output(["nm", "--defined-only", program], text=True)
symbols = [line.split() for line in listing.splitlines()]
# Callgrind may pick any of a function's aliases, so each address gets one name.
# It also takes a jump to one of GCC's cold parts for a call.
by_address = {address: name for address, _, name in symbols}
canonical = {name: by_address[address] for address, kind, name in symbols
             if kind in "tTwW" and name not in START_UP and not name.endswith(".cold")}

expected = collections.Counter()
for line in Path(output).read_text().splitlines():
    if line.startswith("cfn="):
        callee = re.sub(r"'\d+$", "", line[4:])
    elif line.startswith("calls=") and callee in canonical:
        expected[canonical[callee]] += int(line[6:].split()[0])
assert len(expected) > 10, expected

for report in reports:
    found = collections.Counter()
    for f in json.loads(Path(report).read_text())["functions"]:
        if f["instrumented"]:
            found[canonical.get(f["symbol"], f["symbol"])] += f["calls"]
    wrong = {name: (expected[name], found[name]) for name in {*expected, *found}
             if expected[name] != found[name]}
    assert not wrong, f"{report}: (callgrind, footfall) {wrong}"
    print(f"{report}: {len(found)} functions, {found.total()} calls")
