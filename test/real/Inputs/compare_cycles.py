"""Compares each function's counted cycles with what callgrind's instruction counts come to.

    compare_cycles.py CALLGRIND_OUTPUT PLAIN_PROGRAM JSON_REPORT

One wrong block count makes a sum wrong. The model is that of docs/rewriting.md, applied to
objdump's reading of the code, so nothing here depends on the rewriter's decoder.
"""
import collections
import json
import re
import subprocess
import sys
from pathlib import Path

MODEL = [(r"(cs |data16 )*nop|xchg +%ax,%ax|endbr64", 0), (r"lock|xchg.*\(", 20),
         (r"repz? ret", 2), (r"rep", 30), (r"(data16 |rex.W |addr32 )*call|ret", 2),
         (r"i?mul[bwlqx]? ", 3), (r"i?div[bwlq]? ", 20), (r"v?div", 10), (r"v?sqrt|fdiv", 15),
         (r"[ml]fence|pause|rdtsc|fprem", 30), (r"syscall|cpuid", 100), ("", 1)]

output, program, report = sys.argv[1:]
counts = collections.Counter()
is_ours = is_call = False
for line in Path(output).read_text().splitlines():
    if line.startswith("ob="):
        is_ours = Path(line[3:]) == Path(program).resolve()
    elif is_ours and line.startswith("0x") and not is_call:
        counts[int(line.split()[0], 16)] += int(line.split()[-1])
    is_call = line.startswith("calls=")

symbols = [line.split() for line in subprocess.check_output(
    ["nm", "--defined-only", program], text=True).splitlines()]
by_address = {address: name for address, _, name in symbols}
canonical = {name: by_address[address] for address, _, name in symbols}

expected, count = collections.Counter(), 0
for line in subprocess.check_output(["objdump", "-d", "--no-show-raw-insn", program],
                                    text=True).splitlines():
    if header := re.fullmatch(r"\w+ <(.*)>:", line):
        function = canonical.get(header[1].removesuffix(".cold"))
    elif row := re.fullmatch(r" *(\w+):\t(.*)", line):
        # Callgrind counts each round of a string instruction.
        count = count if re.match(r"rep\w* (?!ret)", row[2]) else counts[int(row[1], 16)]
        if count:
            expected[function] += count * next(n for text, n in MODEL if re.match(text, row[2]))

found = collections.Counter()
for f in json.loads(Path(report).read_text())["functions"]:
    if f["instrumented"] and f["symbol"] in canonical:
        found[canonical[f["symbol"]]] += f["self_cycles"] - f["library_cycles"]
wrong = {name: (expected[name], found[name]) for name in found if expected[name] != found[name]}
assert not wrong, f"(callgrind, footfall) {wrong}"
assert found.total() > 0.9 * expected.total(), (found.total(), expected.total())
print(f"{len(found)} functions, {found.total()} cycles")
