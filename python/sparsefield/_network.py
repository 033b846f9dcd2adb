"""Recall, which sparse and dense memories share."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Literal, TypedDict, overload

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._arguments import as_array, check
from ._closeness import Closeness
from ._display import Gallery
from ._layout import Layout
from ._packing import Images, pack, pack_cues, pack_mask, unpack
from ._results import Endings, Result, Results, Trace

if TYPE_CHECKING:
    from typing_extensions import Unpack


class StorageWarning(UserWarning):
    """Some image is not stored, or does not recall well."""


Update = Literal["sync", "async", "random"]
Ties = Literal["dark", "light", "keep"]


class Options(TypedDict, total=False):
    """The keywords of recall. `Network.recall` explains them."""

    update: Update
    ties: Ties | None
    sweeps: int
    mask: Images | None
    align: bool
    max_shift: int | None
    max_rotate: float | None
    temperature: float
    seed: int
    level: str | None
    threads: int | None


def checked_options(options: Mapping[str, Any], caller: str) -> dict[str, Any]:
    """Every option, given or not. The mask is still as the user gave it."""
    given = dict(_DEFAULTS)
    for name, value in options.items():
        if name not in given:
            raise TypeError(f"{caller}() got an unexpected keyword argument {name!r}")
        # Checking every default would take a good part of a single recall's time.
        if value is given[name]:
            continue
        if name.startswith("max_") and not options.get("align"):
            raise ValueError(f"{name}: has no effect without align=True")
        given[name] = value if name == "mask" else check(name, value)
    return given


def with_packed_mask(given: dict[str, Any], layout: Layout) -> dict[str, Any]:
    """The options for cues that are packed already."""
    if given["mask"] is not None:
        given["mask"] = pack_mask(given["mask"], layout, given["threads"])
    return given


class Network:
    """A Hopfield network over pictures or vectors: a `Memory` or a `DenseMemory`."""

    def __init__(self, native: _native.Network) -> None:
        self._native = native
        self._layout = Layout.of(native.layout)
        self._packed_length = self._layout.packed_length
        self._gallery, self._packed_gallery = Gallery(self._layout), Gallery(self._layout, is_packed=True)
        self.shape = self._layout.shape
        """The (height, width) of its images, or the (length,) of its vectors."""
        self.tones = self._layout.tones
        """What a pixel can show: "two", "grey" or "colour"."""
        self.names = tuple(native.names)
        """The names of the stored images."""

    @property
    def images(self) -> NDArray[Any]:
        """A copy of the stored images. A bare memory raises `ValueError`."""
        return unpack(self._native.originals(), self._layout)

    @property
    def field_scale(self) -> float:
        """The field that counts as 1 at a temperature.

        For a sparse network it is about the spectral radius of the weights. For Hebb's dense rule it
        is N, and for the other dense rules 1.
        """
        return self._native.field_scale

    @overload
    def recall(self, cues: Images, *, stack: Literal[True], **options: Unpack[Options]) -> Results: ...
    @overload
    def recall(self, cues: Images, *, stack: Literal[False], **options: Unpack[Options]) -> Result: ...
    @overload
    def recall(
        self, cues: Images, *, stack: bool | None = None, **options: Unpack[Options]
    ) -> Result | Results: ...
    def recall(
        self,
        cues: Images,
        *,
        stack: bool | None = None,
        update: Update = "sync",
        ties: Ties | None = None,
        sweeps: int = 100,
        mask: Images | None = None,
        align: bool = False,
        max_shift: int | None = None,
        max_rotate: float | None = None,
        temperature: float = 0.0,
        seed: int = 0,
        level: str | None = None,
        threads: int | None = None,
    ) -> Result | Results:
        """Recalls one cue or a stack, as pictures or as rows, or files. Results come back likewise.

        stack: True gives `Results` even for one cue, and False requires one cue and gives a `Result`.
            Either tells a type checker what to expect.
        update: "sync" updates all neurons at once, "async" one after another, and "random" likewise
            in a new order for each sweep, from `seed`.
        ties: at a zero field, a neuron turns "dark" (the default in a sparse network), turns "light"
            (in a dense one), or will "keep" its state.
        sweeps: the most sweeps to run (100).
        mask: True where a pixel is known; one mask, or one for each cue. What it hides has no
            effect, in a file too.
        align: find and undo each cue's shift and rotation, up to `max_shift` pixels (12) and
            `max_rotate` degrees (20).
        temperature: above zero, update at random for all the sweeps, seeded by `seed`. A lightly
            loaded memory melts at about 1: see `field_scale`.
        level: the instruction set, one of `levels()`. It changes the speed, never the result.
        threads: by default, one for each core.
        """
        arguments = locals()
        options = {name: arguments[name] for name in _DEFAULTS}
        given, stack = checked_options(options, "recall"), stack if stack is None else check("stack", stack)
        packed, given["mask"] = pack_cues(cues, "cues", given["mask"], self._layout, given["threads"])
        if stack is False:
            packed.only("cues")
        bits, endings, closeness = self._recall(packed.bits, given, keep_cues=True)
        images = packed.alike(bits, given["threads"])
        if packed.single and not stack:
            return Result._of(images[0], endings, self.names, closeness, self._gallery)
        return Results(images, endings, self.names, closeness, self._gallery)

    def recall_packed(
        self, bits: NDArray[np.uint8], *, compare: bool = False, **options: Unpack[Options]
    ) -> Result | Results:
        """Like `recall`, with rows of `numpy.packbits(image.ravel())` in and out.

        A C-contiguous array is read where it lies, so no other thread may change it meanwhile.
        The results of a stack have `changed` and `by_chance` only with `compare`, which copies it.
        """
        length = self._packed_length
        if not isinstance(bits, np.ndarray) or bits.dtype != np.uint8:
            raise TypeError(
                f"bits: expected a uint8 array, not {getattr(bits, 'dtype', type(bits).__name__)}"
            )
        if bits.ndim not in (1, 2) or bits.shape[-1] != length:
            raise ValueError(f"bits: expected shape ({length},) or (n, {length}), not {bits.shape}")
        given = with_packed_mask(checked_options(options, "recall_packed"), self._layout)
        cues, compare = as_array(bits, "bits"), bits.ndim == 1 or check("compare", compare)
        images, endings, closeness = self._recall(cues.flatten() if compare else cues.ravel(), given, compare)
        if bits.ndim == 1:
            return Result._of(images, endings, self.names, closeness, self._packed_gallery)
        return Results(images.reshape(-1, length), endings, self.names, closeness, self._packed_gallery)

    def _recall(
        self, bits: NDArray[np.uint8], given: dict[str, Any], keep_cues: bool
    ) -> tuple[NDArray[np.uint8], Endings, Closeness]:
        images = np.empty(len(bits), np.uint8)
        endings = self._native.recall(bits, images, given)
        return (
            images,
            endings,
            Closeness(self._native, images, bits if keep_cues else None, endings[1], given),
        )

    def trace(self, cue: Images, *, steps: bool = False, **options: Unpack[Options]) -> Trace:
        """Recalls one cue, and keeps the state, fields and energy after every sweep.

        With `steps`, they are kept after every update that changes a neuron, which needs "async" or
        "random" updates.
        """
        given = checked_options(options, "trace")
        packed, given["mask"] = pack_cues(cue, "cue", given["mask"], self._layout, given["threads"])
        bits, endings, neurons = self._native.trace(packed.only("cue").bits, given, check("steps", steps))
        states = packed.alike(bits)
        closeness = Closeness(self._native, bits[-len(packed.bits) :], packed.bits, endings[1], given)
        result = Result._of(states[-1], endings, self.names, closeness, self._gallery)
        return Trace(
            result,
            states,
            self.energy(states),
            None if neurons is None else np.array(neurons, np.intp),
            self,
        )

    def fields(self, states: Images) -> NDArray[Any]:
        """Each neuron's field, `bias + Σ weight × source`, in one state or a stack.

        They are int32 where the weights are whole numbers, and otherwise float64.
        """
        packed = pack(states, "states", self._layout)
        each = (math.prod(self._layout.neuron_shape),) if packed.is_flat else self._layout.neuron_shape
        fields = self._fields(packed.bits, len(packed.bits) // self._packed_length * math.prod(each))
        return fields.reshape(each if packed.single else (-1, *each))

    def _fields(self, states: NDArray[np.uint8], count: int) -> NDArray[Any]:
        fields = np.empty(count, np.int32)
        self._native.fields(states, fields)
        return fields

    def energy(self, states: Images) -> Any:
        """The energy `-½ Σ w s s - Σ bias s`: a float for one state, and an array for a stack."""
        packed = pack(states, "states", self._layout)
        energies = self._native.energies(packed.bits)
        return energies.item() if packed.single else energies

    def _repr_html_(self) -> str | None:
        try:
            originals = self._native.originals().reshape(-1, self._packed_length)
        except ValueError:
            return None
        return self._packed_gallery.html(repr(self), originals, self.names.__getitem__)


# The signature of `recall` is where the defaults are written.
_DEFAULTS = {name: (Network.recall.__kwdefaults__ or {})[name] for name in Options.__annotations__}
