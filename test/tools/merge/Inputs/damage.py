"""Cuts a merged file, and changes its bytes. No fault may pass for a whole profile."""
import json
import subprocess
import sys


def report(contents):
    with open("hurt", "wb") as file:
        file.write(contents)
    done = subprocess.run(["footfall", "report", "--json", "hurt"], capture_output=True)
    assert done.returncode in (0, 2), done
    return json.loads(done.stdout) if done.returncode == 0 else None


with open(sys.argv[1], "rb") as merged:
    whole = merged.read()
expected = report(whole)
assert expected["complete"]
survivors = set()
for at in range(16, len(whole), len(whole) // 60):
    for hurt in whole[:at], whole[:at] + bytes([whole[at] ^ 0x55]) + whole[at + 1:]:
        if (result := report(hurt)) and result != expected:
            assert "the merged file hurt that holds it is" in " ".join(result["warnings"]), at
            survivors.add(tuple(process["path"] for process in result["processes"]))
# Damage to one member spares those on both sides of it.
paths = [process["path"] for process in expected["processes"]]
assert (paths[0], paths[2]) in survivors, survivors
