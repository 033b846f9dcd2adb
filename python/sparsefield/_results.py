"""What recall returns."""

import copy
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, overload

import numpy as np
from numpy.typing import NDArray

from ._closeness import Closeness
from ._display import Gallery

if TYPE_CHECKING:
    from ._network import Network

_STATUSES = ("settled", "cycle", "capped")
_STATUS, _SWEEPS, _IMAGE, _NEGATIVE = range(4)
Endings = tuple[NDArray[np.int32], NDArray[np.float64] | None]
"""Those four numbers for each cue, and its pose if it was aligned."""


class Pose(NamedTuple):
    """How a cue had been moved: the `shift` and `rotate` that `degrade` would take."""

    dx: int
    dy: int
    degrees: float


@dataclass(eq=False, repr=False)
class Result:
    """The recall of one cue. It has the attributes of `Results`, without their first axis."""

    images: NDArray[Any]
    status: str
    sweeps: int
    indices: int
    matches: str | None
    negatives: str | None
    poses: Pose | None
    _closeness: Closeness
    _names: tuple[str, ...]
    _cue: int
    _gallery: Gallery

    @classmethod
    def _of(
        cls,
        images: NDArray[Any],
        endings: Endings,
        names: tuple[str, ...],
        closeness: Closeness,
        gallery: Gallery,
        cue: int = 0,
    ) -> "Result":
        (status, sweeps, image, negative), pose = endings[0].tolist(), None
        if endings[1] is not None:
            dx, dy, degrees = endings[1].tolist()
            pose = Pose(int(dx), int(dy), degrees)
        labels = _name(names, image), _name(names, negative)
        return cls(images, _STATUSES[status], sweeps, image, *labels, pose, closeness, names, cue, gallery)

    @property
    def nearest(self) -> str | None:
        return _name(self._names, self._closeness.nearest.item(self._cue, 0))

    @property
    def distance(self) -> int:
        return self._closeness.nearest.item(self._cue, 1)

    @property
    def changed(self) -> int:
        return self._closeness.changes.item(self._cue, 0)

    @property
    def by_chance(self) -> bool:
        return bool(self._closeness.changes[self._cue, 1])

    def _label(self) -> str:
        chance = " by chance" if getattr(self, "by_chance", False) else ""
        if self.matches is not None:
            return repr(self.matches) + chance
        return ("no match" if self.negatives is None else f"negative of {self.negatives!r}") + chance

    def _repr_html_(self) -> str | None:
        return self._gallery.html(repr(self), self.images[None], lambda _: self._label())

    def __repr__(self) -> str:
        sweeps = "1 sweep" if self.sweeps == 1 else f"{self.sweeps} sweeps"
        return f"<Result: {self._label()}, {self.status} after {sweeps}>"


def _name(names: tuple[str, ...], index: int) -> str | None:
    return names[index] if index >= 0 else None


class Results:
    """The recall of a stack of cues. An index gives one `Result`, and a slice or array gives `Results`."""

    def __init__(
        self,
        images: NDArray[Any],
        endings: Endings,
        names: tuple[str, ...],
        closeness: Closeness,
        gallery: Gallery,
    ) -> None:
        self.images = images
        """The final states: bool from `recall`, and packed from `recall_packed`."""
        self.poses = None if endings[1] is None else endings[1].reshape(-1, 3)
        """With `align`, a row of (dx, dy, degrees) for each cue."""
        self._table = endings[0].reshape(-1, 4)
        self._names, self._closeness, self._gallery = names, closeness, gallery
        self._cues: NDArray[np.intp] = np.arange(len(self._table))
        """Their places in the call that `closeness` belongs to."""

    @property
    def status(self) -> NDArray[np.str_]:
        """Why each recall ended: "settled", "cycle" or "capped"."""
        return np.array(_STATUSES)[self._table[:, _STATUS]]

    @property
    def sweeps(self) -> NDArray[np.int32]:
        """The sweeps that ran, including a last one that changed nothing."""
        return self._table[:, _SWEEPS]

    @property
    def indices(self) -> NDArray[np.int32]:
        """The index of the stored image that each result equals, or -1."""
        return self._table[:, _IMAGE]

    @property
    def matches(self) -> list[str | None]:
        """The name of the stored image that each result equals, or None."""
        return [_name(self._names, index) for index in self.indices.tolist()]

    @property
    def negatives(self) -> list[str | None]:
        """The name of the stored image whose negative each result equals, or None."""
        return [_name(self._names, index) for index in self._table[:, _NEGATIVE].tolist()]

    @property
    def nearest(self) -> list[str | None]:
        """The stored image nearest to each result. A bare memory knows it only for an exact match."""
        return [_name(self._names, index) for index in self._closeness.nearest[self._cues, 0].tolist()]

    @property
    def distance(self) -> NDArray[np.int32]:
        """The pixels in which each result differs from that image, or -1 if there is none."""
        return self._closeness.nearest[:, 1].take(self._cues)

    @property
    def changed(self) -> NDArray[np.int32]:
        """The pixels in which each result differs from its upright cue, leaving out masked ones."""
        return self._closeness.changes[:, 0].take(self._cues)

    @property
    def by_chance(self) -> NDArray[np.bool_]:
        """Whether each cue is no closer to its result than chance, as pure noise is."""
        return self._closeness.changes[:, 1].take(self._cues).astype(np.bool_)

    def __len__(self) -> int:
        return len(self._table)

    @overload
    def __getitem__(self, cue: int | np.integer[Any]) -> Result: ...
    @overload
    def __getitem__(self, cue: slice | Sequence[int] | NDArray[Any]) -> "Results": ...
    def __getitem__(self, cue: Any) -> "Result | Results":
        cues = self._cues[cue]
        if cues.ndim == 0:
            return self._one(cue)
        if cues.ndim > 1 or isinstance(cue, tuple):
            raise IndexError("results have one axis")
        part = copy.copy(self)
        part.images, part._table, part._cues = self.images[cue], self._table[cue], cues
        part.poses = None if self.poses is None else self.poses[cue]
        return part

    def _one(self, cue: int) -> Result:
        endings = self._table[cue], None if self.poses is None else self.poses[cue]
        return Result._of(
            self.images[cue], endings, self._names, self._closeness, self._gallery, self._cues.item(cue)
        )

    def __iter__(self) -> Iterator[Result]:
        return (self._one(cue) for cue in range(len(self)))

    def _repr_html_(self) -> str | None:
        return self._gallery.html(repr(self), self.images, lambda cue: f"{cue}: {self._one(cue)._label()}")

    def __repr__(self) -> str:
        settled, is_matched = np.count_nonzero(self._table[:, _STATUS] == 0), self.indices >= 0
        lucky = np.count_nonzero(is_matched & getattr(self, "by_chance", False))
        matched = f"{np.count_nonzero(is_matched)} matched" + (f" ({lucky} by chance)" if lucky else "")
        return f"<Results: {len(self)} cues, {matched}, {settled} settled>"


@dataclass(eq=False)
class Trace:
    """One recall, sweep by sweep or step by step. Entry 0 is the cue, once aligned and filled in."""

    result: Result
    states: NDArray[np.bool_] = field(repr=False)
    """(sweeps + 1, H, W), or (steps + 1, H, W)."""
    energies: NDArray[np.float64]
    """The energy of each of those states."""
    neurons: NDArray[np.intp] | None = field(repr=False)
    """With `steps`, the neuron that changed at each, numbered row by row."""
    _network: "Network" = field(repr=False)

    @cached_property
    def fields(self) -> NDArray[Any]:
        """Each neuron's field in each of those states. It is large, and so is worked out on first use."""
        return self._network.fields(self.states)

    def _repr_html_(self) -> str | None:
        def caption(index: int) -> str:
            return f"{index}: E={self.energies[index]:.6g}"

        return self.result._gallery.html(repr(self.result), self.states, caption)
