"""From whatever a user calls an image to packed bits, and back."""

import os
import warnings
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native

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

    def names(self, given: Sequence[str] | None) -> list[str]:
        """The given names, or else the files', or else numbers."""
        if isinstance(given, str):
            return [given]
        if given is not None:
            return [str(name) for name in given]
        return self.file_names or [str(index) for index in range(len(self.bits) // packed_length(self.shape))]

    def unpacked(self) -> NDArray[np.bool_]:
        """A bool array with as many dimensions as the input had."""
        images = unpack(self.bits, self.shape)
        return images.reshape(self.shape) if self.single else images


def unsigned(**given: object) -> dict[str, object]:
    """The keywords as a dict, once it is clear that none is a negative whole number."""
    for name, value in given.items():
        if isinstance(value, int | np.integer) and value < 0:
            raise ValueError(f"{name}: must not be negative, and is {value}")
    return given


def packed_length(shape: Shape) -> int:
    return (shape[0] * shape[1] + 7) // 8


def unpack(bits: NDArray[np.uint8], shape: Shape) -> NDArray[np.bool_]:
    rows = np.unpackbits(bits.reshape(-1, packed_length(shape)), axis=1, count=shape[0] * shape[1])
    return rows.view(np.bool_).reshape(-1, *shape)


def pack(images: Images, what: str, shape: Shape | None = None, threads: int | None = None) -> Packed:
    """Packs one image or a stack. Files are scaled to `shape`, and arrays must already have it."""
    if isinstance(images, str | os.PathLike):
        return _read([images], shape, threads, single=not os.path.isdir(images))
    items: Any = images
    if isinstance(items, Iterator):
        items = list(items)
    first = items[0] if isinstance(items, list | tuple) and items else items
    if isinstance(first, str | os.PathLike):
        return _read(items, shape, threads, single=False)
    if hasattr(first, "getpixel"):
        raise TypeError(
            f"{what}: in a Pillow image 1 is white, and here it is dark; pass the path, or an array"
        )
    if isinstance(first, np.ma.MaskedArray):
        raise TypeError(f"{what}: a masked array would lose its mask; pass the known pixels as mask=")
    array = np.asarray(items)
    if array.ndim not in (2, 3) or 0 in array.shape[-2:] or (shape and array.shape[-2:] != tuple(shape)):
        height, width = shape or "HW"
        raise ValueError(
            f"{what}: expected shape ({height}, {width}) or (n, {height}, {width}), not {array.shape}"
        )
    own = (array.shape[-2], array.shape[-1])
    return Packed(_pack_values(array.reshape(-1, *own), what), own, array.ndim == 2)


def _read(paths: Sequence[Path], shape: Shape | None, threads: int | None, single: bool) -> Packed:
    bits, shape, names, notices = _native.read_images(paths, shape, threads)
    if notices:
        more = f" (and {len(notices) - 1} more like it)" if len(notices) > 1 else ""
        warnings.warn(notices[0] + more, stacklevel=4)
    return Packed(bits, shape, single, names)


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
