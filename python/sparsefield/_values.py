"""What the numbers in an array mean."""

import io
import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

# Values are checked this many at a time, so that the passes over them stay in the cache.
_CHUNK = 1 << 17


def pack_spins(rows: NDArray[Any]) -> NDArray[np.uint8] | None:
    """Packs rows of bool, of 0 and 1, or of -1 and +1. Any other values give None."""
    if rows.dtype == np.bool_:
        return np.packbits(rows.reshape(len(rows), math.prod(rows.shape[1:])), axis=1).ravel()
    length = math.prod(rows.shape[1:])
    bits = np.empty((len(rows), (length + 7) // 8), np.uint8)
    step, light = max(1, _CHUNK // length), None
    for start in range(0, len(rows), step):
        chunk = rows[start : start + step].reshape(-1, length)
        dark = chunk == 1
        others = dark.size - np.count_nonzero(dark)
        if others:
            light = chunk.flat[dark.argmin()].item() if light is None else light
            if light not in (0, -1) or np.count_nonzero(chunk == light) != others:
                return None
        bits[start : start + step] = np.packbits(dark, axis=1)
    return bits.ravel()


def is_spins(array: NDArray[Any]) -> bool:
    return array.dtype == np.bool_ or array.size == 0 or pack_spins(np.atleast_2d(array)) is not None


def is_black_and_white(array: NDArray[Any]) -> bool:
    return bool(np.all((array == 0) | (array == 255)))


def require_picture(array: NDArray[Any], what: str) -> None:
    """For two tones. There 1.0 is dark, so floats cannot also stand for brightness."""
    if array.dtype not in (np.uint8, np.uint16) and not is_black_and_white(array):
        found = np.unique(array)
        raise ValueError(
            f"{what}: expected bool, or only 0 and 1, or only -1 and +1, where 1 is dark, or else a uint8"
            f" picture; found {found[:5].tolist()}{' and more' * (len(found) > 5)}"
        )


def samples(array: NDArray[Any], what: str) -> NDArray[np.uint8]:
    """Brightness as bytes. True is dark, floats run to 1, uint16 to 65535, and other integers to 255."""
    if array.dtype in (np.bool_, np.uint8):
        return array if array.dtype == np.uint8 else np.where(array, np.uint8(0), np.uint8(255))
    is_share = array.dtype.kind == "f" and not is_black_and_white(array)
    top = 1 if is_share else 65535 if array.dtype == np.uint16 and array.max(initial=0) > 255 else 255
    if not np.all((array >= 0) & (array <= top)):
        raise ValueError(
            f"{what}: expected {array.dtype} from 0 to {top}, not {array.min()} to {array.max()};"
            " scale or clip it"
        )
    return np.asarray(np.rint(array * (255 / top)), np.uint8)


def plain(image: Any) -> Any:
    """A Pillow image in a mode that PNG has. Pillow itself would clip the deep ones."""
    if not image.mode.startswith(("I", "F")):
        return image if image.mode in ("1", "L", "RGB") else image.convert("RGBA")
    deep, shallow = np.asarray(image), image.convert("L")
    shallow.frombytes(samples(deep if image.mode == "F" else deep.astype(np.uint16), "image").tobytes())
    return shallow


def as_file(picture: Any) -> bytes:
    """A Pillow image, or the samples of one picture, as the content of an image file."""
    if hasattr(picture, "getpixel"):
        file = io.BytesIO()
        plain(picture).save(file, "PNG", compress_level=0, exif=picture.getexif())
        return file.getvalue()
    height, width, channels = np.atleast_3d(picture).shape
    kind = {1: "GRAYSCALE", 3: "RGB", 4: "RGB_ALPHA"}[channels]
    header = f"P7\nWIDTH {width}\nHEIGHT {height}\nDEPTH {channels}\nMAXVAL 255\nTUPLTYPE {kind}\nENDHDR\n"
    return header.encode() + bytes(picture.tobytes())
