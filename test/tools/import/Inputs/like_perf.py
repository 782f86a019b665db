"""like_perf.py FILE EVENT

Checks that a perf.data file and perf's text of it give each function of the program, and each
module, the samples and events that perf itself lists.
"""
import subprocess
import sys
from collections import Counter
from pathlib import Path

from figures import report

OWN = {"host", "in_child", "in_handler", "in_callback"}


def script(path, *words):
    return subprocess.check_output(["perf", "script", "-i", path, *words], text=True)


def by_perf(path, event):
    found = Counter()
    for line in script(path, "-G", "-F", "period,event,ip,sym,dso").splitlines():
        period, name, _, symbol, *_, module = line.split()
        if name.split(":")[0] == event:
            for key in {symbol, "all"} & (OWN | {"all"}) | {module} & {"([kernel.kallsyms])"}:
                found[key, "samples"] += 1
                found[key, event] += int(period)
    return found


def by_footfall(path, event):
    found = Counter()
    data = report("--event", event, path)
    assert data["complete"], data["warnings"]
    for f in data["functions"]:
        keys = {f["name"]} & OWN | {"all"}
        keys |= {"([kernel.kallsyms])"} if f["module"] == "[kernel]" else set()
        for key in keys:
            for metric in "samples", event:
                found[key, metric] += f["metrics"][metric]["self"]
    return +found


if __name__ == "__main__":
    path, event = sys.argv[1:]
    Path("script.txt").write_text(script(path, "--header"))
    expected = by_perf(path, event)
    assert expected["all", "samples"] >= 20, expected
    for each in path, "script.txt":
        found = by_footfall(each, event)
        assert found == expected, (each, found, expected)
