"""Reads running time by source line, and compares it with perf's on the plain program.

Only the executable's lines count. An inlined instruction is on its innermost line.
"""
import json
import re
import subprocess
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from running import output_of, report_of

# By a file's name and a line.
Lines = Counter[tuple[str, int]]
# The line table's mark for the pass's probes, and where their samples are kept.
PROBE_COLUMN = 65535
IN_PROBES = ("", 0)


def read_footfall(folder: Path, _: Path) -> Lines:
    report = report_of(folder)
    lines: Lines = Counter()
    for row in report["lines"] or []:
        lines[Path(row["file"]).name, row["line"]] += row["metrics"].get("running", 0)
    return lines


def read_perf(folder: Path, program: Path) -> Lines:
    """Offsets in the file are addresses, as the GNU linker lays a PIE out."""
    script = output_of(folder, "perf", "script", "--fields", "ip,dso", "--show-mmap-events")
    mapped = re.search(rf"\[(0x\w+)\(\w+\) @ (\w+) .* r-xp {re.escape(str(program))}", script)
    assert mapped, "perf did not see the program"
    bias = int(mapped[1], 16) - int(mapped[2], 16)
    samples = Counter(int(row.split()[0], 16) - bias for row in script.splitlines()
                      if row.endswith(f"({program})"))
    answers = subprocess.run(["llvm-symbolizer-19", "--output-style=JSON", "--obj", program],
                             input="\n".join(map(hex, samples)), check=True, capture_output=True,
                             text=True).stdout.splitlines()
    lines: Lines = Counter()
    for count, answer in zip(samples.values(), answers):
        place = json.loads(answer)["Symbol"][0]
        if place["Line"]:
            lines[Path(place["FileName"]).name, place["Line"]] += count
        elif place["Column"] == PROBE_COLUMN:
            lines[IN_PROBES] += count
    return lines


LINE_READERS: dict[str, Callable[[Path, Path], Lines]] = {
    "footfall": read_footfall,
    "perf": read_perf,
}


def without_probes(lines: Lines) -> Lines:
    return Counter({place: cost for place, cost in lines.items() if place != IN_PROBES})


def line_overlap(lines: Lines, reference: Lines) -> float:
    ours, theirs = lines.total(), reference.total()
    return sum(min(cost / ours, reference[place] / theirs) for place, cost in lines.items() if cost)
