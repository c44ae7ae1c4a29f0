"""Learns what each difference between two spellings of a name costs.

Usage: learn_spelling.py PAIRS.csv.gz OUTPUT

PAIRS has the columns kind (given or surname), name, variant and same (0 or 1). One name in five is
left out with all its pairs, so that `./run bench real` can score pairs that were not learned from.
tree-service/names/edit_costs.cc must align words exactly as `align` does.
"""

import csv
import gzip
import math
import random
import sys
import zlib
from collections import defaultdict
from pathlib import Path

Pair = tuple[str, str, bool]
Edit = tuple[str, ...]  # The names of the weights that add up to its cost.
Weights = defaultdict[str, float]

EPOCHS = 8
RATE = 0.25
LEAST_COST = 0.05
LEAST_WEIGHT = 0.1
HEADER = """\
# Written by scripts/learn_spelling.py, which explains the names. Do not edit.
# Learned from name pairs that Ancestry.com labelled (tfmorris/Names, Apache-2.0).
"""


def is_held_back(name: str) -> bool:
    return zlib.crc32(name.encode()) % 5 == 0


def drop(word: str, at: int) -> Edit:
    """Leaving out a letter costs by the letter and by its neighbours. `_` is the word's edge."""
    before, letter, after = list(f"_{word}_"[at : at + 3])
    return ("drop", f"drop:{letter}", f"after:{before}{letter}", f"before:{letter}{after}")


def change(a: str, i: int, b: str, j: int) -> Edit:
    """Changing a letter costs by the two letters, and by where they stand."""
    letters = "".join(sorted(a[i] + b[j]))
    is_last = i == len(a) - 1 and j == len(b) - 1
    where = "first" if i == j == 0 else "last" if is_last else "inner"
    return (where, f"change:{letters}", f"{where}:{letters}")


def align(a: str, b: str, weights: Weights) -> tuple[float, list[Edit]]:
    """The cheapest edits that make `a` into `b`, and their cost."""

    def priced(edit: Edit) -> tuple[float, Edit]:
        return max(LEAST_COST, sum(weights[name] for name in edit)), edit

    drops_a = [priced(drop(a, i)) for i in range(len(a))]
    drops_b = [priced(drop(b, j)) for j in range(len(b))]
    best: dict[tuple[int, int], tuple[float, tuple[int, int], Edit]] = {(0, 0): (0, (0, 0), ())}
    for i in range(len(a) + 1):
        for j in range(len(b) + 1):
            ways = [((i - 1, j), drops_a[i - 1])] if i else []
            if j:
                ways.append(((i, j - 1), drops_b[j - 1]))
            if i and j:
                step = (0, ()) if a[i - 1] == b[j - 1] else priced(change(a, i - 1, b, j - 1))
                ways.append(((i - 1, j - 1), step))
            if i > 1 and j > 1 and a[i - 1] == b[j - 2] and a[i - 2] == b[j - 1]:
                ways.append(((i - 2, j - 2), priced(("swap",))))
            if ways:
                best[i, j] = min((best[at][0] + cost, at, edit) for at, (cost, edit) in ways)
    edits = []
    cell = (len(a), len(b))
    while cell != (0, 0):
        _, cell, edit = best[cell]
        edits.append(edit)
    return best[len(a), len(b)][0], edits


def learn(pairs: list[Pair]) -> Weights:
    """Logistic regression by AdaGrad: the log-odds are `bias` less the cost for the length."""
    shuffler = random.Random(1)
    # The labelled pairs all look alike. Unrelated names teach that most edits are dear.
    names = [name for name, _, _ in pairs]
    unrelated = [(shuffler.choice(names), shuffler.choice(names)) for _ in range(len(pairs) // 5)]
    pairs = pairs + [(a, b, False) for a, b in unrelated if a[0] != b[0]]
    weights: Weights = defaultdict(float, dict.fromkeys(["drop", "inner", "last", "swap"], 3.0))
    weights.update(first=5.0, bias=3.0)
    squares: Weights = defaultdict(lambda: 0.05)
    for _ in range(EPOCHS):
        shuffler.shuffle(pairs)
        for a, b, same in pairs:
            cost, edits = align(a, b, weights)
            scale = 1 / math.sqrt((len(a) + len(b)) / 2)
            error = 1 / (1 + math.exp(cost * scale - weights["bias"])) - same
            slopes = [(name, -error * scale) for edit in edits for name in edit]
            for name, slope in [("bias", error), *slopes]:
                squares[name] += slope * slope
                weights[name] -= RATE * slope / math.sqrt(squares[name])
    return weights


def main(source: str, output: str) -> None:
    by_kind: defaultdict[str, list[Pair]] = defaultdict(list)
    with gzip.open(source, "rt", encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            letters = row["name"] + row["variant"]
            if letters.isascii() and letters.isalpha() and not is_held_back(row["name"]):
                by_kind[row["kind"]].append((row["name"], row["variant"], row["same"] == "1"))
    lines = []
    for kind, pairs in sorted(by_kind.items()):
        groups: defaultdict[str, list[str]] = defaultdict(list)
        for name, weight in sorted(learn(pairs).items()):
            if abs(weight) >= LEAST_WEIGHT:
                group, _, letters = name.partition(":")
                groups[f"{group} {letters[:1]}".strip()].append(f"{letters}={weight:.1f}")
        lines += [
            f"{kind} {group.split()[0]} {' '.join(items)}\n" for group, items in groups.items()
        ]
    Path(output).write_text(HEADER + "".join(lines), encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
