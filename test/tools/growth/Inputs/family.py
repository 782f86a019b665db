"""Writes seeded programs with a function of each order, and checks what growth says of them."""

import json
import random
import subprocess

EACH = "for (long {0} = 0; {0} < n; {0}++) "
HALVING = "for (long h = n; h > 1; h /= 2) "
LOOPS = {"1": "", "log n": HALVING, "n": EACH.format("i"), "n log n": EACH.format("i") + HALVING,
         "n^2": EACH.format("i") + "for (long j = 0; j < i; j++) ",
         "n^3": "".join(map(EACH.format, "ijk")), "worse": "".join(map(EACH.format, "ijkl"))}
ORDERS = list(LOOPS)
SIZES = [8, 16, 32, 64]

for seed in range(6):
    chance = random.Random(seed)
    source = "#include <stdlib.h>\nvolatile long sink;\n"
    for number, (order, loops) in enumerate(LOOPS.items()):
        # A constant, and where it is a lower order a linear part, hide it at these sizes.
        hiding = f"for (long c = 0; c < {chance.randrange(100000)}; c++) sink += c;"
        if number > ORDERS.index("n"):
            hiding += f"for (long c = 0; c < n * {chance.randrange(1000)}; c++) sink ^= c;"
        work = "sink++;" * chance.randrange(1, 4)
        source += f"APART f{number}(long n) {{ {hiding} {loops}{{{work}}} }}\n"
        source += f"APART calls{number}(long n) {{ f{number}(n); sink++; }}\n"
    calls = "".join(f"calls{number}(atol(argv[1]));" for number in range(len(LOOPS)))
    subprocess.run(["footfall-cc", f"-O{seed % 3}", "--footfall-granularity=block",
                    "-DAPART=__attribute__((noinline)) void", "-xc", "-", "-o", "prog"],
                   input=f"{source}int main(int argc, char **argv) {{ {calls} }}",
                   text=True, check=True)
    for size in SIZES:
        subprocess.run(["./prog", str(size)], env={"FOOTFALL_OPTIONS": f"output={seed}/{size}/"},
                       check=True)
    runs = [f"{size}={seed}/{size}" for size in SIZES]
    report = json.loads(subprocess.check_output(["footfall", "growth", "--json", *runs]))
    found = {each["name"]: (each["self"]["order"], each["total"]["order"])
             for each in report["functions"]}
    for number, order in enumerate(ORDERS):
        assert found[f"f{number}"] == (order, order), (seed, order, found)
        assert found[f"calls{number}"] == ("1", order), (seed, order, found)
