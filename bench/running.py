"""Runs a command for its cost, and prints tables."""
import json
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from subjects import BIN


@dataclass(frozen=True, order=True)
class Cost:
    # Of the processor, with the child processes that were waited for.
    seconds: float
    wall: float
    # The resident bytes of the largest process.
    peak: int


def measure(folder: Path, *words: str | Path) -> Cost:
    """Profiles go to "profiles" in the folder."""
    # A child of Python would inherit Python's own peak.
    peak = folder / "peak"
    start = time.perf_counter()
    with subprocess.Popen(["/usr/bin/time", "-f", "%M", "-o", peak, *words], cwd=folder,
                          env=os.environ | {"FOOTFALL_OPTIONS": "output=profiles/"},
                          stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as child:
        _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(f"{' '.join(map(str, words))} failed")
    return Cost(usage.ru_utime + usage.ru_stime, time.perf_counter() - start,
                int(peak.read_text()) * 1024)


def measure_afresh(folder: Path, *words: str | Path) -> Cost:
    """The same, with no profile left from before."""
    shutil.rmtree(folder / "profiles", ignore_errors=True)
    return measure(folder, *words)


def output_of(folder: Path, *command: str | Path) -> str:
    return subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True).stdout


def report_of(folder: Path, *words: str | Path) -> Any:
    return json.loads(output_of(folder, BIN / "footfall", "report", "--json", *words))


def print_table(titles: list[str], rows: Iterable[list[str]]) -> None:
    for row in [titles, ["---"] + ["--:"] * (len(titles) - 1), *rows]:
        print("| " + " | ".join(row) + " |")
    print(flush=True)
