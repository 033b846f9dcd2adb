"""Times each feature in Python and in the program, beside plain NumPy or SciPy. See docs/performance.md."""

import os
import tempfile
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import sparsefield as sf
from common import ROOT, duration, fastest, machine, markdown, noisy, packed, program

Job = Callable[[], object]
# A name, and the job in Python, in the program, and without sparsefield.
Feature = tuple[str, Job, Job | None, Job | None]


def colour(folder: Path, side: int) -> Iterator[Feature]:
    photos = sf.read_images(ROOT / "samples/colour", (side, side), tones="colour")
    memory, model, stored = sf.train(photos, tones="colour"), folder / "colour.sfm", folder / "photos.npy"
    np.save(stored, photos)
    train = partial(program, "train", stored, "--size", side, "--tones", "colour", "-o", model)
    yield f"Training 7 colour photos, {side}×{side}", partial(sf.train, photos, tones="colour"), train, None
    clean, random = photos[np.arange(63) % 7], np.random.default_rng(0)
    cues = sf.degrade(clean, noise=0.3)
    np.save(folder / "cues.npy", cues)
    recall = partial(program, "recall", "--force", model, folder / "cues.npy", "-o", folder / "results.npy")
    yield "… recalling 63 cues", partial(memory.recall, cues), recall, None
    yield "… recalling one", partial(memory.recall, cues[0]), None, None
    yield (
        "… adding Gaussian noise to 63",
        partial(sf.degrade, clean, noise=0.3),
        None,
        lambda: (
            (clean + 76.5 * random.standard_normal(clean.shape, np.float32))
            .round()
            .clip(0, 255)
            .astype(np.uint8)
        ),
    )


def drawings(folder: Path, count: int) -> Iterator[Feature]:
    images, model = sf.read_images(ROOT / "samples/drawings")[-count - 1 :], folder / "drawings.sfm"
    memory = sf.train(images[1:])
    memory.save(model)
    sf.write_image(folder / "new.png", images[0])
    add = partial(program, "add", model, folder / "new.png", "-o", folder / "more.sfm")
    yield f"Adding a drawing to {count}", partial(memory.add, images[:1]), add, None
    cues = noisy(images[1:], 256)
    bits, stored = packed(cues), packed(images[1:]).view(np.uint64)
    yield (
        "… naming the nearest to 256 states",
        lambda: memory.recall_packed(bits, sweeps=0).nearest,
        None,
        lambda: [
            np.bitwise_count(cue ^ stored).sum(axis=1, dtype=np.uint16).argmin()
            for cue in bits.view(np.uint64)
        ],
    )
    matrix = memory.to_scipy().astype(np.int16)
    yield (
        "… their fields",
        partial(memory.fields, cues),
        None,
        lambda: (
            (matrix @ (2 * cues.reshape(len(cues), -1).T.astype(np.int16, "C") - 1)).T + memory.biases.ravel()
        ),
    )


def tables(folder: Path, rows: int, side: int) -> Iterator[Feature]:
    patterns, table = sf.random_patterns(rows, (side, side)), folder / "patterns.csv"
    np.savetxt(table, patterns.reshape(rows, -1), "%d", ",")
    yield (
        f"Reading a CSV of {rows:,} rows of {side * side:,}",
        partial(sf.read_images, table, (side, side)),
        partial(program, "degrade", "--force", table, "--size", side, "--flip", 0, "-o", folder / "copy.npy"),
        partial(np.loadtxt, table, np.int8, delimiter=","),
    )


def main() -> None:
    warnings.simplefilter("ignore")
    # NumPy and SciPy use one core here, so every contestant gets one.
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        groups = [colour(folder, 32), colour(folder, 192), drawings(folder, 5), drawings(folder, 40)]
        groups += [tables(folder, 10, 8), tables(folder, 1000, 64)]
        rows = [
            [feature, *(duration(fastest(job, 0.2, least=2)) if job else "" for job in jobs)]
            for group in groups
            for feature, *jobs in group
        ]
    print(
        f"{machine()}, on one core",
        markdown(["Feature", "Python", "Program", "NumPy or SciPy"], rows),
        sep="\n\n",
    )


if __name__ == "__main__":
    main()
