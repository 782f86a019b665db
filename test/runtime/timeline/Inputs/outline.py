"""Turns "footfall replay --json" into a dot for each level, and a name.

A call is "long" if it could hold one of the programs' sleeps of 300 ms. The C and C++ runtimes'
own calls are left out, since they differ from compiler to compiler. So are stalls, which can come
anywhere, and repeats that one has parted are joined again.
"""
import json
import sys
from itertools import groupby


def describe(call):
    return ("." * call["depth"] + call["symbol"],
            " long" * (call["duration_ns"] >= 299_000_000)
            + " earlier" * call["began_earlier"] + " unfinished" * call["unfinished"])


calls = [call for call in json.load(sys.stdin)["calls"] if not call["stall"]
         and not call["symbol"].startswith("_") and call["symbol"] not in ("signal", "longjmp")]
for (name, marks), repeats in groupby(calls, describe):
    count = sum(call["count"] for call in repeats)
    print(name + (f" x{count}" if count > 1 else "") + marks)
