"""Builds and runs one test program in several ways, and checks the facts in its comments.

    program.py SOURCE SCRATCH [ROUTE...]

The ways are functions and blocks at -O0 and -O2, by each route: "pass", the default, or the
rewriter on the code of "clang" or "gcc". A route that ends in "+timeline" records one. One that
ends in "+coarse" has no memory budget to speak of, and no facts about paths. Both leave out
function granularity at -O0. "pass" also has the light granularity, where counts by path are
estimates and are not checked. Comments in SOURCE say what to do:

    // BUILD: COMMAND    with $CC, $CXX, $PLAIN, $CFLAGS, $SRC and $INPUTS; the default makes prog
    // START: COMMAND    the default is ./prog
    // LEVELS: -O2       where a fact holds at one level only
    // COUNT: N          on a line of code: its count, at block granularity
    // AMOUNT: METRIC N  on a line of code: what it adds to a metric
    // UNEVEN: REASON    the timeline need not have just the profile's calls
    // NOT LIGHT: WHY    it needs contexts
    // EXPECT: FACT      one of the methods of Outcome, then its arguments

Unless a fact says otherwise, the status is 0, standard error is empty and the profile is complete.
A fact that something is absent, or zero, may use only names that are in the sources.
"""
import json
import os
import re
import shutil
import signal
import subprocess
import sys
from collections import Counter
from pathlib import Path

TIME_LIMIT_S = 120
COMPILERS = {"pass": ("footfall-cc", "footfall-c++"),
             "clang": ("footfall-link clang -g", "footfall-link clang++ -g"),
             "gcc": ("footfall-link gcc -g", "footfall-link g++ -g")}


def shell(command, folder, env):
    with subprocess.Popen(["bash", "-e", "-c", command], cwd=folder, env=env, text=True,
                          errors="replace", start_new_session=True, stdin=subprocess.DEVNULL,
                          stdout=subprocess.PIPE, stderr=subprocess.PIPE) as child:
        try:
            out, err = child.communicate(timeout=TIME_LIMIT_S)
        except subprocess.TimeoutExpired:
            os.killpg(child.pid, signal.SIGKILL)
            raise
    return (128 - child.returncode if child.returncode < 0 else child.returncode), out, err


class Outcome:
    """Each fact returns what it found and what it expected."""

    def __init__(self, command, folder, env):
        self.folder, self.env = folder, env
        self.status, self.out, self.err = shell(command, folder, env)
        status, report, err = shell("footfall report --json .", folder, env)
        self.profile = json.loads(report) if status == 0 else None
        self.report_error = err

    def _named(self, name):
        assert self.profile, self.report_error
        return [f for f in self.profile["functions"]
                if name in (f["name"].split("(")[0], f["symbol"])]

    def _sum(self, name, field):
        return sum(f[field] for f in self._named(name))

    def exit(self, text):
        return self.status, int(text)

    def stdout(self, text):
        return (text if text in self.out.splitlines() else self.out), text

    def stderr(self, pattern):
        """All of it, as a regular expression, less the last newline."""
        matches = re.fullmatch(pattern, self.err.removesuffix("\n"))
        return (pattern if matches else self.err), pattern

    def files(self, text):
        return len([p for p in self.folder.rglob("*footfall*") if p.is_file()]), int(text)

    def forms(self, text):
        """Of all files, sorted: "live" or "finished"."""
        return sorted("live" if p.read_bytes()[12:16] == b"LIVE" else "finished"
                      for p in self.folder.rglob("*.footfall")), text.split()

    def complete(self, text):
        """Or "none", for no profile at all."""
        return (json.dumps(self.profile["complete"]) if self.profile else "none"), text

    def endings(self, text):
        """Of all processes, sorted, each with its status or signal."""
        found = [":".join(str(p[k]) for k in ("ending", "status", "signal") if p[k] is not None)
                 for p in self.profile["processes"]]
        return sorted(found), text.split()

    def calls(self, text):
        name, count = text.rsplit(" ", 1)
        return self._sum(name, "calls"), int(count)

    def unprobed(self, name):
        return [f["instrumented"] for f in self._named(name)], [False]

    def absent(self, name):
        return self._named(name), []

    def edge(self, text):
        *names, count = text.split()
        callers, callees = ({f["id"] for f in self._named(name)} for name in names)
        found = [e["calls"] for e in self.profile["edges"]
                 if e["caller"] in callers and e["callee"] in callees]
        if "=light" in self.env["FOOTFALL_FLAGS"] and int(count) and not any(
                f["instrumented"] for f in self._named(names[0])):
            # Nothing counts a callback's caller.
            return set(found) - {None}, set()
        return sum(found), int(count)

    def contexts(self, text):
        name, count = text.rsplit(" ", 1)
        status, out, err = shell("footfall report --json --view tree .", self.folder, self.env)
        assert status == 0, err
        wanted = {f["id"] for f in self._named(name)}
        return sum(node["function"] in wanted for node in json.loads(out)["tree"]), int(count)

    def path(self, text):
        """A;B;C N: the calls of C in the contexts that end so."""
        tail, count = text.rsplit(" ", 1)
        status, out, err = shell("footfall export --format folded --metric calls -o - .",
                                 self.folder, self.env)
        assert status == 0, err
        rows = (row.rsplit(" ", 1) for row in out.splitlines())
        return sum(int(n) for path, n in rows if f";{path}".endswith(f";{tail}")), int(count)

    def exact(self, text):
        """A;B;C N: the same, for the one whole path, on which nothing is coarse. N+ is for N
        or more."""
        names, count = text.rsplit(" ", 1)
        wanted = int(count.removesuffix("+"))
        return [min(node["calls"], wanted) if "+" in count else node["calls"]
                for path, node in self._paths()
                if path == names.split(";") and not node["coarse"]], [wanted]

    def below(self, text):
        """A B: all the time of A, which has some, is on paths through B."""
        name, caller = text.split()
        return {caller in path for path, node in self._paths()
                if path[-1] == name and node["self_ns"]}, {True}

    def _paths(self):
        status, out, err = shell("footfall report --json --view tree .", self.folder, self.env)
        assert status == 0, err
        report, paths = json.loads(out), {None: []}
        for node in report["tree"]:
            paths[node["id"]] = [*paths[node["parent"]],
                                 report["functions"][node["function"]]["name"]]
            yield paths[node["id"]], node

    def line(self, text):
        name, number, count = text.split()
        return [row["count"] for row in self.profile["lines"]
                if Path(row["file"]).name == name and row["line"] == int(number)], [int(count)]

    def metric(self, text):
        """NAME N: the whole amount of a metric of the program's own."""
        assert self.profile, self.report_error
        name, amount = text.rsplit(" ", 1)
        return (([m for m in self.profile["metrics"] if m["name"] == name],
                 self.profile["totals"]["metrics"].get(name)),
                ([{"name": name, "unit": "count", "exact": True}], int(amount)))

    def amount(self, text):
        """METRIC FUNCTION SELF, and perhaps TOTAL."""
        metric, name, *amounts = text.split()
        return ([[f["metrics"][metric][part] for part in ("self", "total")[:len(amounts)]]
                 for f in self._named(name)], [list(map(int, amounts))])

    def line_amount(self, text):
        name, number, metric, amount = text.split()
        return sum(row["metrics"][metric] for row in self.profile["lines"]
                   if Path(row["file"]).name == name and row["line"] == int(number)), int(amount)

    def _replayed(self):
        status, out, err = shell("footfall replay --counts --json .", self.folder, self.env)
        assert status == 0, err
        counts = Counter()
        for f in json.loads(out)["functions"]:
            counts[f["symbol"]] += f["calls"]
        return counts

    def replayed(self, text):
        """The calls in the timeline: NAME N, or "all" for the profile's own count of each."""
        found = self._replayed()
        if text != "all":
            name, count = text.rsplit(" ", 1)
            symbols = {f["symbol"] for f in self._named(name)}
            return sum(found[symbol] for symbol in symbols), int(count)
        wanted = Counter()
        for f in self.profile["functions"]:
            wanted[f["symbol"]] += f["calls"] * f["instrumented"]
        return {symbol: (found[symbol], n) for symbol, n in (+wanted).items()
                if found[symbol] != n}, {}

    def top(self, text):
        """The function with most of a figure, such as self_ns."""
        field, name = text.split()
        return max(self.profile["functions"], key=lambda f: f[field])["name"].split("(")[0], name

    def more(self, text):
        """NAME.FIELD NAME.FIELD: the first is the larger. The name "totals" is for the totals.
        Either may be a number."""
        def figure(word):
            if word.isdigit():
                return int(word)
            name, field = word.split(".")
            return self.profile[name][field] if name == "totals" else self._sum(name, field)
        first, second = map(figure, text.split())
        return (text if first > second else f"{first} <= {second}"), text


def misspelt_names(kind, text, source):
    """Those in a fact of absence that the program's sources do not have."""
    is_zero = kind in ("calls", "edge", "contexts", "path", "replayed") and text.endswith(" 0")
    if kind != "absent" and not is_zero:
        return []
    files = [source, *(source.parent / "Inputs").rglob("*")]
    code = "\n".join(line for file in files if file.is_file()
                     for line in file.read_text(errors="replace").splitlines()
                     if "EXPECT:" not in line)

    def names_in(words):
        # Ada's symbols have two underscores for a dot.
        return set(re.findall(r"[a-z_]\w*", words.lower().replace("__", ".")))
    return names_in(text) - names_in(code)


def check(source, folder, route, granularity, level):
    lines = source.read_text().splitlines()

    def directives(word):
        return [m[1] for line in lines if (m := re.search(rf"// {word}: (.*)", line))]

    build = "\n".join(directives("BUILD")) + os.environ.get("BUILD", "")
    if directives("LEVELS") and level not in directives("LEVELS")[0].split():
        return []
    if granularity == "light" and (directives("NOT LIGHT") or "footfall-link" in build):
        return []
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    compiler, _, variant = route.partition("+")
    timeline = variant == "timeline"
    cc, cxx = COMPILERS[compiler]
    plain, flags = "clang", f"--footfall-granularity={granularity}"
    if timeline:
        flags += " --footfall-mode=timeline"
    if compiler != "pass":
        # The rewriter would give probes to every object, so plain ones get a path to exclude.
        plain += f" -g -fdebug-prefix-map={source.parent}=/plain"
        flags += " --footfall-exclude=src:/plain/*"
    env = dict(os.environ, CC=cc, CXX=cxx, PLAIN=plain, FOOTFALL_FLAGS=flags,
               CFLAGS=f"{level} {os.environ.get('MORE_CFLAGS', '')}".strip(),
               SRC=str(source), INPUTS=str(source.parent / "Inputs"))
    if variant == "coarse":
        env["FOOTFALL_OPTIONS"] = "memory-budget=1"
    default = f"{'$CXX' if source.suffix == '.cpp' else '$CC'} $CFLAGS -pthread $SRC -o prog"
    status, out, err = shell("\n".join(directives("BUILD")) or default, folder, env)
    if status or out or err:
        return [f"the build exited with {status} and printed: {out}{err}"]

    facts = [tuple(text.split(" ", 1)) for text in directives("EXPECT")]
    assert facts, "a test must expect something"
    for kind, text in facts:
        assert not misspelt_names(kind, text, source), f"'{kind} {text}' would hold for any name"
    facts += [fact for fact in [("exit", "0"), ("stderr", ""), ("complete", "true")]
              if fact[0] not in dict(facts)]
    if variant == "coarse":
        facts = [fact for fact in facts if fact[0] not in ("complete", "contexts", "path")]
    if granularity == "light":
        facts = [fact for fact in facts if fact[0] not in ("contexts", "path", "exact")]
        # No budget is needed.
        if "memory-budget" in str(directives("START")):
            facts = [("complete", "true") if fact[0] == "complete" else fact for fact in facts]
    if timeline and not directives("UNEVEN"):
        facts.append(("replayed", "all"))
    facts += [("line", f"{source.name} {number} {m[1]}") for number, line in enumerate(lines, 1)
              if (m := re.search(r"// COUNT: (\d+)", line)) and granularity == "block"]
    facts += [("line_amount", f"{source.name} {number} {m[1]}")
              for number, line in enumerate(lines, 1) if (m := re.search(r"// AMOUNT: (.*)", line))]
    outcome = Outcome("\n".join(directives("START")) or "./prog", folder, env)
    results = [(kind, text, *getattr(outcome, kind)(text)) for kind, text in facts]
    return [f"{kind} {text}: found {found!r}" for kind, text, found, wanted in results
            if found != wanted]


def main():
    source, scratch = map(Path, sys.argv[1:3])
    ways = [(route, granularity, level) for route in sys.argv[3:] or ["pass"]
            for granularity in ("function", "block") for level in ("-O0", "-O2")
            if "+" not in route or (granularity, level) != ("function", "-O0")]
    if ("pass", "block", "-O2") in ways:
        ways += [("pass", "light", "-O2"), ("pass", "light", "-O0")]
    failures = [f"{' '.join(way)}: {failure}" for way in ways
                for failure in check(source, scratch / "{}-{}{}".format(*way), *way)]
    return "\n".join(failures) or 0


if __name__ == "__main__":
    sys.exit(main())
