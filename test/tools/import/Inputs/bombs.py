"""Writes small files that stand for a great deal."""
import gzip

from wire import field

with open("bomb.gz", "wb") as file:
    file.write(gzip.compress(b"main;work 1\n" * 100_000) * 900)

with open("huge.folded", "wb") as file:
    file.write(b"main;work 1\n" * 10_000)
    file.truncate(2**30 + 1)

# One long name, used again and again.
with open("names.pprof", "wb") as file:
    file.write(field(1, field(1, 1) + field(2, 1)))
    file.write(b"".join(field(6, text) for text in (b"", b"count", b"x" * 2**20)))
    file.write(field(5, field(1, 1) + field(2, 2)))
    file.write(field(4, field(1, 1) + field(4, field(1, 1)) * 3000))
    file.write(field(2, field(1, 1) + field(2, 1)))
