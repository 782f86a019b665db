"""damage.py FILE

Cuts a file short and changes its bytes. Each copy must be refused with a message, or be read; one
that is cut must not pass for complete.
"""
import json
import random
import subprocess
import sys
from pathlib import Path

whole = Path(sys.argv[1]).read_bytes()
chance = random.Random(1)
for round in range(30):
    is_cut = round % 3 == 0
    copy = bytearray(whole[:chance.randrange(8, len(whole) // 2)] if is_cut else whole)
    for _ in range(0 if is_cut else 20):
        copy[chance.randrange(8, len(copy) if round % 3 == 1 else 2000)] = chance.randrange(256)
    Path("damaged").write_bytes(copy)
    done = subprocess.run(["footfall", "report", "--json", "damaged"], capture_output=True,
                          timeout=60)
    assert done.returncode == 0 or (done.returncode == 2 and b"damaged: " in done.stderr), done
    assert done.returncode or not is_cut or not json.loads(done.stdout)["complete"], round
