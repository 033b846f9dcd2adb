"""From whatever a user calls an image to packed bits, and back."""

import itertools
import os
import warnings
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arguments import as_array, check

Path: TypeAlias = str | os.PathLike[str]
Images: TypeAlias = ArrayLike | Path | Sequence[Path]
Shape: TypeAlias = tuple[int, int]

DEFAULT_SHAPE = (128, 128)
# Values are checked this many at a time, so that the passes over them stay in the cache.
_CHUNK = 1 << 17


class Packed(NamedTuple):
    """Images as the libraries take them."""

    bits: NDArray[np.uint8]
    shape: Shape
    single: bool
    file_names: list[str] | None = None

    def names(self, given: Sequence[str] | None, numbers: Iterable[object] | None = None) -> list[str]:
        """The given names, or else the files', or else `numbers`, which count from 0 by default."""
        if isinstance(given, str):
            return [given]
        if given is not None:
            if not isinstance(given, Iterable) or isinstance(given, set | frozenset):
                raise TypeError(f"names: expected a name for each image in order, not {given!r:.60}")
            return [str(name) for name in given]
        count = len(self.bits) // packed_length(self.shape)
        return self.file_names or [str(number) for number in itertools.islice(numbers or range(count), count)]

    def only(self, what: str) -> "Packed":
        """Itself, if it is one image."""
        if not self.single:
            raise ValueError(f"{what}: expected one image, not a stack")
        return self

    def unpacked(self) -> NDArray[np.bool_]:
        """A bool array with as many dimensions as the input had."""
        images = unpack(self.bits, self.shape)
        return images.reshape(self.shape) if self.single else images


def packed_length(shape: Shape) -> int:
    return (shape[0] * shape[1] + 7) // 8


def unpack(bits: NDArray[np.uint8], shape: Shape) -> NDArray[np.bool_]:
    rows = np.unpackbits(bits.reshape(-1, packed_length(shape)), axis=1, count=shape[0] * shape[1])
    return rows.view(np.bool_).reshape(-1, *shape)


def pack(images: Images, what: str, shape: Shape | None = None, threads: int | None = None) -> Packed:
    """Packs one image or a stack. Files are scaled to `shape`, and arrays must already have it."""
    images, shape = _listed(images), check("shape", shape)
    if paths := _paths(images, what):
        return _from_files(images, *_native.read_images(paths, shape, check("threads", threads)))
    if hasattr(images[0] if isinstance(images, list | tuple) and images else images, "getpixel"):
        raise TypeError(
            f"{what}: in a Pillow image 1 is white, and here it is dark; pass the path, or an array"
        )
    array = as_array(images, what)
    if array.ndim not in (2, 3) or 0 in array.shape[-2:] or (shape and array.shape[-2:] != tuple(shape)):
        height, width = shape or "HW"
        raise ValueError(
            f"{what}: expected shape ({height}, {width}) or (n, {height}, {width}), not {array.shape}"
        )
    own = (array.shape[-2], array.shape[-1])
    return Packed(_pack_values(array.reshape(-1, *own), what), own, array.ndim == 2)


def pack_mask(mask: Images, shape: Shape, threads: int | None) -> NDArray[np.uint8]:
    """The known pixels of one mask or several."""
    mask = _listed(mask)
    paths = _paths(mask, "mask")
    return _native.read_masks(paths, shape, threads) if paths else pack(mask, "mask", shape).bits


def pack_cues(
    cues: Images, what: str, mask: Images | None, shape: Shape, threads: int | None
) -> tuple[Packed, NDArray[np.uint8] | None]:
    """Cues, and their known pixels. A file is masked before it is thresholded and scaled."""
    if mask is None:
        return pack(cues, what, shape, threads), None
    cues, mask = _listed(cues), _listed(mask)
    if not (paths := _paths(cues, what)):
        return pack(cues, what, shape), pack_mask(mask, shape, threads)
    masks = _paths(mask, "mask") or pack(mask, "mask", shape).bits
    read, known = _native.read_masked(paths, shape, masks, threads)
    return _from_files(cues, *read), known


def _listed(images: Any) -> Any:
    return list(images) if isinstance(images, Iterator) else images


def _paths(images: Any, what: str) -> list[str]:
    """The paths, if `images` names files."""
    items = images if isinstance(images, list | tuple) else [images]
    if not items or not isinstance(items[0], str | os.PathLike):
        return []
    return [check(what, item, like="path") for item in items]


def _from_files(
    given: Any, bits: NDArray[np.uint8], shape: Shape, names: list[str], notices: list[str]
) -> Packed:
    if notices:
        more = f" (and {len(notices) - 1} more like it)" if len(notices) > 1 else ""
        warnings.warn(notices[0] + more, stacklevel=4)
    return Packed(bits, shape, isinstance(given, str | os.PathLike) and not os.path.isdir(given), names)


def _pack_values(stack: NDArray[Any], what: str) -> NDArray[np.uint8]:
    pixels = stack.shape[1] * stack.shape[2]
    if stack.dtype == np.bool_:
        return np.packbits(stack.reshape(-1, pixels), axis=1).ravel()
    expected = f"{what}: expected bool, or only 0 and 1, or only -1 and +1, where 1 is dark"
    if stack.dtype.kind not in "iufc":
        raise TypeError(f"{expected}, not {stack.dtype}")
    bits = np.empty((len(stack), (pixels + 7) // 8), np.uint8)
    step, light = max(1, _CHUNK // pixels), None
    for start in range(0, len(stack), step):
        chunk = stack[start : start + step].reshape(-1, pixels)
        dark = chunk == 1
        others = dark.size - np.count_nonzero(dark)
        if others:
            light = chunk.flat[dark.argmin()].item() if light is None else light
            if light not in (0, -1) or np.count_nonzero(chunk == light) != others:
                found = np.unique(np.append(chunk, light))
                raise ValueError(f"{expected}; found {found[:5].tolist()}{' and more' * (len(found) > 5)}")
        bits[start : start + step] = np.packbits(dark, axis=1)
    return bits.ravel()
