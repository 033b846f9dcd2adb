"""Times sparsefield beside Numba, SciPy and other Hopfield packages, and prints the ratios.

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

import numpy as np
import sparsefield as sf
from common import PROGRAM, ROOT, duration, fastest, machine, markdown, noisy, packed, program, whole_process
from jit import Numba, aligned
from libraries import SciPy
from numpy.typing import NDArray

LINKS = (7, 16, 40)
LARGE = 2048
BATCHES = (1, 2, 4, 8, 16, 32, 64, 128, 256, 512)
Recall = Callable[[NDArray[np.uint8]], NDArray[np.uint8]]


def agree(same: object, who: str) -> None:
    if not same:
        sys.exit(f"{who} gave different pixels")


class Contest:
    """One model, its cues, and the seconds for each cue that each contestant takes."""

    def __init__(self, folder: Path, images: Path, *settings: object) -> None:
        self.path, exported = folder / "model.sfm", folder / "model.mtx"
        program("train", images, "--size", 128, *settings, "-o", self.path)
        program("export", self.path, "-o", exported)
        self.memory = sf.load(self.path)
        self.memory.prepare()
        self.cues = packed(noisy(self.memory.images, LARGE))
        self.expected = self.memory.recall_packed(self.cues)
        self.scipy, self.numba = SciPy(exported), Numba(exported)

    def time(self, who: str, recall: Recall, batch: int, cues: int = 28) -> float:
        parts = [self.cues[first : first + batch] for first in range(0, cues, batch)]
        results = np.concatenate([recall(part) for part in parts])
        agree(np.array_equal(results, self.expected.images[: len(results)]), who)
        return fastest(lambda: [recall(part) for part in parts], 0.2, least=2) / len(results)

    def state(self, batch: int) -> NDArray[np.bool_]:
        bits = np.unpackbits(self.cues[:batch], axis=1).T
        state = aligned(bits.shape)
        state[:] = bits
        return state

    def numba_sweeps(self, batch: int) -> float:
        """The sweeps of a mean recall, with nothing packed or compared and no cue waiting for another."""
        state = self.state(batch)
        agree(np.array_equal(self.numba.sweep(state), self.scipy.sweep(state)), "Numba")
        return float(fastest(partial(self.numba.sweep, state), 0.2) / batch * np.mean(self.expected.sweeps))

    def python(self, batch: int) -> float:
        return self.time("Python", lambda bits: self.memory.recall_packed(bits, threads=1).images, batch, 256)

    def rust(self, batch: int, threads: int = 1, *settings: object) -> float:
        (result,) = program("bench", self.path, "--batch", batch, "--threads", threads, *settings)["results"]
        agree(result["checksum"] == zlib.crc32(self.expected.images[: result["cues"]].tobytes()), "Rust")
        return float(1 / result["recalls_per_second"])

    def warm_sweeps(self) -> tuple[float, float]:
        """One sweep at a temperature: SciPy's at its best batch size, and ours."""
        sweep = partial(self.scipy.warm_sweep, temperature=1, random=np.random.default_rng(0))
        peer = min(fastest(partial(sweep, self.state(batch)), 0.2) / batch for batch in (1, 16, 64, 256))
        ours = partial(
            self.memory.recall_packed,
            self.cues[:16],
            temperature=1 / self.memory.field_scale,
            sweeps=20,
            threads=1,
        )
        return peer, fastest(ours) / (16 * 20)


def against(ours: float, *peers: float) -> str:
    return f"{duration(ours)}: " + ", ".join(f"**{peer / ours:.1f}×**" for peer in peers)


def best_for(batch: int, times: dict[int, float]) -> float:
    """A peer may split a batch into smaller ones, or pad it to a larger one, if that is faster."""
    return min(seconds * max(1, size / batch) for size, seconds in times.items())


def kernels(folder: Path, images: Path, links: int) -> tuple[dict[str, str], list[str]]:
    """A column of the main table, and one of the table of batch sizes."""
    contest = Contest(folder, images, "--links", links)
    numba = {batch: contest.numba_sweeps(batch) for batch in BATCHES}
    scipy = {batch: contest.time("SciPy", contest.scipy.recall, batch) for batch in BATCHES}

    def row(ours: float, batch: int) -> str:
        return against(ours, best_for(batch, numba), best_for(batch, scipy))

    large, (warm_peer, warm) = contest.rust(LARGE), contest.warm_sweeps()
    column = {
        "Numba's sweeps: best batch, one cue": f"{duration(best_for(LARGE, numba))}, {duration(numba[1])}",
        "SciPy's recall: best batch, one cue": f"{duration(best_for(LARGE, scipy))}, {duration(scipy[1])}",
        "Batch of 2,048, Rust": row(large, LARGE),
        "Batch of 2,048, Python": row(contest.python(LARGE), LARGE),
        "The same in Rust, AVX2 forced": row(contest.rust(LARGE, 1, "--level", "avx2"), LARGE)
        if "avx2" in sf.levels()
        else "no AVX2",
        "One cue, Rust": row(contest.rust(1), 1),
        "One cue, Python": row(contest.python(1), 1),
        "Two threads, against one": against(contest.rust(LARGE, 2), large),
        "A sweep at a temperature, against SciPy": against(warm, warm_peer),
    }
    by_batch = [row(contest.rust(batch), batch) for batch in BATCHES[1:]]
    paper = Contest(folder, images, "--links", links, "--rule", "paper")
    column["The paper's weights, batch of 2,048"] = against(
        paper.rust(LARGE), paper.numba_sweeps(256), paper.time("SciPy", paper.scipy.recall, 128)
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
        print(markdown(["Batch", *header], zip(BATCHES[1:], *by_batch, strict=True)), end="\n\n")
        print(whole_jobs(Path(folder), images), end="\n\n")
    print(f"Nearest-image lookup in NumPy: {nearest_image(images) * 1e6:.1f} µs for each cue.")


if __name__ == "__main__":
    main()
