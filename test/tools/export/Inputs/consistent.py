"""Checks a tracefile on standard input as lcov 2 does."""
import re
import sys
from collections import Counter

records = sys.stdin.read().split("end_of_record")[:-1]
assert len(records) > 5
for text in records:
    lines = {int(at): int(count) for at, count in re.findall(r"^DA:(\d+),(\d+)", text, re.M)}
    counts = {name: int(count) for count, name in re.findall(r"^FNDA:(\d+),(.*)", text, re.M)}
    calls, taken = Counter(), Counter()
    for at, name in re.findall(r"^FN:(\d+),(.*)", text, re.M):
        calls[int(at)] += counts[name]
    starts = sorted(calls)
    for start, end in zip(starts, [*starts[1:], sys.maxsize]):
        ran = any(count for at, count in lines.items() if start <= at < end)
        assert ran == bool(calls[start]), (text[:200], start)
    # With --demangle-cpp, a function reaches on past those that name a lambda.
    plain = {int(at) for at, name in re.findall(r"^FN:(\d+),(.*)", text, re.M)
             if not re.search(r"Ul.*E\d*_|\$_", name)}
    for start in (start for start in plain if not calls[start]):
        end = min((other for other in plain if other > start), default=sys.maxsize)
        assert not any(count for at, count in lines.items() if start <= at < end), start
    for at, count in re.findall(r"^BRDA:(\d+),\d+,\d+,(.*)", text, re.M):
        taken[int(at)] += int(count.replace("-", "0"))
    assert all(bool(count) == bool(lines[at]) for at, count in taken.items()), text[:200]
