"""Turns "footfall replay --json" into a dot for each level, and a name.

A call is "long" if it could hold one of the programs' sleeps of 300 ms. The C and C++ runtimes'
own calls are left out, since they differ from compiler to compiler.
"""
import json
import sys

for call in json.load(sys.stdin)["calls"]:
    name = call["symbol"] or ""
    if call["stall"] or name.startswith("_") or name in ("signal", "longjmp"):
        continue
    print("." * call["depth"] + name + (f" x{call['count']}" if call["count"] > 1 else "")
          + " long" * (call["duration_ns"] >= 299_000_000)
          + " earlier" * call["began_earlier"] + " unfinished" * call["unfinished"])
