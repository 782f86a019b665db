"""Imports seeded call graphs. However the tree is estimated, flat figures and arcs are exact."""
import collections
import random

from figures import edges, report


def check(costs, arcs, most_nodes):
    with open("graph", "w") as file:
        file.write("events: Ir\n")
        for name, cost in costs.items():
            file.write(f"fn={name}\n1 {cost}\n")
        for (caller, callee), (count, cost) in arcs.items():
            file.write(f"fn={caller}\ncfn={callee}\ncalls={count} 1\n1 {cost}\n")
    data = report("--view", "tree", "graph")
    calls = collections.Counter()
    for (_, callee), (count, _) in arcs.items():
        calls[callee] += count
    assert {f["name"]: (f["self_cycles"], f["calls"] or 0) for f in data["functions"]} == {
        name: (cost, calls[name]) for name, cost in costs.items()}
    assert {(a, b): n for a, b, n in edges(data)} == {ends: n for ends, (n, _) in arcs.items()}
    assert sum(node["self_cycles"] for node in data["tree"]) == sum(costs.values())
    assert len(data["tree"]) <= most_nodes, len(data["tree"])


for seed in range(40):
    dice = random.Random(seed)
    largest = dice.choice([3, 1000, 2**55])
    own = {f"f{i}": dice.randint(1, largest) for i in range(dice.randint(1, 25))}
    pairs = [(dice.choice(list(own)), dice.choice(list(own))) for _ in range(dice.randint(1, 80))]
    check(own, {pair: (dice.randint(1, largest), dice.randint(0, largest)) for pair in pairs},
          35 * (len(own) + len(pairs)))

# Each function of a layer calls both of the next, which makes 2^50 paths.
own = {f"{side}{layer}": 2**51 for layer in range(50) for side in "ab"}
ladder = {(f"{a}{layer}", f"{b}{layer + 1}"): (2**50, (49 - layer) * 2**50)
          for layer in range(49) for a in "ab" for b in "ab"}
check(own, ladder, 35 * len(ladder))
