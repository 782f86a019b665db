"""Writes a pprof profile with two sample types, of which the first is negative."""
from wire import field

with open("balance.pprof", "wb") as file:
    file.write(b"".join(field(1, field(1, name) + field(2, 1)) for name in (2, 3)))
    file.write(b"".join(field(6, text) for text in (b"", b"count", b"net", b"taken", b"main")))
    file.write(field(5, field(1, 1) + field(2, 4)))
    file.write(field(4, field(1, 1) + field(4, field(1, 1))))
    file.write(field(2, field(1, 1) + field(2, 2**64 - 5) + field(2, 7)))
