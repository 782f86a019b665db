"""Checks the JSON of a diff of libraries.cpp, between the sizes 0 and 6400."""

import json
import sys

found = {each["name"]: each["total"] for each in json.load(sys.stdin)["functions"]}
wanted = {"setting": 200, "copying": 400, "scanning": 200, "assigning": 400, "writing": 1600,
          "reading": 1600, "guarded": 1600, "buffering": 400, "failing": 0, "sleeping": 19200000,
          "allocating": 200, "clearing": 200, "erasing": 400,
          "measuring": 200, "comparing": 400, "searching": 800, "differing": 0, "folding": 400,
          "missing": 400, "finding": 200, "duplicating": 800, "joining": 400, "formatting": 800,
          "seeking": 800, "inserting": 400, "overwriting": 0, "overreaching": 0,
          # The pass does not look into assembly.
          "repeating": 400 if sys.argv[1] == "gcc" else 0}
wrong = {name: found[name] for name in wanted if found[name]["delta"] != wanted[name]}
assert not wrong, (sys.argv[1], wrong)
assert 1500 < found["failing"]["old"] < 1550, found["failing"]
assert found["yielding"]["old"] < 50, found["yielding"]
assert 6800 <= found["streaming"]["delta"] < 7000, found["streaming"]
assert found["overreaching"]["old"] < 6000, found["overreaching"]
