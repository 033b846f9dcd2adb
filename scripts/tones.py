"""Measures grey and colour memories, beside looking up the nearest image.

Run alone, it prints the table that experiments.py puts in docs/results.md.
"""

import argparse
import tempfile
import time
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, Literal

import numpy as np
import sparsefield as sf
from common import ROOT, markdown
from numpy.typing import NDArray

Pictures = NDArray[np.uint8]
Damage = Callable[[Pictures], Pictures]
CUES = 1024
NEAR = 0.001
DATA = "an .npz with the uint8 arrays cifar (1024, 32, 32, 3), faces (80 or more) and mnist (200 or more)"


def brighter(images: Pictures, levels: int) -> Pictures:
    return np.minimum(images, 255 - levels) + np.uint8(levels)


# Each column of the table: its damage, and the share that a mask hides.
COLUMNS: dict[str, tuple[Damage, float]] = {
    **{f"Noise {noise}": (partial(sf.degrade, noise=noise), 0) for noise in (0.2, 0.4, 0.5, 0.8)},
    "30% salt and pepper": (partial(sf.degrade, salt_pepper=0.3), 0),
    **{f"{hidden:.0%} masked": (np.copy, hidden) for hidden in (0.25, 0.5, 0.75)},
    **{f"{levels} levels brighter": (partial(brighter, levels=levels), 0) for levels in (10, 30)},
}


def sets(path: Path) -> Iterator[tuple[str, Pictures, Literal["grey", "colour"]]]:
    data = np.load(path)
    yield "7 photos", sf.read_images(ROOT / "samples/colour", tones="colour"), "colour"
    yield "40 faces", data["faces"][:40], "grey"
    yield "40 faces, held out", data["faces"][-40:], "grey"
    yield "100 digits", data["mnist"][:100], "grey"
    yield "100 digits, held out", data["mnist"][-100:], "grey"
    yield "128 CIFAR", data["cifar"][:128], "colour"
    yield "128 CIFAR, held out", data["cifar"][-128:], "colour"
    for count in 512, 768, 1024:
        yield f"{count:,} CIFAR", data["cifar"][:count], "colour"


def masks(shape: tuple[int, ...], hidden: float) -> NDArray[np.bool_]:
    """The known pixels, when so much is hidden from each of the four sides."""
    down, across = (np.indices(shape) + 0.5) / np.reshape(shape, (2, 1, 1))
    return np.array([across > hidden, across < 1 - hidden, down > hidden, down < 1 - hidden])


def nearest(cues: Pictures, images: Pictures, known: NDArray[np.bool_]) -> list[NDArray[np.intp]]:
    """The stored image with the least squared error in the known pixels, and that which correlates best."""
    given, stored = (each[:, known].reshape(len(each), -1).astype(np.float64) for each in (cues, images))
    centred = stored - stored.mean(axis=1, keepdims=True)
    directions = centred / np.linalg.norm(centred, axis=1, keepdims=True).clip(1)
    return [
        ((stored**2).sum(axis=1) - 2 * given @ stored.T).argmin(axis=1),
        (given @ directions.T).argmax(axis=1),
    ]


def shares(memory: sf.Memory, images: Pictures, damage: Damage, hidden: float) -> NDArray[Any]:
    """The share of cues that comes back exactly, that comes back nearly, and that each lookup finds."""
    sources = np.arange(len(images) * -(-CUES // len(images))) % len(images)
    cues, outcomes = damage(images[sources]), []
    # Every image meets every side, if there are cues enough.
    sides = (np.arange(len(cues)) // len(images) + sources) % 4
    for side, known in enumerate(masks(memory.shape, hidden)):
        given, wanted = cues[sides == side], images[sources[sides == side]]
        results = memory.recall(given, mask=known if hidden else None).images
        errors = np.square((results.astype(np.float32) - wanted) / 255).reshape(len(given), -1).mean(axis=1)
        found = (images[nearest(given, images, known)] == wanted).reshape(2, len(given), -1).all(axis=2)
        outcomes.append(np.array([errors == 0, errors <= NEAR, *found]))
    return np.asarray(np.concatenate(outcomes, axis=1).mean(axis=1))


def cell(exact: float, near: float, *found: float) -> str:
    nearly = f" [{near:.0%}]" if f"{near:.0%}" != f"{exact:.0%}" else ""
    return f"{exact:.0%}{nearly}" + (f" ({max(found):.0%})" if max(found) < 0.995 else "")


def rows(path: Path) -> Iterator[list[object]]:
    for name, images, tones in sets(path):
        start = time.perf_counter()
        memory = sf.train(images, tones=tones)
        seconds = time.perf_counter() - start
        with tempfile.TemporaryDirectory() as folder:
            memory.save(model := Path(folder, "model.sfm"))
            size = f"{model.stat().st_size / 1e6:.1f} MB ({images.nbytes / 1e6:.2f})"
        cells = (cell(*shares(memory, images, *column)) for column in COLUMNS.values())
        yield [name, memory.links, size, f"{seconds:.3g} s", *cells]


def table(path: Path) -> str:
    return markdown(["Images", "Links", "Model", "Training", *COLUMNS], rows(path))


if __name__ == "__main__":
    warnings.simplefilter("ignore", sf.StorageWarning)
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help=DATA)
    print(table(parser.parse_args().data))
