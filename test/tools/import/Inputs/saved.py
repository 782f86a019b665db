"""Saves each text file again as editors and terminals do. The report must not change.

Text in another encoding than UTF-8 must be refused.
"""
import gzip
import re
import subprocess
import sys

from figures import report


def decimal_commas(text):
    return re.sub(r"(?<![\w.-])(\d+)\.(\d+)(?![\w.])", r"\1,\2", text)


WAYS = {
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "a byte-order mark": lambda text: text.encode("utf-8-sig"),
    "blank lines": lambda text: ("\n \n" + text.replace("\n", "\n\n")).encode(),
    "trailing blanks": lambda text: text.replace("\n", "  \n").encode(),
    "no last line feed": lambda text: text.rstrip("\n").encode(),
    "colours": lambda text: re.sub(r"(?m)^(\w+)", "\x1b[1;32m\\1\x1b[0m", text).encode(),
    "hard spaces": lambda text: text.replace(" ", "\xa0").encode(),
    "a title": lambda text: f"Nightly run: slow\n\n{text}".encode(),
    "decimal commas": lambda text: decimal_commas(text).encode(),
    "gzip": lambda text: gzip.compress(text[:40].encode()) + gzip.compress(text[40:].encode()),
}


def report_of(contents):
    with open("saved", "wb") as file:
        file.write(contents)
    return report("saved")


for path in sys.argv[1:]:
    with open(path, encoding="utf-8") as sample:
        clean = sample.read()
    expected = report_of(clean.encode())
    assert expected["complete"] and expected["functions"], path
    for way, save in WAYS.items():
        assert report_of(save(clean)) == expected, f"{path} with {way}"
    for other in [clean.encode("utf-16"), b"Caf\xe9\n" + clean.encode()]:
        refused = subprocess.run(["footfall", "report", "-"], input=other, capture_output=True)
        assert refused.returncode and b"not UTF-8" in refused.stderr, f"{path} in {other[:4]}"
    piped = subprocess.check_output(["footfall", "report", "--json", "-"], input=clean.encode())
    assert piped.replace(b"/dev/stdin", b"saved") == subprocess.check_output(
        ["footfall", "report", "--json", "saved"]), f"{path} through a pipe"
