"""Times the paths that a benchmark of plain recall misses. See docs/performance.md."""

import sys
import tempfile
import time
import warnings
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import sparsefield as sf
from common import PROGRAM, ROOT, duration, fastest, machine, markdown, noisy, packed, whole_process
from numpy.typing import NDArray

PHOTOS = sf.read_images(ROOT / "images")
# For each number of links, random patterns that nearly fill it.
CROWDS = {7: 50, 16: 100, 40: 220}
LINKS = tuple(CROWDS)


def scaling(folder: Path, links: int) -> Iterator[tuple[str, str]]:
    """Ten times the pixels or the cues, in time and in the peak memory of the program."""
    figures = {}
    for side, batch in (128, 1024), (405, 1024), (128, 10240):
        model = folder / f"{side}.sfm"
        training = min(
            whole_process(PROGRAM, "train", ROOT / "images", "--size", side, "--links", links, "-o", model)
            for _ in range(3)
        )
        memory, cues = sf.load(model), packed(noisy(sf.read_images(ROOT / "images", (side, side)), batch))
        seconds = fastest(partial(memory.recall_packed, cues, threads=1))
        peak = whole_process(PROGRAM, "bench", model, "--batch", batch, "--seconds", 0, "--threads", 1)[1]
        figures[side, batch] = np.array([*training[:2], seconds, peak])
    pixels, cues = figures[405, 1024] / figures[128, 1024], figures[128, 10240] / figures[128, 1024]
    yield "Ten times the pixels, training: time, memory", f"{pixels[0]:.0f}×, {pixels[1]:.0f}×"
    yield "Ten times the pixels, recall: time, memory", f"{pixels[2]:.0f}×, {pixels[3]:.0f}×"
    yield "Ten times the cues: time, memory", f"{cues[2]:.0f}×, {cues[3]:.0f}×"


def each(network: sf.Network, cues: NDArray[Any], **options: Any) -> float:
    """The seconds for each cue of one call. Bytes are taken as packed."""
    recall = network.recall_packed if cues.dtype == np.uint8 else network.recall
    return fastest(lambda: recall(cues, threads=1, **options)) / len(cues)


def alone(network: sf.Network, bits: NDArray[np.uint8], **options: Any) -> float:
    """The same with a call for each cue."""
    return fastest(lambda: [network.recall_packed(cue, threads=1, **options) for cue in bits]) / len(bits)


def beside(seconds: float, plain: float) -> str:
    return f"{duration(seconds)}: **{seconds / plain:.1f}**"


def aligning(memory: sf.Memory) -> float:
    """The seconds for each of two images, shifted, turned and noisy."""
    moved = sf.degrade(memory.images[:2], shift=(7, -4), rotate=11, flip=0.1)
    start = time.perf_counter()
    if not np.array_equal(memory.recall(moved, align=True, threads=1).indices, [0, 1]):
        sys.exit(f"alignment failed in {memory}")
    first = (time.perf_counter() - start) / 2
    return first if first > 0.5 else each(memory, moved, align=True)


def paths(folder: Path, links: int) -> Iterator[tuple[str, str]]:
    memory, model = sf.train(PHOTOS, links), folder / "model.sfm"
    memory.save(model)
    yield "Generating a topology", duration(fastest(lambda: sf.topology(links=links, reciprocity=0.5)))
    yield "Training seven photos, two threads", duration(fastest(lambda: sf.train(PHOTOS, links)))
    yield "Preparing every kernel", duration(fastest(lambda: sf.load(model).prepare()))
    memory.prepare()
    cues = noisy(PHOTOS, 2048)
    bits, across = packed(cues), np.indices((128, 128))[1]
    plain, bools, one = each(memory, bits), each(memory, cues), alone(memory, bits[:7])
    own_masks = (across - np.arange(len(cues))[:, None, None]) % 128 < 64
    yield "Each of 2,048 packed cues", duration(plain)
    yield "… `async`", beside(each(memory, bits, update="async"), plain)
    yield "… with half hidden by one mask", beside(each(memory, bits, mask=across < 64), plain)
    yield "Each of 2,048 bool arrays", duration(bools)
    yield "… with a mask for each", beside(each(memory, cues, mask=own_masks), bools)
    yield "One cue", duration(one)
    yield "… `async`", beside(alone(memory, bits[:7], update="async"), one)
    yield "… with a mask", beside(alone(memory, bits[:7], mask=across < 64), one)
    yield "… after opening the model", beside(fastest(lambda: sf.load(model).recall_packed(bits[0])), one)
    yield "… aligned", duration(aligning(memory))
    seconds, peak, _ = min(
        whole_process(PROGRAM, "recall", model, folder / "cues", "-o", folder / f"out-{links}-{run}")
        for run in range(2)
    )
    yield "The program on 10,000 PNGs, two threads", f"{duration(seconds)}, {peak:.0f} MB"
    yield from near_capacity(links)
    yield from scaling(folder, links)


def near_capacity(links: int) -> Iterator[tuple[str, str]]:
    memory = sf.train(sf.random_patterns(CROWDS[links]), links)
    memory.prepare()
    bits = packed(noisy(memory.images, 1024))
    sweep = (each(memory, bits, sweeps=3) - each(memory, bits, sweeps=1)) / 2
    yield "Near capacity, links a second in a full sweep", f"{128 * 128 * links / sweep / 1e9:.0f} G"
    by_batch = (duration(each(memory, bits[:batch])) for batch in (1, 8, 16, 64, 1024))
    yield "… each of 1, 8, 16, 64 and 1,024 cues", ", ".join(by_batch)
    yield "… one cue, aligned", duration(aligning(memory))


def main() -> None:
    warnings.filterwarnings("ignore", ".*scaled from")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "cues").mkdir()
        for index, cue in enumerate(noisy(PHOTOS, 10_000)):
            sf.write_image(folder / "cues" / f"{index}.png", cue)
        columns = [list(paths(folder, links)) for links in LINKS]
    rows = ([row[0][0], *(figure for _, figure in row)] for row in zip(*columns, strict=True))
    print(machine(), markdown(["Path", *(f"{links} links" for links in LINKS)], rows), sep="\n\n")
    sides = {
        side: aligning(sf.train(sf.read_images(ROOT / "images", (side, side))))
        for side in (128, 256, 512, 1024)
    }
    print("\nAligning:", ", ".join(f"{duration(seconds)} at {side}" for side, seconds in sides.items()))


if __name__ == "__main__":
    main()
