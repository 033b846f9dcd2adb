"""Measures recall from one-sided damage, on sets that the trainer's constants were not fitted on.

Run alone, it prints the table that experiments.py puts in docs/results.md.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
import sparsefield as sf
from common import ROOT, markdown
from matplotlib import cbook, font_manager
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont
from scipy.ndimage import gaussian_filter

SIDE, COUNT = 128, 20
Stack = NDArray[np.bool_]
# Each column of the table, as the arguments of `sf.degrade` that make its cues.
COLUMNS: dict[str, list[dict[str, Any]]] = {
    "Half the ink lost": [{"lose_ink": 0.5, "seed": seed} for seed in range(25)],
    "Half the ground inked": [{"add_ink": 0.5, "seed": seed} for seed in range(25)],
    "A half painted white": [
        {"paint_white": 0.5, "side": side} for side in ("left", "right", "top", "bottom")
    ],
    "A half painted black": [
        {"paint_black": 0.5, "side": side} for side in ("left", "right", "top", "bottom")
    ],
    "30% flips": [{"flip": 0.3, "seed": seed} for seed in range(25)],
    "40% flips": [{"flip": 0.4, "seed": seed} for seed in range(25)],
}


def glyphs(characters: str, family: str, style: str) -> Stack:
    path = font_manager.findfont(f"{family}:{style}:bold", fallback_to_default=False)
    sheets = [Image.new("1", (SIDE, SIDE)) for _ in characters]
    for sheet, character in zip(sheets, characters, strict=True):
        ImageDraw.Draw(sheet).text((SIDE / 2, SIDE / 2), character, 1, ImageFont.truetype(path, 112), "mm")
    return np.array([np.array(sheet) for sheet in sheets])


def silhouettes() -> Stack:
    bumps = gaussian_filter(np.random.default_rng(77).normal(size=(COUNT, SIDE, SIDE)), (0, 7, 7))
    radius = np.hypot(*np.indices((SIDE, SIDE)) * 2 / SIDE - 1)
    return np.asarray(radius < 0.62 + 0.28 * bumps / bumps.std())


def dithered() -> Stack:
    """Parts of the portrait that comes with Matplotlib."""
    photo = Image.open(str(cbook.get_sample_data("grace_hopper.jpg", asfileobj=False))).convert("L")
    corners = np.random.default_rng(0).integers(0, np.subtract(photo.size, 2 * SIDE), (COUNT, 2))
    parts = (photo.crop((x, y, x + 2 * SIDE, y + 2 * SIDE)).reduce(2) for x, y in corners.tolist())
    return ~np.array([np.array(part.convert("1")) for part in parts])


def sets() -> Iterator[tuple[str, Stack]]:
    yield "The 7 photos", sf.read_images(ROOT / "images")
    yield "20 drawings", sf.read_images(ROOT / "samples/drawings")[:COUNT]
    yield "20 Cyrillic glyphs, held out", glyphs("БГДЖЗИЛПФЦЧШЪЫЭЮЯЙЩЬ", "DejaVu Sans Mono", "normal")
    yield "20 italic glyphs, held out", glyphs("abdeghkmpqrswxyz2457", "STIXGeneral", "italic")
    yield "20 silhouettes, held out", silhouettes()
    yield "20 dithered photos, held out", dithered()


def exact_share(memory: sf.Memory, images: Stack, damages: list[dict[str, Any]]) -> float:
    """Among the cues that correlate best with their own image, the share that is recalled exactly."""
    centred = images.reshape(len(images), -1) - images.mean(axis=(1, 2))[:, None]
    directions = centred / np.linalg.norm(centred, axis=1, keepdims=True)
    outcomes = []
    for damage in damages:
        cues = sf.degrade(images, **damage)
        findable = (cues.reshape(len(cues), -1) @ directions.T).argmax(axis=1) == np.arange(len(images))
        outcomes.extend((memory.recall(cues).images == images).all(axis=(1, 2))[findable])
    return float(np.mean(outcomes))


def measure() -> dict[str, tuple[int, list[float]]]:
    """For each set, the links that the trainer chose and the share for each column."""
    memories = ((name, images, sf.train(images)) for name, images in sets())
    return {
        name: (memory.topology.links, [exact_share(memory, images, column) for column in COLUMNS.values()])
        for name, images, memory in memories
    }


def table(measured: dict[str, tuple[int, list[float]]]) -> str:
    rows = (
        [name, links, *(f"{share:.1%}" for share in shares)] for name, (links, shares) in measured.items()
    )
    return markdown(["Images", "Links", *COLUMNS], rows)


if __name__ == "__main__":
    print(table(measure()))
