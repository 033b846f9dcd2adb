"""The dense rules beside learned wiring, for docs/results.md."""

import math

import sparsefield as sf
from common import ROOT, markdown

SHAPE = (32, 32)
NEURONS = math.prod(SHAPE)
MOST_PATTERNS = 600
LINKS = [7, 16]
RULES = {"dense": "Hebb", "storkey": "Storkey", "pseudo-inverse": "pseudo-inverse", "modern": "modern"}


def bits_per_neuron(rule: str, images: int) -> float:
    """The smallest form that recalls without learning again: the images, and floats of 32 bits."""
    floats = {"pseudo-inverse": images * (images + 1) / 2 / NEURONS + 1, "storkey": images + 1}
    return images + 32 * floats.get(rule, 0)


def measure() -> dict[str, tuple[list[float], dict[str, list[int]]]]:
    """For each set, our bits per neuron at each of LINKS, and each rule's images within those and without."""
    sets = {
        "random patterns": sf.random_patterns(MOST_PATTERNS, SHAPE),
        "drawings": sf.read_images(ROOT / "samples/drawings", SHAPE),
    }
    measured = {}
    for name, images in sets.items():
        ours = sf.capacity(images, links=LINKS)
        budgets = [row["images"] / row["per_bit"] for row in ours]
        counts = {"learned wiring": ours.column("exact_images").tolist()}
        for row in sf.capacity(images, rule=list(RULES)):
            rule, most = row["rule"], row["exact_images"]
            within = [
                sum(bits_per_neuron(rule, count) <= budget for count in range(1, most + 1))
                for budget in budgets
            ]
            counts[RULES[rule]] = [*within, most]
        measured[name] = budgets, counts
    return measured


def table(measured: dict[str, tuple[list[float], dict[str, list[int]]]]) -> str:
    rows: list[list[object]] = []
    for name, (budgets, counts) in measured.items():
        rows.append([name, "*bits per neuron*", *(f"*{budget:.0f}*" for budget in budgets), ""])
        rows += [[name, rule, *[*held, ""][: len(LINKS) + 1]] for rule, held in counts.items()]
    return markdown(["Images", "Rule", *(f"Memory of {links} links" for links in LINKS), "Any memory"], rows)
