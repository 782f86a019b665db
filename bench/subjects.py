"""The programs that the benchmark runs, and the tools that it compares."""
from dataclasses import dataclass, field, replace
from pathlib import Path

TOP = Path(__file__).resolve().parent.parent
BIN = TOP / "build" / "bin"
WORKLOADS_DIR = TOP / "bench" / "workloads"
SOURCES = TOP / "build" / "sources"


@dataclass(frozen=True)
class Library:
    """The C files in one folder of a Debian source package."""
    package: str
    left_out: tuple[str, ...] = ()

    @property
    def files(self) -> list[str]:
        return sorted(str(file) for file in (SOURCES / self.package / "src").glob("*.c")
                      if file.name not in self.left_out)


@dataclass(frozen=True)
class Program:
    source: str
    flags: tuple[str, ...] = ()
    libraries: tuple[Library, ...] = ()
    is_shared: bool = False
    level: str = "-O2"

    @property
    def name(self) -> str:
        return Path(self.source).stem + ("-shared" if self.is_shared else "") + self.level

    @property
    def modules(self) -> dict[str, list[str]]:
        """The compiler's arguments for each file to build, the executable last."""
        if not self.is_shared:
            return {"prog": [*(f for part in self.libraries for f in part.files), *self.arguments]}
        shared = {f"{part.package}.so": [self.level, "-shared", "-fPIC", *part.files, *self.flags]
                  for part in self.libraries}
        return shared | {"prog": [*self.arguments, "-L.", *(f"-l:{name}" for name in shared),
                                  "-Wl,-rpath,$ORIGIN"]}

    @property
    def is_cxx(self) -> bool:
        return self.source.endswith(".cpp")

    @property
    def arguments(self) -> list[str]:
        return [self.level, str(WORKLOADS_DIR / self.source), *self.flags]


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
    # It prints things of its own.
    is_talkative: bool = False
    # How overlap.py reads its self times, if it has any.
    reader: str = ""
    # The build of Footfall that it uses.
    bin: Path = BIN

    @property
    def baseline(self) -> "Tool":
        if "-flto" in self.flags:
            return PLAIN_LTO
        return PLAIN_GCC if self.compilers == GCC else PLAIN

    def linked_name(self, program: Program) -> str:
        """Tools that build a program in the same way share the result."""
        flags = "".join(flag for flag in self.flags if "/" not in flag)
        other = "" if self.bin == BIN else "-other"
        return f"{program.name}-{Path(self.compilers[0]).name}{flags}{other}"

    def build_name(self, program: Program) -> str:
        return self.linked_name(program) + "".join(self.rewriting)

    def from_build(self, other: Path) -> "Tool":
        """The same, by the Footfall whose commands are in another folder."""
        c, cxx = (name.replace(str(BIN), str(other)) for name in self.compilers)
        return replace(self, name=f"{self.name} (other)", compilers=(c, cxx), bin=other)


DUKTAPE = Program("js.c", ("-I/usr/share/duktape", "/usr/share/duktape/duktape.c", "-lm"))
THREADS = Program("threads.cpp", ("-pthread",))
LUA = Program("lua.c", (f"-I{SOURCES}/lua5.4/src", "-DLUA_USE_LINUX", "-lm"),
              (Library("lua5.4", ("lua.c", "luac.c")),))
CONVERT = Program(
    "convert.c",
    (f"-I{WORKLOADS_DIR}", f"-I{SOURCES}/jansson/src", f"-I{SOURCES}/jansson/android",
     f"-I{SOURCES}/libyaml/include", "-DHAVE_STDINT_H", '-DYAML_VERSION_STRING=""',
     *(f"-DYAML_VERSION_{part}=0" for part in ("MAJOR", "MINOR", "PATCH"))),
    (Library("jansson"), Library("libyaml")))
EMPTY = Workload("empty", Program("empty.c"))
FORKS = Workload("forks", Program("forks.c"))
ONE_THREAD = Workload("1 thread", THREADS, ("1",), in_mean=False)
TWO_THREADS = Workload("2 threads", THREADS, ("2",))
IN_LIBRARIES = Workload("libraries", replace(CONVERT, is_shared=True))
IN_EXECUTABLE = Workload("linked in", CONVERT, in_mean=False)
WORKLOADS = [
    Workload("Duktape", DUKTAPE),
    Workload("json", Program("json.cpp")),
    Workload("stb", Program("image.c", ("-lm",))),
    Workload("Lua", LUA),
    IN_LIBRARIES,
    TWO_THREADS,
    IN_EXECUTABLE,
    ONE_THREAD,
]
# Each is one executable, with one thread.
SELF_CONTAINED = [*WORKLOADS[:4], IN_EXECUTABLE]
ALLOCATING = [Workload(name, Program("allocate.c", ("-pthread",)), (name[0],))
              for name in ("1 thread", "2 threads")]
UNOPTIMISED = [replace(w, program=replace(w.program, level="-O0"))
               for w in WORKLOADS[:4]]

PLAIN = Tool("plain")
# Its distance from 1 is the noise of a run.
PLAIN_AGAIN = replace(PLAIN, name="plain, again")
PLAIN_GCC = Tool("plain gcc", compilers=GCC)
PLAIN_LTO = Tool("plain, LTO", ("-flto", "-fuse-ld=lld"))
FOOTFALL = [
    Tool("Footfall, light", ("--footfall-granularity=light",), WRAPPERS, reader="footfall"),
    Tool("Footfall, function", compilers=WRAPPERS, reader="footfall"),
    Tool("Footfall, block", ("--footfall-granularity=block",), WRAPPERS, reader="footfall"),
]
WITH_LTO = [replace(tool, name=f"{tool.name}, LTO", flags=tool.flags + PLAIN_LTO.flags)
            for tool in FOOTFALL]
WITHOUT_ADDRESSES = Tool("Footfall, function, no addresses", compilers=WRAPPERS,
                         environment={"FOOTFALL_OPTIONS": "sample-addresses=no"})
HEAP = Tool("Footfall, function, heap", compilers=WRAPPERS,
            environment={"FOOTFALL_OPTIONS": "heap"})
HEAPTRACK = Tool("heaptrack", prefix=("heaptrack",), is_talkative=True)
REWRITER = [
    Tool(f"Rewritten {name}, {granularity}", ("-gline-tables-only",) if compilers == CLANG else (),
         compilers, (f"--granularity={granularity}",),
         reader="footfall" if compilers == CLANG else "")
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
    HEAPTRACK,
    Tool("gprof", ("-pg",), reader="gprof"),
    Tool("-fprofile-generate", ("-fprofile-generate",)),
    Tool("XRay flight recorder",
         ("-fxray-instrument", "-fxray-instruction-threshold=1",
          "-include", str(WORKLOADS_DIR / "xray.h")),
         environment={"XRAY_OPTIONS": "patch_premain=true xray_mode=xray-fdr"}, is_slow=True,
         reader="xray"),
    Tool("uftrace", ("-pg",), prefix=("uftrace", "record"), is_slow=True, reader="uftrace"),
    Tool("callgrind", prefix=("valgrind", "--quiet", "--tool=callgrind", "--demangle=no"),
         is_slow=True, reader="callgrind"),
]
# The reference for self times, and a second one to show how far two of them agree.
PERF = Tool("perf", ("-gline-tables-only",),
            prefix=("perf", "record", "--quiet", "--no-buildid", "--no-buildid-cache",
                    "-e", "cpu-clock:u", "-F", "10000", "-o", "perf.data"), reader="perf")
PERF_AGAIN = replace(PERF, name="perf, again")
PERF_ON_PROBES = replace(PERF, name="perf, on the probed program", flags=(), compilers=WRAPPERS,
                         environment=WITHOUT_ADDRESSES.environment)
