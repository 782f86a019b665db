"""Adds work to one of Lua's functions, and sees how much of it the report gives to that function.

What the work takes is known from the plain program, so no other profiler is needed.
"""
import random
import re
import shutil
import subprocess
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from pathlib import Path

from running import measure_afresh, print_table, report_of
from subjects import BIN, FOOTFALL, LUA, PLAIN, REWRITER, TOP, Tool

BUILT = TOP / "build" / "truth"
ROUNDS = 5
# The multiplications that each call gains: about a quarter of the run in all.
EXTRA = {"luaH_getshortstr": 20, "luaD_precall": 24, "luaS_newlstr": 800}
TOOLS = [*FOOTFALL, REWRITER[0]]
SETTING = """#include <stdlib.h>
unsigned extra[%d];
__attribute__((constructor)) static void choose(int count, char **words) {
  if (count > 2) extra[atoi(words[1])] = atoi(words[2]);
}
"""
WORK = """ { extern unsigned extra[]; unsigned long product = 3;
  _Pragma("nounroll") for (unsigned left = extra[%d]; left; left--)
    __asm__ volatile("imul %%0, %%0" : "+r"(product)); }"""


def write_sources() -> list[Path]:
    folder = BUILT / "sources"
    folder.mkdir(parents=True)
    (folder / "setting.c").write_text(SETTING % len(EXTRA))
    for file in map(Path, LUA.libraries[0].files):
        text = file.read_text()
        for number, name in enumerate(EXTRA):
            text = re.sub(rf"^\w.*\b{name} \(.*\) {{$", r"\g<0>" + WORK % number, text, flags=re.M)
        (folder / file.name).write_text(text)
    return sorted(folder.iterdir())


def folder_of(tool: Tool) -> Path:
    return BUILT / tool.build_name(LUA)


def build(tool: Tool, sources: list[Path]) -> None:
    folder = folder_of(tool)
    folder.mkdir()
    subprocess.run([tool.compilers[0], *tool.flags, *sources, *LUA.arguments, "-o", "prog"],
                   cwd=folder, check=True)
    if tool.rewriting:
        (folder / "prog").rename(folder / "original")
        subprocess.run([BIN / "footfall", "instrument", "original", "-o", "prog", *tool.rewriting],
                       cwd=folder, check=True, capture_output=True)


def run(tool: Tool, slowed: str) -> tuple[float, dict[str, float]]:
    """The run's seconds, and each function's own."""
    folder = folder_of(tool)
    words = [str(list(EXTRA).index(slowed)), str(EXTRA[slowed])] if slowed else []
    seconds = measure_afresh(folder, folder / "prog", *words).wall
    if tool == PLAIN:
        return seconds, {}
    report = report_of(folder, "profiles")
    return seconds, {f["name"]: f["self_ns"] / 1e9 for f in report["functions"]}


def print_truth() -> None:
    shutil.rmtree(BUILT, ignore_errors=True)
    sources = write_sources()
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda tool: build(tool, sources), [PLAIN, *TOOLS]))
    runs: dict[tuple[Tool, str], list[tuple[float, dict[str, float]]]] = defaultdict(list)
    cases = list(product([PLAIN, *TOOLS], ["", *EXTRA]))
    order = random.Random(1)
    for _ in range(ROUNDS):
        for case in order.sample(cases, len(cases)):
            runs[case].append(run(*case))
    best = {case: min(each, key=lambda one: one[0]) for case, each in runs.items()}
    added = {name: best[PLAIN, name][0] - best[PLAIN, ""][0] for name in EXTRA}

    def share(tool: Tool, name: str) -> str:
        return f"{(best[tool, name][1][name] - best[tool, ''][1][name]) / added[name]:.0%}"
    print_table(["Added work, given to its function", *EXTRA],
                [["The plain program gains", *(f"{each * 1000:.0f} ms" for each in added.values())],
                 *([tool.name, *(share(tool, name) for name in EXTRA)] for tool in TOOLS)])


if __name__ == "__main__":
    print_truth()
