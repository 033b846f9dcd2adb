"""What the measuring scripts share."""

import json
import os
import platform
import subprocess
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import sparsefield as sf
from numpy.typing import NDArray

ROOT = Path(__file__).resolve().parent.parent
PROGRAM = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")) / "release" / "sparsefield"


def program(*arguments: object) -> Any:
    """Runs the release build of the program, and returns its JSON."""
    return json.loads(
        subprocess.run([PROGRAM, "--json", *map(str, arguments)], check=True, capture_output=True).stdout
    )


def whole_process(*command: object) -> tuple[float, float, str]:
    """The seconds, peak megabytes and output of a command. It needs GNU time."""
    start = time.perf_counter()
    done = subprocess.run(
        ["time", "-f", "%M", *map(str, command)], check=True, capture_output=True, text=True
    )
    return time.perf_counter() - start, int(done.stderr.split()[-1]) / 1024, done.stdout


def fastest(job: Callable[[], object], seconds: float = 0.4, least: int = 3) -> float:
    """The shortest time that `job` takes, over `least` runs or as many as fit in `seconds`."""
    times: list[float] = []
    while len(times) < least or sum(times) < seconds:
        start = time.perf_counter()
        job()
        times.append(time.perf_counter() - start)
    return min(times)


def duration(seconds: float) -> str:
    unit, scale = ("s", 1) if seconds >= 1 else ("ms", 1e3) if seconds >= 1e-3 else ("µs", 1e6)
    return f"{seconds * scale:.3g} {unit}"


def noisy(images: NDArray[np.bool_], count: int) -> NDArray[np.bool_]:
    """The cues that `sparsefield bench` makes: the images in turn, with 20% flips."""
    return sf.degrade(images[np.arange(count) % len(images)], flip=0.2)


def packed(images: NDArray[np.bool_]) -> NDArray[np.uint8]:
    return np.packbits(images.reshape(len(images), -1), axis=1)


def markdown(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    return "\n".join(
        "| " + " | ".join(map(str, row)) + " |" for row in [header, ["---"] * len(header), *rows]
    )


def machine() -> str:
    return f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, {sf.levels()[0]}"
