"""Image files and damage."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._arguments import check, checked
from ._packing import Images, Path, Shape, pack, unpack


def read_images(paths: Path | Sequence[Path], shape: Shape | None = None) -> NDArray[np.bool_]:
    """Reads image files, or folders of them, as an (n, H, W) array in which True is dark.

    Without `shape`, images keep their own if they agree and fit in 128×128, and otherwise are scaled
    to 128×128.
    """
    packed = pack(paths, "paths", shape)
    return unpack(packed.bits, packed.shape)


def read_image(path: Path, shape: Shape | None = None) -> NDArray[np.bool_]:
    """Reads one image file as an (H, W) array. See `read_images`."""
    return pack(path, "path", shape).only("path").unpacked()


def write_image(path: Path, image: Images) -> None:
    """Writes one image as a 1-bit .png, a .pbm or a .txt pattern."""
    packed = pack(image, "image").only("image")
    _native.write_image(check("path", path), packed.bits, packed.shape)


def degrade(
    images: Images,
    *,
    flip: float = 0.0,
    cluster: float = 0.0,
    lose_ink: float = 0.0,
    add_ink: float = 0.0,
    paint_white: float = 0.0,
    paint_black: float = 0.0,
    side: Literal["left", "right", "top", "bottom"] | None = None,
    shift: tuple[int, int] = (0, 0),
    rotate: float = 0.0,
    seed: int = 0,
    threads: int | None = None,
) -> NDArray[np.bool_]:
    """Damages one image or a stack, to make cues. Each image of a stack gets its own noise.

    The image is turned by `rotate` degrees anticlockwise and moved by `shift` = (right, down). A
    share of the frame is painted white or black from `side`, or from a random one. A connected patch
    with `cluster` of the area is randomised. Then each pixel turns white with probability `lose_ink`
    and black with probability `add_ink`, and is inverted with probability `flip`.
    """
    packed = pack(images, "images", threads=threads)
    damage = checked(flip=flip, cluster=cluster, shift=shift, rotate=rotate, seed=seed, threads=threads)
    damage |= checked(
        lose_ink=lose_ink, add_ink=add_ink, paint_white=paint_white, paint_black=paint_black, side=side
    )
    bits = _native.degrade(packed.bits, packed.shape, damage)
    return packed._replace(bits=bits).unpacked()
