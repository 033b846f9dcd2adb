"""Wiring."""

from __future__ import annotations

import json
import math
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._arguments import as_array, check, checked
from ._layout import DEFAULT_SHAPE, Layout, Shape
from ._packing import Path

if TYPE_CHECKING:
    from scipy.sparse import csr_array

Family: TypeAlias = Literal["near-far", "uniform", "gaussian"]


class Topology:
    """For each neuron, the K other neurons that it listens to. Neurons are numbered row by row.

    `wiring` is an (N, K) or (H, W, K) array of sources, or an N×N matrix (NumPy or SciPy sparse) with
    K non-zero entries in each row, where a row is the neuron that listens. Without `shape`, the
    image is taken to be square if it can be, and otherwise a vector.
    """

    def __init__(self, wiring: Any, shape: Shape | None = None) -> None:
        if isinstance(wiring, _native.Topology):
            self._native = wiring
            return
        shape, wiring = (
            check("shape", shape),
            wiring if hasattr(wiring, "tocoo") else as_array(wiring, "wiring"),
        )
        if wiring.ndim == 3 and shape in (None, wiring.shape[:2]):
            shape, wiring = wiring.shape[:2], wiring.reshape(-1, wiring.shape[2])
        if wiring.ndim != 2:
            raise ValueError(f"wiring: expected shape (N, K), (H, W, K) or (N, N), not {wiring.shape}")
        neurons = wiring.shape[0]
        if hasattr(wiring, "tocoo") or wiring.shape[1] == neurons:
            rows, columns, _ = entries(wiring, "wiring")
            counts = np.bincount(rows, minlength=neurons)
            if counts.min() != counts.max():
                raise ValueError(
                    f"wiring: rows need the same number of links, not {counts.min()} to {counts.max()}"
                )
            wiring = columns.reshape(neurons, counts[0])
        sources = whole_numbers(wiring, "wiring", 0, neurons - 1).astype(np.uint32)
        self._native = _native.Topology.from_sources(
            Layout(shape_of(neurons, shape)), sources.shape[1], sources.ravel()
        )

    @property
    def shape(self) -> Shape:
        """The (height, width) of the network, or the (length,) of its vectors."""
        return self._layout.shape

    @property
    def _layout(self) -> Layout:
        return Layout.of(self._native.layout)

    @property
    def links(self) -> int:
        """Links into each neuron."""
        return self._native.links

    @property
    def sources(self) -> NDArray[np.int32]:
        """An (N, K) copy of each neuron's sources, in rising order."""
        return self._native.sources().view(np.int32).reshape(-1, self.links)

    def statistics(self) -> dict[str, float]:
        """The reciprocal share, the lengths of the links in pixels, and the largest fan-out."""
        return dict(json.loads(self._native.statistics()))

    def to_scipy(self) -> csr_array[np.int32]:
        """The N×N matrix of ones, in which a row is the neuron that listens."""
        return self._matrix(np.ones_like(self.sources))

    def _matrix(self, values: NDArray[Any]) -> csr_array[np.int32]:
        from scipy.sparse import csr_array

        sources = self.sources
        starts = np.arange(0, sources.size + 1, self.links, dtype=np.int32)
        return csr_array(
            (values.astype(np.int32).ravel(), sources.ravel(), starts), shape=(len(sources), len(sources))
        )

    def save(self, path: Path) -> None:
        """Writes the mapping file that the program reads."""
        self._native.save(check("path", path))

    def export(self, path: Path) -> None:
        """Writes the matrix of `to_scipy` in Matrix Market form."""
        self._native.export(check("path", path))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Topology) and self._native == other._native

    def __hash__(self) -> int:
        return hash((self.shape, self.links))

    def __repr__(self) -> str:
        return f"<Topology: shape {self.shape}, {self.links} links per neuron>"


def topology(
    shape: Shape = DEFAULT_SHAPE,
    links: int = 16,
    *,
    family: Family = "near-far",
    near: int | None = None,
    radius: float | None = None,
    reciprocity: float | None = None,
    seed: int = 0,
) -> Topology:
    """Draws random wiring, with the defaults and the results of `sparsefield topology`.

    In the near-far family, `near` of each neuron's links come from within `radius` pixels. In the
    gaussian family, `radius` is the deviation. `reciprocity` is the least share of links that have
    their reverse.
    """
    shape, links = check("shape", shape) or DEFAULT_SHAPE, check("links", links, like="count")
    return Topology(
        _native.Topology.generate(
            Layout(shape), links, wiring(family, near, radius, reciprocity), check("seed", seed)
        )
    )


def wiring(
    family: Family, near: int | None, radius: float | None, reciprocity: float | None
) -> tuple[Any, ...]:
    return tuple(checked(family=family, near=near, radius=radius, reciprocity=reciprocity).values())


def load_topology(path: Path) -> Topology:
    """Reads a mapping file."""
    return Topology(_native.Topology.read(check("path", path)))


def shape_of(neurons: int, shape: Shape | None) -> Shape:
    side = math.isqrt(neurons)
    sides: Shape = check("shape", shape) or ((side, side) if side * side == neurons else (neurons,))
    if math.prod(sides) != neurons:
        raise ValueError(
            f"shape: expected a (height, width) with {neurons} pixels, or ({neurons},), not {shape}"
        )
    return sides


def entries(matrix: Any, what: str) -> tuple[NDArray[Any], NDArray[Any], NDArray[Any]]:
    """The rows, columns and values of a square matrix's non-zero entries, row by row."""
    matrix = matrix.tocoo(copy=True) if hasattr(matrix, "tocoo") else as_array(matrix, what)
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1] or matrix.shape[0] == 0:
        raise ValueError(f"{what}: expected an N×N matrix, not shape {matrix.shape}")
    if isinstance(matrix, np.ndarray):
        rows, columns = np.nonzero(matrix)
        return rows, columns, matrix[rows, columns]
    matrix.sum_duplicates()
    matrix.eliminate_zeros()
    order = np.lexsort((matrix.col, matrix.row))
    return matrix.row[order], matrix.col[order], matrix.data[order]


def whole_numbers(values: NDArray[Any], what: str, low: int, high: int) -> NDArray[Any]:
    if values.dtype.kind not in "biuf" or not np.all((values >= low) & (values <= high) & (values % 1 == 0)):
        raise ValueError(f"{what}: expected whole numbers from {low} to {high}")
    return values
