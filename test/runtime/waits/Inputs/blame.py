"""Checks a JSON report of locks, on standard input. Nearly all of the blame is below `holder`, and
next to none below `bystander`. The sums agree. The arguments are the first lock's kind and name."""

import json
import sys

report = json.load(sys.stdin)
sums = report["totals"]["metrics"]


def both(metrics, names, read=lambda value: value):
    return sum(read(metrics[name]) for name in names if name in metrics)


def total(function, *names):
    return sum(both(each["metrics"], names, lambda value: value["total"])
               for each in report["functions"] if each["name"].split("(")[0].endswith(function))


BLAME, WAIT = ("lock-blame", "spin-blame"), ("lock-wait", "lock-spin")
blame = both(sums, BLAME)
holder, bystander = total("holder", *BLAME), total("bystander", *BLAME)
first = report["locks"][0]
facts = f"{sys.argv[1:]}: {holder / blame:.3f} and {bystander / blame:.3f} of {blame}, {first}"
# A victim that has the lock and no processor is rightly blamed, by up to three other threads.
preempted = min(total("victim", *BLAME), 3 * total("victim", "runnable"))
assert blame > 100e6 and holder > 90e6, facts
assert holder >= 0.9 * (blame - preempted) and bystander < 0.02 * blame, facts
assert total("bystander", "time") > 50e6, facts
assert total("victim", *WAIT) > 0.5 * blame, facts
assert sums["lock-blame"] == sums["lock-wait"], sums
assert sums.get("spin-blame") == sums.get("lock-spin"), sums
assert sum(lock["wait_ns"] + lock["spin_ns"] for lock in report["locks"]) == blame, facts
for each in report["functions"]:
    own = {name: value["self"] for name, value in each["metrics"].items()}
    assert own["runnable"] + own["idle"] + own["lock-wait"] <= own["waiting"], each
    assert own["active"] + own["idle"] + own["runnable"] == own["time"], each
assert [first["kind"], f"{first['named_by']}:{first['name']}"] == sys.argv[1:], facts
assert any("holder" in name for path in first["holders"] for name in path["functions"]), facts
assert any("victim" in name for path in first["waiters"] for name in path["functions"]), facts
print(facts.split(", {")[0])
