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


@dataclass(frozen=True)
class Tool:
    name: str
    flags: tuple[str, ...] = ()
    is_footfall: bool = False
    prefix: tuple[str, ...] = ()
    environment: dict[str, str] = field(default_factory=dict, hash=False)
    # Too slow to run in every round, and slow enough for noise not to matter.
    is_slow: bool = False

    def compiler(self, program: Program) -> str:
        if self.is_footfall:
            return str(BIN / ("footfall-c++" if program.is_cxx else "footfall-cc"))
        return "clang++-19" if program.is_cxx else "clang-19"

    def build_name(self, program: Program) -> str:
        """Tools that build a program in the same way share the result."""
        return f"{Path(program.source).stem}{'-ff' * self.is_footfall}{''.join(self.flags[:1])}"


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
FOOTFALL = [
    Tool("Footfall, function", is_footfall=True),
    Tool("Footfall, block", ("--footfall-granularity=block",), is_footfall=True),
]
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
