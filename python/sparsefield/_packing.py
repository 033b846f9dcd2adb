"""From whatever a user calls an image to packed bits, and back."""

import itertools
import math
import os
import warnings
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arguments import as_array, check
from ._layout import Layout, Shape
from ._values import as_file, is_black_and_white, is_spins, pack_spins, plain, require_picture, samples

Path: TypeAlias = str | os.PathLike[str]
Images: TypeAlias = ArrayLike | Path | Sequence[Path]


class Packed(NamedTuple):
    """Images as the libraries take them."""

    bits: NDArray[np.uint8]
    layout: Layout
    single: bool
    file_names: list[str] | None = None
    is_flat: bool = False
    """Whether each came as a row."""

    def names(self, given: Sequence[str] | None, numbers: Iterable[object] | None = None) -> list[str]:
        """The given names, or else the files', or else `numbers`, which count from 0 by default."""
        if isinstance(given, str):
            return [given]
        if given is not None:
            if not isinstance(given, Iterable) or isinstance(given, set | frozenset):
                raise TypeError(f"names: expected a name for each image in order, not {given!r:.60}")
            return [str(name) for name in given]
        count = len(self.bits) // self.layout.packed_length
        return self.file_names or [str(number) for number in itertools.islice(numbers or range(count), count)]

    def only(self, what: str) -> "Packed":
        """Itself, if it is one image."""
        if not self.single:
            raise ValueError(f"{what}: expected one image, not a stack")
        return self

    def alike(self, bits: NDArray[np.uint8], threads: int | None = None) -> NDArray[Any]:
        """A stack of other images, each laid out as these were."""
        images = unpack(bits, self.layout, threads)
        return images.reshape(len(images), math.prod(images.shape[1:])) if self.is_flat else images

    def unpacked(self) -> NDArray[Any]:
        """An array with as many dimensions as the input had."""
        images = self.alike(self.bits)
        return images.reshape(images.shape[1:]) if self.single else images


class _Files(NamedTuple):
    """Images that go through the reader of files: paths, or names and contents."""

    files: list[str] | list[tuple[str, bytes]]
    single: bool
    is_flat: bool = False

    def packed(self, bits: NDArray[np.uint8], native: Any, names: list[str], notices: list[str]) -> Packed:
        if notices:
            more = f" (and {len(notices) - 1} more like it)" if len(notices) > 1 else ""
            warnings.warn(notices[0] + more, stacklevel=4)
        own_names = names if self.files and isinstance(self.files[0], str) else None
        return Packed(bits, Layout.of(native), self.single and len(names) == 1, own_names, self.is_flat)


def unpack(bits: NDArray[np.uint8], layout: Layout, threads: int | None = None) -> NDArray[Any]:
    """A stack of bool in two tones, and otherwise of uint8."""
    rows = bits.reshape(-1, layout.packed_length)
    if layout.tones == "two":
        dark = np.unpackbits(rows, axis=1, count=math.prod(layout.shape))
        return dark.view(np.bool_).reshape(-1, *layout.shape)
    images = np.empty((len(rows), *layout.array_shape), np.uint8)
    _native.decode(rows.ravel(), layout, images.ravel(), threads)
    return images


def pack(images: Images, what: str, layout: Layout, threads: int | None = None) -> Packed:
    """Packs one image or a stack for a network. Pictures are scaled to it, and patterns must fit it."""
    given = _fitted(images, what, layout, threads)
    return (
        given.packed(*_native.read_images(given.files, *layout, threads))
        if isinstance(given, _Files)
        else given
    )


def pack_set(
    images: Images,
    what: str,
    shape: Shape | None,
    tones: str | None,
    bits: int | None,
    threads: int | None = None,
) -> Packed:
    """Packs images that decide what is not given of a new network. A matrix has one in each row."""
    images, shape, tones = _listed(images), check("shape", shape), check_tones(tones, bits)
    files = _files(images, what)
    if tones is None and not (files and isinstance(files.files[0], str)):
        _require_two_tones(images if files else _numbers(images, what), what)
    if files is None:
        array = _numbers(images, what)
        if shape is None and (array.ndim <= 2 or (tones in (None, "two") and is_spins(array))):
            if not 2 <= array.ndim <= 3 or 0 in array.shape[1:]:
                raise ValueError(f"{what}: expected shape (M, N) or (M, H, W), not {array.shape}")
            shape = array.shape[1:]
        if shape is not None:
            layout = Layout(shape, tones or "two", bits)
            if array.ndim == 2 and array.shape != shape and not _are_rows(array, layout):
                raise ValueError(
                    f"{what}: expected rows that fill shape {layout.array_shape}, not {array.shape}"
                )
            return pack(array, what, layout, threads)
        if array.ndim == 3 and tones == "grey":
            array = array[..., None]
        files = _pictures(array, what, tones)
    return files.packed(*_native.read_images(files.files, shape, tones, bits, check("threads", threads)))


def pack_pictures(
    images: Images, what: str, shape: Shape | None, tones: str | None, bits: int | None
) -> Packed:
    """Reads anything as a file would be read, so that even patterns are scaled."""
    images, tones = _listed(images), check_tones(tones, bits)
    files = _files(images, what)
    if files is None:
        array, layout = _numbers(images, what), Layout(check("shape", shape) or (), tones or "two", bits)
        if layout.shape and _are_rows(array, layout):
            return pack(array, what, layout)._replace(is_flat=False)
        files = _pictures(array, what, tones)
    return files.packed(*_native.read_images(files.files, check("shape", shape), tones, bits, None))


def pack_as_is(
    images: Images, what: str, tones: str | None, bits: int | None, threads: int | None = None
) -> Packed:
    """Packs images at their own size. An array keeps its own tones by default, and a matrix is a picture."""
    images, tones = _listed(images), check_tones(tones, bits)
    if _files(images, what):
        return pack_pictures(images, what, None, tones, bits)
    array = _numbers(images, what)
    if tones is None:
        tones = "two" if is_spins(array) else "colour" if array.ndim > 2 and array.shape[-1] == 3 else "grey"
    sides = array.shape[:-1] if tones == "colour" else array.shape
    if not 1 <= len(sides) <= 3 or 0 in sides[-2:]:
        raise ValueError(f"{what}: expected shape (H, W) or (n, H, W), not {array.shape}")
    return pack(array, what, Layout(sides[-2:], tones, bits), threads)


def pack_mask(mask: Images, layout: Layout, threads: int | None) -> NDArray[np.uint8]:
    """The known neurons of one mask or several."""
    given = _masks(mask, layout)
    is_ready = isinstance(given, np.ndarray) and layout.tones == "two"
    return np.asarray(given) if is_ready else _native.read_masks(given, layout, threads)


def pack_cues(
    cues: Images, what: str, mask: Images | None, layout: Layout, threads: int | None
) -> tuple[Packed, NDArray[np.uint8] | None]:
    """Cues, and their known neurons. A picture is masked before it is thresholded and scaled."""
    if mask is None:
        return pack(cues, what, layout, threads), None
    given = _fitted(cues, what, layout, threads)
    if isinstance(given, Packed):
        return given, pack_mask(mask, layout, threads)
    read, known = _native.read_masked(given.files, layout, _masks(mask, layout), threads)
    return given.packed(*read), known


def check_tones(tones: str | None, bits: int | None) -> str | None:
    if check("bits", bits) is not None and tones is None:
        raise ValueError("bits: has no effect without tones")
    name: str | None = check("tones", tones)
    return {"gray": "grey", "color": "colour"}.get(name or "", name)


def _fitted(images: Images, what: str, layout: Layout, threads: int | None) -> Packed | _Files:
    """Packs an array that fits the network as it is. Anything else is to be read as files."""
    images = _listed(images)
    if files := _files(images, what):
        return files
    array, own = _numbers(images, what), layout.array_shape
    for form in own, (math.prod(own),):
        if array.shape == form or array.shape[1:] == form:
            single, is_flat = array.shape == form, form != own
            rows = array[None] if single else array
            if layout.tones != "two":
                return Packed(
                    _native.encode(samples(rows, what).ravel(), layout, threads),
                    layout,
                    single,
                    None,
                    is_flat,
                )
            bits = pack_spins(rows)
            if bits is None and is_black_and_white(rows):
                bits = pack_spins(rows == 0)
            if bits is not None:
                return Packed(bits, layout, single, None, is_flat)
            pictures = rows.reshape(len(rows), -1, own[-1], 1)
            return _pictures(pictures, what, "two")._replace(single=single, is_flat=is_flat)
    if not 2 <= array.ndim <= 4 or len(own) == 1 or (is_spins(array) and not _has_channels(array)):
        sides = ", ".join(map(str, own))
        raise ValueError(f"{what}: expected shape {own} or (n, {sides}), not {array.shape}")
    if array.ndim == 2 and array.shape[1] in (math.prod(layout.shape), 3 * math.prod(layout.shape)):
        raise ValueError(f"{what}: expected rows of {math.prod(own)} values, not {array.shape[1]}")
    return _pictures(array, what, layout.tones)


def _masks(mask: Images, layout: Layout) -> Any:
    given = _fitted(mask, "mask", Layout(layout.shape), None)
    return given.bits if isinstance(given, Packed) else given.files


def _listed(images: Any) -> Any:
    return list(images) if isinstance(images, Iterator) else images


def _numbers(images: Any, what: str) -> NDArray[Any]:
    array = as_array(images, what)
    if array.dtype.kind not in "biufc":
        raise TypeError(f"{what}: expected bool or numbers, not {array.dtype}")
    return array


def _files(images: Any, what: str) -> _Files | None:
    """Paths, and Pillow images."""
    is_listed = isinstance(images, list | tuple)
    items = images if is_listed else [images]
    if items and isinstance(items[0], str | os.PathLike):
        return _Files(
            [check(what, item, like="path") for item in items], not is_listed and not os.path.isdir(images)
        )
    if items and all(hasattr(item, "getpixel") for item in items):
        return _Files([(what, as_file(item)) for item in items], not is_listed)
    return None


def _are_rows(array: NDArray[Any], layout: Layout) -> bool:
    return array.ndim in (1, 2) and array.shape[-1] == math.prod(layout.array_shape)


def _has_channels(array: NDArray[Any]) -> bool:
    """A narrow stack of patterns is told from one RGB picture by its values."""
    return array.ndim == 4 or (array.ndim == 3 and array.shape[-1] in (3, 4) and not is_spins(array))


def _pictures(array: NDArray[Any], what: str, tones: str | None) -> _Files:
    """An array of one grey, RGB or RGBA picture, or of several."""
    if not 2 <= array.ndim <= 4 or array.size == 0 or (array.ndim == 4 and array.shape[-1] not in (1, 3, 4)):
        raise ValueError(f"{what}: expected pictures of shape (H, W) or (H, W, 3), not {array.shape}")
    single = array.ndim == 2 or (array.ndim == 3 and _has_channels(array))
    if tones in (None, "two"):
        if is_spins(array) and (array.ndim < 4 or array.dtype == np.bool_):
            array = array == 1
        else:
            require_picture(array, what)
    return _Files(
        [(what, as_file(picture)) for picture in samples(array[None] if single else array, what)], single
    )


def _require_two_tones(images: Any, what: str) -> None:
    """Unlike a file, a picture in memory is not cut to two tones unless that is asked for."""
    if isinstance(images, np.ndarray):
        is_plain = is_spins(images) or (is_black_and_white(images) and not _is_coloured(images))
    else:
        arrays = [
            np.asarray(plain(image).convert("RGB"))
            for image in (images if isinstance(images, list | tuple) else [images])
        ]
        is_plain = all(is_black_and_white(array) and not _is_coloured(array) for array in arrays)
    if not is_plain:
        raise ValueError(
            f"{what}: expected bool, 0 and 1, -1 and +1, or 0 and 255. For a picture with more tones, choose"
            ' tones="grey" or tones="colour" to keep them, or tones="two" to cut it to black and white'
        )


def _is_coloured(array: NDArray[Any]) -> bool:
    return _has_channels(array) and bool(np.any(array[..., :3] != array[..., :1]))
