"""Recall, which sparse and dense memories share."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Literal, TypedDict

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._images import one
from ._packing import Images, Shape, pack, packed_length, unpack, unsigned
from ._results import Result, Results, Trace

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Options(TypedDict, total=False):
    """The keywords of recall. `Network.recall` explains them."""

    update: Literal["sync", "async"]
    sweeps: int
    mask: Images | None
    align: bool
    max_shift: int
    max_rotate: float
    temperature: float
    seed: int
    level: str | None
    threads: int | None


def native_options(
    shape: Shape,
    *,
    update: str = "sync",
    sweeps: int = 100,
    mask: Images | None = None,
    align: bool = False,
    max_shift: int = 12,
    max_rotate: float = 20.0,
    temperature: float = 0.0,
    seed: int = 0,
    level: str | None = None,
    threads: int | None = None,
) -> dict[str, object]:
    return unsigned(
        update=update,
        sweeps=sweeps,
        mask=None if mask is None else pack(mask, "mask", shape).bits,
        align=(max_shift, max_rotate) if align else None,
        temperature=temperature,
        seed=seed,
        level=level,
        threads=threads,
    )


class Network:
    """A Hopfield network with one neuron for each pixel: a `Memory` or a `DenseMemory`."""

    def __init__(self, native: _native.Network) -> None:
        self._native = native
        self.shape = native.shape
        """The (height, width) of its images."""
        self.names = tuple(native.names)
        """The names of the stored images."""

    def recall(self, cues: Images, **options: "Unpack[Options]") -> Result | Results:
        """Recalls one (H, W) cue, or an (n, H, W) stack, or image files.

        update: "sync" updates all neurons at once, and "async" one after another.
        sweeps: the most sweeps to run (100).
        mask: True where a pixel is known; one mask, or one for each cue.
        align: find and undo each cue's shift and rotation, up to `max_shift` pixels (12) and
            `max_rotate` degrees (20).
        temperature: above zero, update at random for all the sweeps, seeded by `seed`.
        level: one of `levels()`. It changes the speed, never the result.
        threads: by default, one for each core.
        """
        packed = pack(cues, "cues", self.shape, options.get("threads"))
        results = self._recall(packed.bits, options)
        results.images = unpack(results.images, self.shape)
        return results[0] if packed.single else results

    def recall_packed(self, bits: NDArray[np.uint8], **options: "Unpack[Options]") -> Result | Results:
        """Like `recall`, with rows of `numpy.packbits(image.ravel())` in and out.

        A C-contiguous array is read where it lies, so no other thread may change it meanwhile.
        """
        length = packed_length(self.shape)
        if not isinstance(bits, np.ndarray) or bits.dtype != np.uint8:
            raise TypeError(
                f"bits: expected a uint8 array, not {getattr(bits, 'dtype', type(bits).__name__)}"
            )
        if bits.ndim not in (1, 2) or bits.shape[-1] != length:
            raise ValueError(f"bits: expected shape ({length},) or (n, {length}), not {bits.shape}")
        results = self._recall(bits.ravel(), options)
        return results[0] if bits.ndim == 1 else results

    def _recall(self, bits: NDArray[np.uint8], options: Options) -> Results:
        images = np.empty(len(bits), np.uint8)
        endings = self._native.recall(bits, images, native_options(self.shape, **options))
        return Results(images.reshape(-1, packed_length(self.shape)), endings, self.names)

    def trace(self, cue: Images, **options: "Unpack[Options]") -> Trace:
        """Recalls one cue, and keeps the state, fields and energy after every sweep."""
        bits, endings = self._native.trace(
            one(cue, "cue", self.shape).bits, native_options(self.shape, **options)
        )
        states = unpack(bits, self.shape)
        return Trace(
            Results(states[-1:], endings, self.names)[0], states, self.fields(states), self.energy(states)
        )

    def fields(self, states: Images) -> NDArray[np.int32]:
        """Each neuron's field, `bias + Σ weight × source`, in one state or a stack."""
        packed = pack(states, "states", self.shape)
        return self._native.fields(packed.bits).reshape(self.shape if packed.single else (-1, *self.shape))

    def energy(self, states: Images) -> Any:
        """The energy `-½ Σ w s s - Σ bias s`: a float for one state, and an array for a stack."""
        packed = pack(states, "states", self.shape)
        energies = self._native.energies(packed.bits)
        return energies.item() if packed.single else energies


class DenseMemory(Network):
    """The textbook network: fully connected, with Hebb's weights and no bias.

    It is exact, but works from the images and never builds the matrix. A zero field gives light.
    """

    def __init__(
        self, images: Images, *, names: Sequence[str] | None = None, shape: Shape | None = None
    ) -> None:
        packed = pack(images, "images", shape)
        super().__init__(_native.Network(packed.bits.tobytes(), (packed.shape, packed.names(names))))

    def __repr__(self) -> str:
        return f"<DenseMemory: {len(self.names)} images of shape {self.shape}>"
