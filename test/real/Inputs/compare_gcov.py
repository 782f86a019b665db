"""Compares the line counts in a JSON report with a .gcov file's, on lines that both list."""
import json
import sys
from pathlib import Path

report, listing, least = json.loads(Path(sys.argv[1]).read_text()), Path(sys.argv[2]), sys.argv[3]
ours = {row["line"]: row["count"] for row in report["lines"]
        if Path(row["file"]).name == listing.stem}
compared, wrong = 0, []
for row in listing.read_text().splitlines():
    count, number, text = (field.strip() for field in row.split(":", 2))
    if count == "-" or int(number) not in ours:
        continue
    compared += 1
    expected = 0 if count[0] in "#=" else int(count.rstrip("*"))
    if ours[int(number)] != expected:
        wrong.append(f"line {number}: gcov {expected}, footfall {ours[int(number)]}: {text}")
print(f"{compared} lines compared, {len(wrong)} differ", *wrong, sep="\n")
sys.exit(bool(wrong) or compared < int(least))
