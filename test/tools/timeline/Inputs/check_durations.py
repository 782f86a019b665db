"""Works out the report's durations again, from the calls of a replay."""
import json
import subprocess


def footfall(*words):
    return json.loads(subprocess.check_output(["footfall", *words, "--json"]))


report = footfall("report")
calls = footfall("replay", "--unfold")["calls"]
names = [f["name"] for f in report["functions"]]
for function in report["functions"]:
    lengths = sorted(c["duration_ns"] for c in calls if c["name"] == function["name"])
    found = function["durations"]
    assert found["calls"] == len(lengths) and found["exact"], found
    if not lengths:
        # A sample may have found a function inside the C library, which has no calls.
        assert function["name"] == "strcmp" or not function["calls"], function
        assert found["median_ns"] is None, function
        continue
    assert [found[f"{key}_ns"] for key in ("min", "mean", "median", "p99", "max", "sum")] == [
        lengths[0], sum(lengths) // len(lengths), lengths[(len(lengths) - 1) // 2], lengths[-1],
        lengths[-1], sum(lengths)], (found, lengths)
    assert [c["duration_ns"] for c in found["slowest"]] == lengths[::-1][:5]
    for bucket in found["histogram"]:
        assert bucket["calls"] == sum(bucket["from_ns"] <= n <= bucket["to_ns"] for n in lengths)
    assert sum(bucket["calls"] for bucket in found["histogram"]) == len(lengths)

[sleep] = report["functions"][names.index("usleep")]["durations"]["slowest"]
assert [names[i] for i in sleep["callers"]] == ["handle", "serve", "main"]
assert sleep["duration_ns"] >= 49_900_000 and not sleep["more_callers"], sleep
assert sleep["start_ns"] == next(c["start_ns"] for c in calls if c["name"] == "usleep")
timeline = report["processes"][0]["timeline"]
assert timeline["begin_ns"] == 0 and timeline["end_ns"] >= calls[0]["end_ns"], timeline
assert timeline["keep_last"] is None and timeline["stopped_at_ns"] is None, timeline
