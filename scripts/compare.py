"""Times sparsefield beside SciPy, MKL and other Hopfield packages, and prints the ratios.

All get the same exported weights and the same cues, and their pixels must agree. See
docs/performance.md for how to run it.
"""

import argparse
import sys
import tempfile
import zlib
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import sparsefield as sf
from common import PROGRAM, ROOT, fastest, machine, markdown, noisy, packed, program, whole_process
from libraries import Library
from numpy.typing import NDArray

LINKS = (7, 16, 40)
LARGE = 8192
BATCHES = (1, 2, 4, 8, 12, 16, 32, 64, 128, 256, 512)
Recall = Callable[[NDArray[np.uint8]], NDArray[np.uint8]]


def agree(same: object, who: str) -> None:
    if not same:
        sys.exit(f"{who} gave different pixels")


class Contest:
    """One model, its cues, and the seconds for each cue that each contestant takes."""

    def __init__(self, folder: Path, images: Path, *settings: object) -> None:
        self.images, self.path, exported = images, folder / "model.sfm", folder / "model.mtx"
        program("train", images, *settings, "-o", self.path)
        program("export", self.path, "-o", exported)
        self.memory = sf.load(self.path)
        self.cues = packed(noisy(sf.read_images(images, (128, 128)), LARGE))
        self.expected = self.memory.recall_packed(self.cues).images
        self.libraries = [Library(name, exported) for name in ("SciPy", "MKL")]

    def time(self, who: str, recall: Recall, batch: int, cues: int) -> float:
        parts = [self.cues[first : first + batch] for first in range(0, cues, batch)]
        results = np.concatenate([recall(part) for part in parts])
        agree(np.array_equal(results, self.expected[: len(results)]), who)
        return fastest(lambda: [recall(part) for part in parts], least=2) / len(results)

    def peers(self, batch: int) -> dict[str, float]:
        return {peer.name: self.time(peer.name, peer.recall, batch, 56) for peer in self.libraries}

    def python(self, batch: int) -> float:
        return self.time("Python", lambda bits: self.memory.recall_packed(bits, threads=1).images, batch, 256)

    def rust(self, batch: int, threads: int = 1, *settings: object) -> float:
        report = program(
            "bench", self.path, "--images", self.images, "--batch", batch, "--threads", threads, *settings
        )
        (result,) = report["results"]
        agree(result["checksum"] == zlib.crc32(self.expected[: result["cues"]].tobytes()), "Rust")
        return float(1 / result["recalls_per_second"])

    def one_sweep_of_scipy(self, kind: np.dtype[Any] | None = None) -> float:
        """The product alone, at its best batch size."""
        matrix = self.libraries[0].weights.astype(kind or self.libraries[0].type)
        states = [np.ones((128 * 128, batch), matrix.dtype) for batch in (16, 64, 256)]
        return min(fastest(partial(matrix.__matmul__, state)) / len(state.T) for state in states)


def against(peer: float, ours: float) -> str:
    return f"{ours * 1e6:.1f} µs, **{peer / ours:.1f}×**"


def best_of(times: dict[int, dict[str, float]]) -> tuple[float, str]:
    seconds, name, batch = min(
        (seconds, name, batch) for batch, row in times.items() for name, seconds in row.items()
    )
    return seconds, f"{seconds * 1e6:.0f} µs ({name}, {batch})"


def kernels(folder: Path, images: Path, links: int) -> tuple[dict[str, str], list[str]]:
    """A column of the main table, and one of the table of batch sizes."""
    default = Contest(folder, images, "--links", links)
    times = {batch: default.peers(batch) for batch in BATCHES}
    (peer, who), (single, single_who) = best_of(times), best_of({1: times[1]})
    large = default.rust(LARGE)
    column = {
        "Faster library, at its best batch": who,
        "Batch of 8,192, Rust": against(peer, large),
        "Batch of 8,192, Python": against(peer, default.python(LARGE)),
        "The same in Rust, AVX2 forced": against(peer, default.rust(LARGE, 1, "--level", "avx2"))
        if "avx2" in sf.levels()
        else "no AVX2",
        "Two threads, against one": against(large, default.rust(LARGE, 2)),
        "Faster library, one cue": single_who,
        "One cue, Rust": against(single, default.rust(1)),
        "One cue, Python": against(single, default.python(1)),
    }
    # A library may split a batch into smaller ones if that is faster.
    by_batch = [
        against(best_of({size: times[size] for size in BATCHES if size <= batch})[0], default.rust(batch))
        for batch in BATCHES
    ]

    paper = Contest(folder, images, "--links", links, "--rule", "paper")
    peer, who = best_of({batch: paper.peers(batch) for batch in (16, 64, 256)})
    column["Paper's weights: faster library"] = who
    column["Paper's weights: batch of 8,192"] = against(peer, paper.rust(LARGE))
    # Further sweeps of the same batch leave out the cost of getting cues in and out.
    recall = partial(paper.memory.recall_packed, paper.cues, threads=1)
    one, two = fastest(partial(recall, sweeps=1)), fastest(partial(recall, sweeps=2))
    column["Paper's weights: one sweep, against SciPy's product"] = against(
        paper.one_sweep_of_scipy(), (two - one) / LARGE
    )
    column["The same, against the int64 matrix as SciPy reads it"] = against(
        paper.one_sweep_of_scipy(np.dtype(np.int64)), (two - one) / LARGE
    )
    return column, by_batch


def whole_jobs(folder: Path, images: Path) -> str:
    """Trains on the images and recalls one noisy copy of each, in processes of their own."""
    clean = sf.read_images(images, (128, 128))
    program("degrade", images, "--size", 128, "--flip", 0.2, "-o", folder / "cues")
    np.save(folder / "images.npy", clean)
    np.save(folder / "cues.npy", sf.read_images(folder / "cues"))
    steps = [
        ("train", images, "-o", folder / "job.sfm"),
        ("recall", folder / "job.sfm", folder / "cues", "-o", folder / "out"),
    ]
    runs = [min(whole_process(PROGRAM, *step) for _ in range(5)) for step in steps]
    ours = sum(seconds for seconds, _, _ in runs)
    exact = (sf.read_images(folder / "out") == clean).all(axis=(1, 2)).sum()
    rows = [
        (
            "sparsefield",
            f"{ours:.3f} s",
            "1×",
            f"{max(peak for _, peak, _ in runs):.0f} MB",
            f"{exact} of {len(clean)}",
        )
    ]
    for package in ("hopfieldnetwork", "hypercube-hopfield"):
        script = Path(__file__).with_name("whole_job.py")
        seconds, peak, output = whole_process(
            sys.executable, script, package, folder / "images.npy", folder / "cues.npy"
        )
        rows.append(
            (
                package,
                f"{seconds:.2f} s",
                f"{seconds / ours:.0f}×",
                f"{peak:.0f} MB",
                f"{output.split()[-1]} of {len(clean)}",
            )
        )
    return markdown(["Package", "Time", "Against ours", "Peak memory", "Exact"], rows)


def nearest_image(images: Path) -> float:
    """The seconds that NumPy takes to find the stored image nearest to a cue."""
    clean = sf.read_images(images, (128, 128))
    stored, cues = packed(clean).view(np.uint64), packed(noisy(clean, 64)).view(np.uint64)
    return fastest(
        lambda: stored[np.bitwise_count(cues[:, None] ^ stored).sum(axis=2, dtype=np.uint16).argmin(axis=1)]
    ) / len(cues)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "images", nargs="?", type=Path, default=ROOT / "images", help="a folder of 128x128 images"
    )
    images = parser.parse_args().images
    header = [f"{links} links" for links in LINKS]
    with tempfile.TemporaryDirectory() as folder:
        columns, by_batch = zip(*(kernels(Path(folder), images, links) for links in LINKS), strict=True)
        print(machine(), end="\n\n")
        print(
            markdown(
                ["Time for each cue", *header],
                ([name, *(column[name] for column in columns)] for name in columns[0]),
            ),
            end="\n\n",
        )
        print(markdown(["Batch", *header], zip(BATCHES, *by_batch, strict=True)), end="\n\n")
        print(whole_jobs(Path(folder), images), end="\n\n")
    print(f"Nearest-image lookup in NumPy: {nearest_image(images) * 1e6:.1f} µs for each cue.")


if __name__ == "__main__":
    main()
