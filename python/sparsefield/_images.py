"""Image files and damage."""

from __future__ import annotations

from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._arguments import check, checked
from ._layout import Shape, Tones
from ._packing import Images, Path, pack_as_is, pack_pictures, pack_set


def read_images(
    paths: Images, shape: Shape | None = None, *, tones: Tones | None = None, bits: int | None = None
) -> NDArray[Any]:
    """Reads files, folders, arrays or Pillow images as a network of this `shape` and these `tones` would.

    Two tones give an (n, H, W) array in which True is dark. Grey and colour give uint8 in which 0 is
    black. Without `shape`, images keep their own if they agree and fit in 128×128, and otherwise are
    scaled to 128×128.
    """
    packed = pack_pictures(paths, "paths", shape, tones or "two", bits)
    return packed.alike(packed.bits)


def read_image(
    path: Images, shape: Shape | None = None, *, tones: Tones | None = None, bits: int | None = None
) -> NDArray[Any]:
    """Reads one image. See `read_images`."""
    return pack_pictures(path, "path", shape, tones or "two", bits).only("path").unpacked()


def write_image(path: Path, image: Images) -> None:
    """Writes one image as .png, .pbm or .txt, or any number as .csv or .npy, where a matrix is rows."""
    packed, name = pack_as_is(image, "image", None, None), check("path", path)
    if not name.lower().endswith((".csv", ".npy")):
        packed.only("image")
    elif packed.single and packed.layout.tones == "two" and np.asarray(image).ndim == 2:
        packed = pack_set(image, "image", None, None, None)
    _native.write_images(name, packed.bits, packed.layout)


def degrade(
    images: Images,
    *,
    flip: float = 0.0,
    noise: float = 0.0,
    salt_pepper: float = 0.0,
    drop: float = 0.0,
    cluster: float = 0.0,
    lose_ink: float = 0.0,
    add_ink: float = 0.0,
    paint_white: float = 0.0,
    paint_black: float = 0.0,
    side: Literal["left", "right", "top", "bottom"] | None = None,
    shift: tuple[int, int] = (0, 0),
    rotate: float = 0.0,
    tones: Tones | None = None,
    seed: int = 0,
    threads: int | None = None,
) -> NDArray[Any]:
    """Damages one image or a stack, to make cues. Each image of a stack gets its own noise.

    The image is turned by `rotate` degrees anticlockwise and moved by `shift` = (right, down). A
    share of the frame is painted white or black from `side`, or from a random one. A connected patch
    with `cluster` of the area is randomised. Then each pixel turns white with probability `lose_ink`
    and black with probability `add_ink` or `drop`, turns either with probability `salt_pepper`, and
    is inverted with probability `flip`. Last comes Gaussian `noise`, where black to white is 1.

    An array keeps its tones, and a file is cut to two, unless `tones` are given.
    """
    packed = pack_as_is(images, "images", tones, None, check("threads", threads))
    damage = checked(flip=flip, cluster=cluster, shift=shift, rotate=rotate, seed=seed, threads=threads)
    damage |= checked(
        lose_ink=lose_ink, add_ink=add_ink, paint_white=paint_white, paint_black=paint_black, side=side
    )
    damage |= checked(noise=noise, salt_pepper=salt_pepper, drop=drop)
    bits = _native.degrade(packed.bits, packed.layout, damage)
    return packed._replace(bits=bits).unpacked()
