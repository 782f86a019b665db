"""Checks the three reports that json.test makes."""
import json
from pathlib import Path

function, block, again = (json.loads(Path(f"{name}.json").read_text())
                          for name in ("function", "block", "again"))


def named(report, name):
    return next(f for f in report["functions"] if f["name"] == name)


for report in function, block:
    assert (report["schema"], report["complete"]) == (1, True)
    assert (report["totals"]["calls"], report["totals"]["events"]) == (37, None)
    assert [f["id"] for f in report["functions"]] == list(range(4))
    step, main = named(report, "sim::Grid::step(int)"), named(report, "main")
    assert step.items() >= {"symbol": "_ZN3sim4Grid4stepEi", "module": "prog", "file": "grid.cpp",
                            "line": 13, "instrumented": True, "calls": 30}.items(), step
    assert {"caller": main["id"], "callee": step["id"], "calls": 30} in report["edges"]
    assert main["total_ns"] == report["totals"]["time_ns"]
    assert main["total_ns"] == sum(f["self_ns"] for f in report["functions"])

assert function["lines"] is None and function["totals"]["cycles"] is None
assert all(f["self_cycles"] is None and f["total_cycles"] is None for f in function["functions"])

cycles = block["totals"]["cycles"]
assert cycles > 0 and cycles == again["totals"]["cycles"] == named(block, "main")["total_cycles"]
assert cycles == sum(f["self_cycles"] for f in block["functions"])
assert cycles == sum(row["cycles"] for row in block["lines"])
visit = next(f for f in block["functions"] if f["recursive"])
assert visit["total_cycles"] == visit["self_cycles"]
counts = {row["line"]: row["count"] for row in block["lines"]}
assert (counts[14], counts[16], counts[19]) == (30, 0, 0), counts
assert [node["parent"] for node in block["tree"]] == [None, 0, 0, 0]
