"""Checks the JSON of a diff of libraries.cpp, between the sizes 0 and 6400."""

import json
import sys

found = {each["name"]: each["total"] for each in json.load(sys.stdin)["functions"]}
wanted = {"setting": 200, "copying": 400, "scanning": 200, "assigning": 400, "writing": 1600,
          "reading": 1600, "guarded": 1600, "buffering": 400, "failing": 0, "sleeping": 19200000,
          "allocating": 200, "clearing": 200, "erasing": 400}
assert {name: found[name]["delta"] for name in wanted} == wanted, found
assert 1500 < found["failing"]["old"] < 1550, found["failing"]
assert found["yielding"]["old"] < 50, found["yielding"]
