"""Runs each part of the runtime at three sizes, and prints a Markdown table.

A cost that grows no faster than the job gives the same figure across a row. A time is the best
wall time of its rounds, over the plain program's.
"""
import shutil
import subprocess
from collections.abc import Callable
from pathlib import Path

from running import measure_afresh, print_table, report_of
from subjects import BIN, CLANG, TOP, WORKLOADS_DIR, WRAPPERS

BUILT = TOP / "build" / "scaling"
ROUNDS = 3
MOST_TARGETS = 100_000


def build(source: str, *flags: str) -> tuple[Path, Path]:
    """The plain program, and the profiled one."""
    plain, profiled = BUILT / f"{source}.plain", BUILT / f"{source}.profiled"
    for compiler, program in (CLANG[0], plain), (WRAPPERS[0], profiled):
        own = [flag for flag in flags if program == profiled or "footfall-" not in flag]
        subprocess.run([compiler, "-O2", "-pthread", WORKLOADS_DIR / source, *own, "-o", program],
                       check=True)
    return plain, profiled


def slowdown(programs: tuple[Path, Path], *arguments: int) -> str:
    words = list(map(str, arguments))
    rounds = [[measure_afresh(BUILT, program, *words).wall for program in programs]
              for _ in range(ROUNDS)]
    plain, profiled = (min(times[side] for times in rounds) for side in (0, 1))
    return f"{profiled / plain:.2f}"


def write_targets() -> Path:
    """In assembly, which builds in a moment."""
    path = BUILT / "table.s"
    names = [f"target{i}" for i in range(MOST_TARGETS)]
    path.write_text("\n".join([
        *(f".p2align 4\n.type {name},@function\n{name}: .cfi_startproc\nincq sum(%rip)\nret\n"
          f".cfi_endproc\n.size {name},.-{name}" for name in names),
        ".data\nsum: .quad 0\n.globl table\ntable:", *(f".quad {name}" for name in names),
        '.section .note.GNU-stack,"",@progbits\n']))
    return path


def samples_beside(program: Path, idle: int) -> str:
    measure_afresh(BUILT, program, "1", str(idle))
    report = report_of(BUILT, "--focus", "work", "profiles")
    return f"{report['totals']['samples'] / report['totals']['time_ns'] * 1e9:,.0f}"


def cost_of_a_plugin(host: Path, count: int) -> str:
    shutil.rmtree(BUILT / "cache", ignore_errors=True)
    (BUILT / "plugins").mkdir(exist_ok=True)
    subprocess.run([CLANG[0], "-O2", "-shared", "-xc", "-", "-o", BUILT / "plugin.so"], check=True,
                   input=b"static volatile int sink; void start(void) { sink++; }")
    for i in range(count):
        (BUILT / "plugins" / f"{i}.so").write_bytes((BUILT / "plugin.so").read_bytes() + b"%d" % i)
    cost = measure_afresh(BUILT, "env", f"FOOTFALL_CACHE={BUILT}/cache", BIN / "footfall",
                          "run", "--quiet", host, str(count))
    return f"{cost.seconds / count * 1e3:.1f} ms"


def row(title: str, sizes: tuple[int, int, int], figure: Callable[[int], str]) -> list[str]:
    return [title, *(f"{size:,}: {figure(size)}" for size in sizes)]


def print_scaling() -> None:
    shutil.rmtree(BUILT, ignore_errors=True)
    BUILT.mkdir()
    paths, fibers = build("paths.c"), build("fibers.c")
    targets = build("targets.c", str(write_targets()))
    crowd, host = build("crowd.c", "--footfall-mode=timeline"), build("plugins.c")[0]
    rows = [
        row("Run time, by paths taken", (100_000, 1_000_000, 10_000_000),
            lambda size: slowdown(paths, size)),
        row("Run time, by fibers", (150, 1_500, 15_000), lambda size: slowdown(fibers, size)),
        row("Run time, by targets of one call", (1_000, 10_000, MOST_TARGETS),
            lambda size: slowdown(targets, size)),
        row("Run time with a timeline, by threads", (16, 160, 640),
            lambda size: slowdown(crowd, size, 0))]
    counted = build("crowd.c")[1]
    rows += [
        row("A busy thread's samples a second, by idle threads", (100, 1_000, 10_000),
            lambda size: samples_beside(counted, size)),
        row("Giving probes to a library, by libraries", (20, 200, 2_000),
            lambda size: cost_of_a_plugin(host, size))]
    print_table(["", "Small", "Medium", "Large"], rows)


if __name__ == "__main__":
    print_scaling()
