"""Measuring a memory."""

from __future__ import annotations

import json
import os
import warnings
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arguments import check, check_each, checked, limits
from ._display import figure
from ._layout import DEFAULT_SHAPE, Layout, Shape
from ._network import Network, Options, StorageWarning, Ties, Update, checked_options, with_packed_mask
from ._packing import Images, Path, pack, pack_set, unpack
from ._topology import Family, wiring

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Table:
    """Rows of results. It prints as a table, and `pandas.DataFrame(table.rows)` takes it."""

    def __init__(self, rows: str, text: str, csv: str, svg: str) -> None:
        self.rows: list[dict[str, Any]] = json.loads(rows)
        """A dict for each row, with the keys of the program's JSON."""
        self._text = text
        self._files = {".json": rows, ".csv": csv, ".svg": svg}

    def column(self, name: str) -> NDArray[Any]:
        """One figure from every row."""
        return np.array([row[name] for row in self.rows])

    def save(self, path: Path) -> None:
        """Writes the rows as .json or .csv, or a plot of them as .svg."""
        path = check("path", path)
        extension = os.path.splitext(path)[1].lower()
        if extension not in self._files:
            raise ValueError(
                f"path: expected a name that ends in .json, .csv or .svg, not {os.fspath(path)!r}"
            )
        _native.save_text(path, self._files[extension])

    def __iter__(self) -> Iterator[dict[str, Any]]:
        return iter(self.rows)

    def __len__(self) -> int:
        return len(self.rows)

    def _repr_html_(self) -> str:
        return figure(self._text, self._files[".svg"].encode(), "svg+xml")

    def __repr__(self) -> str:
        return self._text


def evaluate(
    memory: Network,
    images: Images | None = None,
    *,
    flip: ArrayLike = (),
    noise: ArrayLike = (),
    salt_pepper: ArrayLike = (),
    drop: ArrayLike = (),
    cluster: ArrayLike = (),
    lose_ink: ArrayLike = (),
    add_ink: ArrayLike = (),
    paint_white: ArrayLike = (),
    paint_black: ArrayLike = (),
    shift: ArrayLike = (),
    rotate: ArrayLike = (),
    failed: ArrayLike = (),
    trials: int | None = None,
    **options: Unpack[Options],
) -> Table:
    """Recalls damaged copies of `images`, with a row for each level of each kind of damage.

    They are the memory's own by default. A `StorageWarning` names any that it does not store.
    With no levels given, a range of each kind is run. `trials` is the number of cues for each image;
    by default there are about 200 in all. The other keywords are those of `recall`.
    """
    kinds = {
        "flip": flip,
        "noise": noise,
        "salt_pepper": salt_pepper,
        "drop": drop,
        "cluster": cluster,
        "lose_ink": lose_ink,
        "add_ink": add_ink,
        "paint_white": paint_white,
        "paint_black": paint_black,
        "shift": shift,
        "rotate": rotate,
        "failed": failed,
    }
    levels = [
        (kind.replace("_", "-"), level)
        for kind, given in kinds.items()
        for level in check_each(kind, given, like="flip")
    ]
    _require_network(memory)
    given = with_packed_mask(checked_options(options, "evaluate"), memory._layout)
    if images is None:
        named = memory._native.originals(), list(memory.names)
    else:
        packed = pack(images, "images", memory._layout)
        named = packed.bits, packed.names(None)
    rendered, warning = _native.evaluate(memory._native, *named, levels, check("trials", trials), given)
    if warning:
        warnings.warn(warning, StorageWarning, stacklevel=2)
    return Table(*rendered)


def census(
    memory: Network,
    starts: int = 1000,
    *,
    update: Update = "sync",
    ties: Ties | None = None,
    sweeps: int = 100,
    seed: int = 0,
    threads: int | None = None,
) -> Table:
    """Recalls random states, and gives the share of them that end in each kind of attractor.

    The kinds are "stored", "negative", "mixture" (within 5% of the majority of three, five or seven
    images or negatives), "spurious" (any other fixed point), "cycle" and "capped".
    """
    _require_network(memory)
    options: Options = {"update": update, "ties": ties, "sweeps": sweeps, "seed": seed, "threads": threads}
    return Table(*_native.census(memory._native, check("starts", starts), checked_options(options, "census")))


def _require_network(memory: object) -> None:
    if not isinstance(memory, Network):
        raise TypeError(f"memory: expected a Memory or a DenseMemory, not {type(memory).__name__}")


def capacity(
    images: Images | None = None,
    *,
    links: ArrayLike = (7, 16, 40),
    rule: str | Sequence[str] = "learned",
    shape: Shape | None = None,
    flip: float = 0.2,
    tolerance: float = 0.001,
    repeats: int = 1,
    activity: float | None = None,
    family: Family = "near-far",
    near: int | None = None,
    radius: float | None = None,
    reciprocity: float | None = None,
    max_length: float | None = None,
    max_fan_out: int | None = None,
    max_weight: int | None = None,
    seed: int = 0,
    threads: int | None = None,
) -> Table:
    """Finds the most images that come back from `flip`: exactly, and with a mean error of `tolerance`.

    It takes the first so many of `images`, or random patterns. `rule` is any of "hebb", "paper",
    "learned" and, fully connected, "dense" (which is Hebb's), "pseudo-inverse", "storkey" and "modern".
    The wiring keywords are those of `topology`, for the first two, and the limits are those of `train`.

    With `repeats`, each figure is a mean over that many seeds, with a 95% interval. `activity` is the
    share of dark pixels in the random patterns, a half by default.
    """
    packed = (
        None if images is None else pack_set(images, "images", shape, None, None, check("threads", threads))
    )
    survey = {
        **checked(
            flip=flip, tolerance=tolerance, repeats=repeats, activity=activity, seed=seed, threads=threads
        ),
        "rules": check_each("rule", rule, like="family"),
        "links": check_each("links", links, like="count"),
        "limits": limits(max_length, max_fan_out, max_weight),
        "wiring": wiring(family, near, radius, reciprocity),
    }
    layout = packed.layout if packed else Layout(check("shape", shape) or DEFAULT_SHAPE)
    return Table(*_native.capacity(packed.bits if packed else None, layout, survey))


def random_patterns(
    count: int, shape: Shape = DEFAULT_SHAPE, seed: int = 0, *, activity: float = 0.5
) -> NDArray[np.bool_]:
    """A stack in which each pixel is dark with probability `activity`: the patterns that `capacity` uses."""
    count, shape = check("count", count), check("shape", shape) or DEFAULT_SHAPE
    activity = check("activity", activity, like="flip")
    try:
        # Unpacked, they take eight times the memory. If that is lacking, it shows before any work.
        np.empty((count, *shape), np.bool_)
    except ValueError as error:
        raise MemoryError(f"count: {error}") from None
    return unpack(_native.random_patterns(count, Layout(shape), activity, check("seed", seed)), Layout(shape))
