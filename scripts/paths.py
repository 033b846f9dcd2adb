"""Times the paths that a benchmark of plain recall misses. See docs/performance.md."""

import tempfile
import warnings
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import sparsefield as sf
from common import PROGRAM, ROOT, fastest, machine, markdown, noisy, packed, whole_process

PHOTOS = sf.read_images(ROOT / "images")
LINKS = (7, 16, 40)


def duration(seconds: float) -> str:
    unit, scale = ("s", 1) if seconds >= 1 else ("ms", 1e3) if seconds >= 1e-3 else ("µs", 1e6)
    return f"{seconds * scale:.3g} {unit}"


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


def paths(folder: Path, links: int) -> Iterator[tuple[str, str]]:
    memory, model = sf.train(PHOTOS, links), folder / "model.sfm"
    memory.save(model)
    cues = noisy(PHOTOS, 2048)
    bits, top = packed(cues), np.indices((128, 128))[0] < 64

    def each(batch: Any, network: sf.Network = memory, **options: Any) -> str:
        recall = network.recall_packed if batch.dtype == np.uint8 else network.recall
        return duration(fastest(lambda: recall(batch, threads=1, **options)) / len(batch))

    yield "Generating a topology", duration(fastest(lambda: sf.topology(links=links, reciprocity=0.5)))
    yield "Training seven photos, two threads", duration(fastest(lambda: sf.train(PHOTOS, links)))
    yield "Opening a model", duration(fastest(lambda: sf.load(model)))
    yield "Opening it and recalling one cue", duration(fastest(lambda: sf.load(model).recall_packed(bits[0])))
    yield "Each of 2,048 packed cues", each(bits)
    yield "The same as bool arrays", each(cues)
    yield "The same as ±1 int8 arrays", each(np.where(cues, 1, -1).astype(np.int8))
    yield "The same, `async`", each(bits, update="async")
    yield "The same, with a mask", each(bits, mask=top)
    yield "One cue, `async`", each(bits[:1], update="async")
    yield "One cue, with a mask", each(bits[:1], mask=top)
    yield "One cue, aligned", each(sf.degrade(PHOTOS, shift=(7, -4), rotate=11, flip=0.1), align=True)
    patterns = sf.random_patterns(5 * links)
    crowded = sf.train(patterns, links)
    mixed = packed(noisy(patterns, 2048))
    yield "Near capacity, each of 2,048 cues", each(mixed, crowded)
    mixed[::100] = packed(sf.random_patterns(len(mixed[::100]), seed=1))
    yield "The same, with 1% of them pure noise, which never settles", each(mixed, crowded)
    seconds, peak, _ = min(
        whole_process(PROGRAM, "recall", model, folder / "cues", "-o", folder / f"out-{links}-{run}")
        for run in range(2)
    )
    yield "The program on 10,000 PNGs, two threads", f"{duration(seconds)}, {peak:.0f} MB"
    yield from scaling(folder, links)


def main() -> None:
    warnings.filterwarnings("ignore", ".*scaled from")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "cues").mkdir()
        for index, cue in enumerate(noisy(PHOTOS, 10_000)):
            sf.write_image(folder / "cues" / f"{index}.png", cue)
        columns = [dict(paths(folder, links)) for links in LINKS]
    print(machine(), end="\n\n")
    print(
        markdown(
            ["Path", *(f"{links} links" for links in LINKS)],
            ([name, *(column[name] for column in columns)] for name in columns[0]),
        )
    )


if __name__ == "__main__":
    main()
