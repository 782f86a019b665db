"""Saves each text file again as editors and terminals do. The report must not change."""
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
    "UTF-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16 with no mark": lambda text: text.encode("utf-16-be"),
    "Latin-1": lambda text: text.encode("latin-1"),
    "blank lines": lambda text: ("\n \n" + text.replace("\n", "\n\n")).encode(),
    "trailing blanks": lambda text: text.replace("\n", "  \n").encode(),
    "no last line feed": lambda text: text.rstrip("\n").encode(),
    "prompts": lambda text: f"me@box:~/src$ profile --top 20\n{text}me@box:~/src$ \n".encode(),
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
    piped = subprocess.check_output(["footfall", "report", "--json", "-"], input=clean.encode())
    assert piped.replace(b"/dev/stdin", b"saved") == subprocess.check_output(
        ["footfall", "report", "--json", "saved"]), f"{path} through a pipe"
