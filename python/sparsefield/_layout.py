"""What a network's neurons stand for."""

import math
from typing import Literal, NamedTuple, TypeAlias

Shape: TypeAlias = tuple[int, ...]
Tones: TypeAlias = Literal["two", "grey", "colour"]

DEFAULT_SHAPE = (128, 128)


class Layout(NamedTuple):
    """A picture of (height, width) and its tones, or a vector of (length,)."""

    shape: Shape
    tones: str = "two"
    bits: int | None = None

    @classmethod
    def of(cls, native: tuple[list[int], str, int | None]) -> "Layout":
        return cls(tuple(native[0]), *native[1:])

    @property
    def array_shape(self) -> Shape:
        """That of one image as an array."""
        return (*self.shape, 3) if self.tones == "colour" else self.shape

    @property
    def neuron_shape(self) -> Shape:
        """That of an array with a value for each neuron: by bit and channel, and then by pixel."""
        if self.tones == "two":
            return self.shape
        return ((self.bits or 8) * (3 if self.tones == "colour" else 1), *self.shape)

    @property
    def packed_length(self) -> int:
        return (math.prod(self.neuron_shape) + 7) // 8
