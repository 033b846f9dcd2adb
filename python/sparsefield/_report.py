"""What training found. The keys are those of `sparsefield train --json`."""

from typing import Literal, TypedDict


class ImageReport(TypedDict):
    """How well one image is stored. The shares are of the noisy cues that training tried."""

    name: str
    verdict: Literal["recalled", "ambiguous", "confused", "inexact", "unstable"]
    unstable_pixels: int
    exact_share: float
    other_share: float
    nearest_share: float
    pixel_error: float


class Twins(TypedDict):
    """The indices of two images that are equal, or differ in one pixel."""

    images: list[int]
    distance: int


class Report(TypedDict):
    """What training found by recalling each image."""

    links: int
    error_by_epoch: list[float]
    images: list[ImageReport]
    twins: list[Twins]
    rewired_links: int
    recalls_well: bool
    advice: str | None
