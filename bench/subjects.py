"""The programs that the benchmark runs, and the tools that it compares."""
from dataclasses import dataclass, field
from pathlib import Path

TOP = Path(__file__).resolve().parent.parent
BIN = TOP / "build" / "bin"
WORKLOADS_DIR = TOP / "bench" / "workloads"


@dataclass(frozen=True)
class Program:
    source: str
    flags: tuple[str, ...] = ()

    @property
    def is_cxx(self) -> bool:
        return self.source.endswith(".cpp")

    @property
    def arguments(self) -> list[str]:
        return ["-O2", str(WORKLOADS_DIR / self.source), *self.flags]


@dataclass(frozen=True)
class Workload:
    name: str
    program: Program
    arguments: tuple[str, ...] = ()
    in_mean: bool = True


CLANG = ("clang-19", "clang++-19")
GCC = ("gcc", "g++")
WRAPPERS = (str(BIN / "footfall-cc"), str(BIN / "footfall-c++"))


@dataclass(frozen=True)
class Tool:
    name: str
    flags: tuple[str, ...] = ()
    compilers: tuple[str, str] = CLANG
    # Options for "footfall instrument", which is given the program once it is linked.
    rewriting: tuple[str, ...] = ()
    prefix: tuple[str, ...] = ()
    environment: dict[str, str] = field(default_factory=dict, hash=False)
    # Too slow to run in every round, and slow enough for noise not to matter.
    is_slow: bool = False

    @property
    def baseline(self) -> "Tool":
        return PLAIN_GCC if self.compilers == GCC else PLAIN

    def linked_name(self, program: Program) -> str:
        """Tools that build a program in the same way share the result."""
        flags = "".join(flag for flag in self.flags if "/" not in flag)
        return f"{Path(program.source).stem}-{Path(self.compilers[0]).name}{flags}"

    def build_name(self, program: Program) -> str:
        return self.linked_name(program) + "".join(self.rewriting)


DUKTAPE = Program("js.c", ("-I/usr/share/duktape", "/usr/share/duktape/duktape.c", "-lm"))
THREADS = Program("threads.cpp", ("-pthread",))
EMPTY = Workload("empty", Program("empty.c"))
ONE_THREAD = Workload("1 thread", THREADS, ("1",), in_mean=False)
TWO_THREADS = Workload("2 threads", THREADS, ("2",))
WORKLOADS = [
    Workload("Duktape", DUKTAPE),
    Workload("json", Program("json.cpp")),
    Workload("stb", Program("image.c", ("-lm",))),
    TWO_THREADS,
    ONE_THREAD,
]

PLAIN = Tool("plain")
PLAIN_GCC = Tool("plain gcc", compilers=GCC)
FOOTFALL = [
    Tool("Footfall, function", compilers=WRAPPERS),
    Tool("Footfall, block", ("--footfall-granularity=block",), WRAPPERS),
]
REWRITER = [
    Tool(f"Rewritten {name}, {granularity}", (), compilers, (f"--granularity={granularity}",))
    for name, compilers in (("clang", CLANG), ("gcc", GCC)) for granularity in ("function", "block")
]
TIMELINES = [
    Tool("Timeline", ("--footfall-mode=timeline",), WRAPPERS),
    Tool("Timeline, untimed below 100",
         ("--footfall-mode=timeline", "--footfall-untimed-below=100"), WRAPPERS),
    Tool("Timeline, rewritten clang", rewriting=("--mode=timeline",)),
]
FLIGHT_RECORDER = Tool("Flight recorder", TIMELINES[0].flags, WRAPPERS,
                       environment={"FOOTFALL_OPTIONS": "keep-last=1M"})
PEERS = [
    Tool("gprof", ("-pg",)),
    Tool("-fprofile-generate", ("-fprofile-generate",)),
    Tool("XRay flight recorder",
         ("-fxray-instrument", "-fxray-instruction-threshold=1",
          "-include", str(WORKLOADS_DIR / "xray.h")),
         environment={"XRAY_OPTIONS": "patch_premain=true xray_mode=xray-fdr"}, is_slow=True),
    Tool("uftrace", ("-pg",), prefix=("uftrace", "record"), is_slow=True),
    Tool("callgrind", prefix=("valgrind", "--quiet", "--tool=callgrind"), is_slow=True),
]
