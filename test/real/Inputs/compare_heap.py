"""Runs a plain program under DHAT, heaptrack and Footfall, and compares their figures.

The peers also see what libraries allocate before the program's own code starts, which is the C++
library's reserve for exceptions. DHAT takes a block of no bytes for one of 1.
"""

import json
import re
import subprocess
import sys
from pathlib import Path

program = sys.argv[1]


def output_of(*words):
    return subprocess.run(words, check=True, capture_output=True, text=True).stdout


# Not "footfall run", under which newer loaders allocate a library's thread-local storage.
output_of("footfall", "instrument", program, "-o", "probed")
output_of("env", "FOOTFALL_OPTIONS=heap", "./probed")
ours = json.loads(output_of("footfall", "report", "--json"))["totals"]["metrics"]

output_of("heaptrack", "-o", "heaptrack", program)
text = output_of("heaptrack_print", "-H", "sizes.txt", str(next(Path().glob("heaptrack.*"))))
sizes = [tuple(map(int, line.split())) for line in Path("sizes.txt").read_text().splitlines()]
reserve = {size: count for size, count in sizes if size in (72704, 73728)}
print("heaptrack", text[text.rindex("total runtime"):])
assert sum(count for _, count in sizes) - len(reserve) == ours["allocations"]
assert sum(size * count for size, count in sizes) - sum(reserve) == ours["allocated"]
# To heaptrack, a block is no longer temporary once another has been freed.
temporary = int(re.findall(r"^temporary memory allocations: (\d+)", text, re.M)[-1])
assert 0 < temporary <= ours["temporary"]

output_of("valgrind", "--tool=dhat", "--run-libc-freeres=no", "--run-cxx-freeres=no",
          "--dhat-out-file=dhat.json", program)
dhat = json.loads(Path("dhat.json").read_text())
early, later = [], []
for point in dhat["pps"]:
    is_early = any("_dl_init" in dhat["ftbl"][frame] for frame in point["fs"])
    (early if is_early else later).append(point)
theirs = {name: sum(point[field] for point in later) for name, field in
          [("allocations", "tbk"), ("allocated", "tb"), ("peak", "gb"), ("leaked", "eb"),
           ("leaked-blocks", "ebk")]}
theirs["allocated"] -= dict(sizes).get(0, 0)
print("DHAT", theirs, "Footfall", ours)
assert theirs["allocations"] > 10000 and theirs == {name: ours[name] for name in theirs}
